import io
import tarfile
import zipfile
from pathlib import Path

import pytest
from downloads import downloads, plant, zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import InputError
from grader.intake import limits, lms
from grader.intake.discover import discover
from grader.intake.handin import Unreadable

MOVES = "def turn_left(h): return 1\ndef turn_right(h): return 2\n"
WALK = "def walk_maze(c, w, h): return []\n"
FULL = MOVES + WALK
CPP = "void TurnLeft(Direction& h)\n{\n}\nvoid TurnRight(Direction &h) { }\n"
MAIN = "int main() { }\n"


def find(*paths, encoding=None):
    return discover(paths, (".py", ".cpp", ".h"), ("turn_left", "turn_right", "walk_maze"), encoding)


def names(intake):
    return [hand_in.student.name for hand_in in intake.hand_ins]


def refusal(hand_in):
    with pytest.raises(Unreadable) as caught:
        hand_in.read()
    return caught.value.finding.label


@pytest.fixture(params=["folder", "zip"])
def store(request, tmp_path):
    def store(files):
        if request.param == "folder":
            return plant(tmp_path / "work", files)
        return plant(tmp_path, {"work.zip": zipped(files)}) / "work.zip"

    return store


@pytest.mark.parametrize(
    "files",
    [
        {"legs.py": MOVES, "brain.py": WALK},
        {"legs.py": MOVES, "brain.py": "import legs\n" + FULL},
        {"maze.py": FULL, "maze_old.py": FULL, "maze (1).py": FULL, "maze - 副本.py": FULL},
        {"maze.py": FULL, "maze_tuesday.py": FULL, "maze_broken.py": FULL},
        {"alice_maze.py": FULL, "alice_maze_v2.py": FULL},
        {"迷宫.py": FULL, "迷宫2.py": FULL, "迷宫最终版.py": FULL},
        {**{f"Maze{n}.cpp": CPP for n in range(1, 6)}, "starter/Maze.cpp": CPP, "starter/main.cpp": MAIN},
        {"Step1/Maze.cpp": CPP, "Step2/Maze.cpp": CPP, "step 3/Maze.cpp": CPP},
        {"Maze.cpp": CPP, "foo.cpp": MAIN, "bar.cpp": MAIN},
        {"src/maze.py": FULL, "tests/test_maze.py": FULL, "docs/": "", "holiday/": "", "photos/": ""},
        {"Alice Lab/inner/maze.py": FULL, "__MACOSX/Alice Lab/._maze.py": "x"},
        {"maze.py": FULL, "drafts/monday.py": FULL, "drafts/tuesday.py": FULL},
        {"src/maze.py": FULL, "drafts/monday.py": FULL, "drafts/tuesday.py": FULL},
        {"legs/a.py": MOVES, "brain/b.py": WALK},
        {"2027010042-林小舟/maze.py": FULL},
        {"maze_slow.py": FULL, "maze_fast.py": FULL, "Maze1a.py": FULL, "Maze1b.py": FULL},
        {"part_a/maze.py": FULL, "part_b/maze.py": FULL, "1_maze.py": FULL, "2_maze.py": FULL},
        {"v1/maze.py": FULL, "v2/maze.py": FULL},
        {"ConsoleApplication1/源.cpp": CPP, "ConsoleApplication2/源.cpp": CPP},
        {"lab_3_2027_maze.py": FULL},
        {"maze.py": FULL, "2027010042-林小舟.docx": "", "2027010042-林小舟.zip": zipped({"m.py": FULL})},
        {"maze_2_3_final.py": FULL, "helpers.py": ""},
        {"thing/maze.py": FULL, "myenv/pyvenv.cfg": "", "myenv/lib/x.py": FULL},
    ],
)
def test_one_submission(store, files):
    intake = find(store(files))
    assert (intake.is_class, names(intake)) == (False, ["work"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"alice/maze.py": FULL, "bob/src/maze.py": FULL, "README.md": "", "run_all.py": ""}, "alice bob"),
        (
            {"alice.py": FULL, "bob.py": MOVES, "carol.py": "", "dave.pdf": "", "check.py": ""},
            "alice bob carol dave",
        ),
        ({"alice/maze.py": FULL, "bob/": ""}, "alice bob"),
        ({"alice.zip": zipped({"m.py": FULL}), "bob/Maze.cpp": CPP, "carol.py": FULL}, "alice bob carol"),
        ({"alice.cpp": MAIN, "alice.h": "", "bob.cpp": MAIN}, "alice bob"),
        ({"s01/maze.py": FULL, "s02/maze.py": FULL, "mazes/big.txt": "#"}, "s01 s02"),
        ({"1/maze.py": FULL, "2/maze.py": FULL}, "1 2"),
        ({"a/maze.py": FULL, "b/maze.py": FULL, "c/maze.py": FULL}, "a b c"),
        ({"maze-lab-al/m.py": FULL, "maze-lab-bo/m.py": FULL}, "maze-lab-al maze-lab-bo"),
        ({"notes.txt": "", "lab3/all/alice/maze.py": FULL, "lab3/all/bob/maze.py": FULL}, "alice bob"),
        ({f"section {s}/{n}{s}/maze.py": FULL for s in "AB" for n in ("al", "bo")}, "alA boA alB boB"),
        ({"al/maze.py": FULL, "bo/maze.py": FULL, "x/.grader-report": "", "x/index.html": ""}, "al bo"),
        ({"al/maze.py": FULL, "al/old/maze.py": FULL, "bo/x1.py": FULL, "bo/y1.py": FULL}, "al bo"),
        ({"student_1/maze.py": FULL, "student_2/maze.py": FULL}, "student_1 student_2"),
        ({"slow.py": FULL, "broken.py": FULL, "main.cpp": MAIN}, "broken slow"),
        ({"lab3_1001.py": FULL, "lab3_1002.py": FULL}, "lab3_1001 lab3_1002"),
        ({f"solution{n}/m.py": FULL for n in range(10, 30)}, " ".join(f"solution{n}" for n in range(10, 30))),
        ({"al/m.py": FULL, "al.zip": zipped({"m.py": FULL}), "bo/m.py": FULL, "cy.pdf": ""}, "al bo cy"),
        ({"al/m.py": FULL, "bo/m.py": FULL, "late/cy/m.py": FULL, "late/di/m.py": FULL}, "al bo cy di"),
        ({"got/al.py": FULL, "got/bo.py": FULL, "got.zip": zipped({"al.py": FULL, "bo.py": FULL})}, "al bo"),
        ({"张三/迷宫.py": FULL, "李四/迷宫.py": FULL}, "张三 李四"),
    ],
)
def test_a_class(store, files, expected):
    intake = find(store(files))
    assert (intake.is_class, names(intake)) == (True, expected.split())


