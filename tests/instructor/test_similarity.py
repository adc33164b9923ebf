import random

from grader.gradebook.similarity import similar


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
