import random

from downloads import plant

from grader.gradebook.similarity import similar
from grader.grading.run import Passage


def code(seed, lines=25):
    dice = random.Random(seed)
    return "".join(f"x = x {dice.choice('+-*/')} {dice.randrange(9999)}\n" for _ in range(lines))


def pairs(sources, starter="", reference=""):
    work = [(index, {"m.py": source.encode()}) for index, source in enumerate(sources)]
    found = similar(work, {"m.py": starter.encode()}, {"m.py": reference.encode()})
    return {(pair.first, pair.second) for pair in found}


def test_the_starter_and_what_most_share_do_not_count():
    starter, lecture = code("starter", 200), code("lecture", 200)
    assert pairs([starter + code(0), starter + code(1), starter, starter], starter) == set()
    assert pairs([lecture + code(seed) for seed in (0, 1, 2, 3, 4, 5, 2)]) == {(2, 6)}


def test_the_reference_counts_however_many_have_it():
    assert pairs([code("model")] * 5, reference=code("model")) >= {(index, None) for index in range(5)}


def test_a_ring_of_copies_names_everyone_in_a_short_list():
    found = pairs([code("ring")] * 30 + [code(seed) for seed in range(40)])
    assert {index for pair in found for index in pair} == set(range(30)) and len(found) <= 5 * 30


def test_identical_hand_ins_are_listed_however_short_or_common():
    short = "x = 1\n"
    assert pairs([short] * 4 + [short.replace("\n", "\r\n")]) == {(0, other) for other in range(1, 5)}
    renamed = [code("all").replace("x", name) for name in "abcde"]
    assert pairs(renamed) == {(0, other) for other in range(1, 5)}


def test_the_shared_passages_are_found_on_both_sides():
    shared = code("shared", 30)
    sources = ["# mine\n\n" + shared + code(1, 4), code(2, 5) + shared.replace("x", "total"), code(3)]
    (pair,) = similar([(index, {"m.py": text.encode()}) for index, text in enumerate(sources)], {}, {})
    assert (pair.first_passages, pair.second_passages) == (
        (Passage("m.py", 3, 32),),
        (Passage("m.py", 6, 35),),
    )


def test_the_courses_own_starter_and_support_files_do_not_count(evening, tmp_path):
    starter = "def walk_maze(cells, width, height):\n    pass\nx = 1\n" + code("starter", 100)
    helper = "x = 1\n" + code("helper", 100)
    course = {"starter/maze.py": starter, "given/helper.py": helper}
    for name in ("al", "bo"):
        course |= {f"class/{name}/maze.py": starter + code(name), f"class/{name}/helper.py": helper}
    plant(tmp_path, course)
    assert "No two hand-ins" not in evening("class", "--similarity")[1]
    plant(tmp_path, {"grader.toml": 'lab = "wall-follower"\nstarter = "starter"\nsupport = ["given"]'})
    assert "No two hand-ins" in evening("class", "--similarity")[1]