@pytest.mark.parametrize("kind", list(downloads("", "")))
def test_each_student_of_a_download_appears_once_with_the_latest_code(store, kind):
    files, students = downloads(FULL, FULL + "# older")[kind]
    found = []
    for hand_in in find(store(files)).hand_ins:
        try:
            code = [text.decode() for name, text in hand_in.read().items() if name.endswith(".py")]
        except Unreadable:
            code = []
        found.append((hand_in.student.name, hand_in.student.id, *(code or [None])))
    assert sorted(found, key=str) == sorted(students, key=str)


@pytest.mark.parametrize("kind", list(downloads("", "")))
def test_one_student_can_be_named_by_the_path_that_reports_give(store, kind):
    everyone = find(store(downloads(FULL, MOVES)[kind][0])).hand_ins
    for student in (hand_in.student for hand_in in everyone):
        sharing = [hand_in.student for hand_in in everyone if hand_in.student.path == student.path]
        assert [hand_in.student for hand_in in find(Path(student.path)).hand_ins] == sharing


def test_canvas_renaming_is_undone_only_for_versions_of_one_source_file(store):
    files = {
        "al_1_11_legs-1.py": MOVES,
        "al_1_12_maze-1.txt": "#",
        "bo_LATE_2_21_part-1.py": MOVES,
        "bo_LATE_2_22_part-2.py": WALK,
        "LATE_anon_k3Zq9_31_maze.py": FULL,
    }
    found = {one.student.id: (one.student.late, sorted(one.read())) for one in find(store(files)).hand_ins}
    assert found == {
        "1": (False, ["legs.py", "maze-1.txt"]),
        "2": (True, ["part-1.py", "part-2.py"]),
        "anon_k3Zq9": (True, ["maze.py"]),
    }


def test_files_come_unwrapped_and_without_clutter(store):
    files = {"maze.py": FULL, "lib/legs.py": MOVES, "maze1.txt": "#"}
    clutter = {".git/x.py": "", "build/lib/maze.py": FULL, "a.exe": "", "grader.toml": "", "venv/x.py": ""}
    kit = {f"grader/{package}/x.py": "" for package in ("intake", "labs", "sandbox")}
    (hand_in,) = find(store({f"a/b/{name}": text for name, text in (files | clutter | kit).items()})).hand_ins
    assert hand_in.read() == {name: text.encode() for name, text in files.items()}


def test_a_single_file_brings_what_it_imports(tmp_path):
    plant(
        tmp_path, {"maze.py": "from legs import *\n", "legs.py": "import toes", "toes.py": "", "old.py": FULL}
    )
    assert sorted(find(tmp_path / "maze.py").hand_ins[0].read()) == ["legs.py", "maze.py", "toes.py"]


def test_links_are_not_followed(tmp_path):
    plant(
        tmp_path, {"secret/maze.py": FULL, "class/al/maze.py": FULL, "class/bo/": "", "class/cy/m.py": FULL}
    )
    (tmp_path / "class/al/more.py").symlink_to(tmp_path / "secret/maze.py")
    (tmp_path / "class/bo/maze.py").symlink_to(tmp_path / "secret/maze.py")
    (tmp_path / "class/di").symlink_to(tmp_path / "secret")
    al, bo, _, di = find(tmp_path / "class").hand_ins
    assert (list(al.read()), refusal(bo), refusal(di)) == (["maze.py"], "is-a-link", "is-a-link")


def test_names_in_archives_stay_inside_the_hand_in(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("../../up.py", "/root.py", "C:\\win\\x.py", "a.py", "a.py/b.py"):
            archive.writestr(name, FULL)
        link = zipfile.ZipInfo("link.py")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "up.py")
    files = {name for hand_in in find(tmp_path / "a.zip").hand_ins for name in hand_in.read()}
    assert files <= {"up.py", "root.py", "C_/win/x.py", "x.py", "a.py/b.py", "b.py"}
    assert {"up.py", "root.py"} <= files


def test_a_tar_is_read(tmp_path):
    with tarfile.open(tmp_path / "al.tar.gz", "w:gz") as archive:
        info = tarfile.TarInfo("lab/maze.py")
        info.size = len(FULL)
        archive.addfile(info, io.BytesIO(FULL.encode()))
    (hand_in,) = find(tmp_path / "al.tar.gz").hand_ins
    assert (hand_in.student.name, hand_in.read()) == ("al", {"maze.py": FULL.encode()})


def test_archives_past_a_limit_are_refused_one_by_one(tmp_path):
    nested = zipped({"maze.py": FULL})
    for _ in range(limits.ARCHIVE_DEPTH):
        nested = zipped({"again.zip": nested})
    locked = bytearray(zipped({"maze.py": FULL}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    files = {
        "al.zip": zipped({"maze.py": FULL, "spare.rar": b"Rar!"}),
        "bo.zip": zipped({"maze.py": " " * (limits.SOURCE_FILE + 1)}),
        "cy.zip": zipped({f"{n}/m.py": "" for n in range(limits.SOURCE_COUNT + 1)}),
        "di.zip": nested,
        "ed.zip": zipped({"d/" * 500 + "maze.py": FULL}),
        "fi.zip": bytes(locked),
        "gu.7z": b"7z\xbc\xaf",
        "hu.zip": b"",
    }
    al, *rest = find(plant(tmp_path, files)).hand_ins
    assert list(al.read()) == ["maze.py"]
    assert [refusal(hand_in) for hand_in in rest] == [
        "file-too-large",
        "too-many-entries",
        "nested-too-deep",
        "nested-too-deep",
        "archive-encrypted",
        "archive-broken",
        "archive-broken",
    ]


@pytest.mark.parametrize(
    "files", [{f"{n:0200}": "" for n in range(99)}, {f"{n}/" * 50 + "a": "" for n in range(3)}]
)
def test_an_archive_with_too_long_an_index_is_not_listed(tmp_path, monkeypatch, files):
    monkeypatch.setattr(limits, "LISTED", 100)
    (hand_in,) = find(plant(tmp_path, {"a.zip": zipped(files)}) / "a.zip").hand_ins
    assert refusal(hand_in) == "too-many-entries"


@pytest.mark.parametrize(
    ("people", "encoding", "sure"),
    [
        (["林小舟", "毛伟", "王乗"], "gbk", True),
        (["林小舟", "张三"], "utf-8", True),
        (["José", "Zoë"], "utf-8", True),
        (["毛伟", "谢强"], "gbk", False),
        (["陳志明", "黃淑芬"], "big5", False),
        (["Müller", "Björn"], "cp437", False),
    ],
)
def test_a_name_is_right_or_the_option_is_named(tmp_path, people, encoding, sure):
    files = {f"{name}/maze.py": FULL for name in people}
    path = plant(tmp_path, {"class.zip": zipped(files, encoding)}) / "class.zip"
    if not sure:
        with pytest.raises(InputError, match="--encoding"):
            find(path)
    assert names(find(path, encoding=None if sure else encoding)) == sorted(people)


def test_a_missing_or_foreign_path_is_an_error(tmp_path):
    plant(tmp_path, {"report.pdf": ""})
    for name in ("report.pdf", "nowhere"):
        with pytest.raises(InputError, match=name):
            find(tmp_path / name)


FRAGMENTS = ["_", "-", " - ", "12", "2027-02-03-21-40-05", "attempt", "LATE", "anon", "assignsubmission_file"]


@given(st.lists(st.lists(st.sampled_from([*FRAGMENTS, "王", "a", ".py", ".txt"]), min_size=1), min_size=1))
def test_odd_names_never_lose_a_file_or_crash(tmp_path_factory, parts):
    files = {"".join(name): FULL for name in parts}
    path = plant(tmp_path_factory.getbasetemp(), {"odd.zip": zipped(files)}) / "odd.zip"
    hand_ins = find(path).hand_ins
    assert hand_ins and all(isinstance(hand_in.read(), dict) for hand_in in hand_ins)


@given(
    st.from_regex(r"[a-z王伟]{1,8}(_[a-z]{1,3})?", fullmatch=True),
    st.integers(1),
    st.booleans(),
    st.text("a1_- ."),
)
def test_canvas_names_round_trip(name, number, late, file):
    kind, fields = lms.parse(f"{name}{'_LATE' * late}_{number}_77_{file[:50]}.py")
    assert (kind, fields["name"], fields["id"], bool(fields["late"])) == ("canvas", name, str(number), late)


@given(st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_read_rightly_or_refused(tmp_path_factory, at, damage):
    data = bytearray(zipped({"inner.zip": zipped({"maze.py": FULL}), "é.py": FULL}))
    data[at % len(data) : at % len(data) + len(damage)] = damage
    (hand_in, *_) = find(plant(tmp_path_factory.getbasetemp(), {"bad.zip": bytes(data)}) / "bad.zip").hand_ins
    try:
        assert set(hand_in.read().values()) <= {FULL.encode(), b""}
    except Unreadable as error:
        assert error.finding.params["file"]


def test_canvas_groups_whose_names_end_in_a_number_stay_apart(store):
    files = (
        "laba_1_48001_9917402_maze.py",
        "labb_1_LATE_48002_9917403_maze.py",
        "li_48003_9917404_2027_1_maze.py",
    )
    students = [hand_in.student for hand_in in find(store(dict.fromkeys(files, FULL))).hand_ins]
    assert [(each.name, each.id) for each in students] == [
        ("laba_1", "48001"),
        ("labb_1", "48002"),
        ("li", "48003"),
    ]


@pytest.mark.parametrize(
    ("later", "graded", "label"),
    [("def test_it(): pass\n", FULL, "earlier-attempt"), (WALK, WALK, "attempt-holds-less")],
)
def test_a_later_attempt_with_less_in_it_is_listed_for_review(store, later, graded, label):
    attempt = "30412-771903 - Ngozi Okafor - Feb 3, 2027 {} PM/maze.py".format
    (hand_in,) = find(store({attempt(940): FULL, attempt(945): later})).hand_ins
    assert (hand_in.read()["maze.py"].decode(), hand_in.notes[0].label) == (graded, label)
    assert [doubt.label for doubt in hand_in.doubts] == [label]


def test_a_zip_that_is_cut_short_is_called_damaged(tmp_path):
    plant(tmp_path, {"lab.zip": zipped({"maze.py": FULL})[:70]})
    assert refusal(find(tmp_path / "lab.zip").hand_ins[0]) == "archive-broken"
