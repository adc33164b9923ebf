import io
import re
import tarfile
import zipfile
from pathlib import Path

import pytest
from downloads import downloads, notebook, plant, rarred, seven_zipped, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.errors import InputError
from grader.intake import limits, lms, unpacker
from grader.intake.discover import discover
from grader.intake.handin import Unreadable
from grader.intake.notebooks import scripts

MOVES = "def turn_left(h): return 1\ndef turn_right(h): return 2\n"
WALK = "def walk_maze(c, w, h): return []\n"
FULL = MOVES + WALK
CPP = "void TurnLeft(Direction& h)\n{\n}\nvoid TurnRight(Direction &h) { }\n"
MAIN = "int main() { }\n"


def find(*paths, encoding=None, treat_as=None, functions=("turn_left", "turn_right", "walk_maze")):
    return discover(paths, (".py", ".c", ".cpp", ".h"), functions, encoding, treat_as)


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
        {"mazestack.cpp": CPP + MAIN, "mazequeue.cpp": CPP + MAIN},
        {f"maze_v{n}.py": FULL for n in range(1, 12)},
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
        ({"section A/al/m.py": FULL, "section A/bo/m.py": FULL, "section B/cy/m.py": FULL}, "al bo cy"),
        ({"张三-3班/foo/m.py": FULL, "李四-3班/bar/m.py": FULL}, "张三-3班 李四-3班"),
        (
            {f"lab1_{n:02}/maze.py": FULL for n in range(1, 12)} | {"lab1_12/report.pdf": "x"},
            " ".join(f"lab1_{n:02}" for n in range(1, 13)),
        ),
        (
            {"al.py": FULL, "bo.ipynb": notebook(FULL), "cy.txt": FULL, "di": FULL, "ed.java": "x"},
            "al bo cy di ed",
        ),
        ({"al_maze.py": FULL, "al_helpers.py": "", "al_report.pdf": "x", "bo.py": FULL}, "al_maze bo"),
        ({"submissions/al/m.py": FULL, "submissions/bo/m.py": FULL, "solution/m.py": FULL}, "al bo"),
        (
            {f"{tutor}/{tutor}{n}/m.py": FULL for tutor in "pq" for n in "abcdef"},
            "pa pb pc pd pe pf qa qb qc qd qe qf",
        ),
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


@pytest.mark.parametrize("entries", [[f"Maze{n}.cpp" for n in range(1, 8)], ["hw_01/m.cpp", "hw_02/m.cpp"]])
def test_where_numbers_may_count_students_or_drafts_the_run_asks(store, entries):
    path = store(dict.fromkeys(entries, CPP))
    with pytest.raises(InputError, match="--treat-as class or --treat-as submission"):
        find(path)
    assert len(find(path, treat_as="class").hand_ins) == len(entries)
    assert names(find(path, treat_as="submission")) == ["work"]


@pytest.mark.parametrize(
    ("suffix", "code", "functions"),
    [
        (".py", "import sys\nprint(sys.stdin.read())", ()),
        (".c", "int main(void)\n{\n}", ("main",)),
        (".cpp", "bool pathExists(char maze[][10], int sr) noexcept {}", ("path_exists",)),
    ],
)
def test_a_class_of_loose_files_is_recognised_for_any_lab(store, suffix, code, functions):
    assert names(find(store({f"al{suffix}": code, f"bo{suffix}": code}), functions=functions)) == ["al", "bo"]


@pytest.mark.parametrize("name", ["i\u0307ncikaya", "สมศักดิ์", "प्रियाशर्मा"])
def test_a_canvas_name_may_have_combining_marks(store, name):
    files = {f"{name}_LATE_48213_{n}_part{n}.py": FULL for n in range(3)}
    (hand_in,) = find(store(files)).hand_ins
    assert (hand_in.student.name, hand_in.student.id, hand_in.student.late) == (name, "48213", True)


def test_brightspace_may_put_the_student_number_against_the_dash(store):
    attempt = "30412-771903 - Family Given 101234567- Feb {}, 2027 940 PM/maze.py".format
    (hand_in,) = find(store({attempt(3): MOVES, attempt(4): FULL})).hand_ins
    assert (hand_in.student.submitted, hand_in.read()["maze.py"]) == ("2027-02-04T21:40:00", FULL.encode())


@pytest.mark.parametrize("folder", ["", "venv/", ".venv/", ".venv/Scripts/", "Scripts/", "bin/"])
def test_work_is_found_in_an_environment(store, folder):
    tools = {
        "pyvenv.cfg": "",
        "conda-meta/x": "",
        "Lib/x.py": FULL,
        "bin/activate_this.py": "prompt = 'maze'",
    }
    work = {f"{folder}answer.py": "import legs\n" + WALK, f"{folder}legs.py": ""}
    assert sorted(find(store(tools | work)).hand_ins[0].read()) == ["answer.py", "legs.py"]


needs_libarchive = pytest.mark.skipif(not unpacker.library(), reason="libarchive is not installed")


@needs_libarchive
def test_rar_and_7z_are_opened_within_the_limits(tmp_path, monkeypatch):
    files = {
        "al.7z": seven_zipped({"实验/迷宫.py": FULL, "实验/a.exe": bytes(limits.MB)}),
        "bo.rar": rarred({"lab\\maze.py": FULL}),
        "cy.zip": zipped({"final.7z": seven_zipped({"inner.rar": rarred({"maze.py": FULL})})}),
        "di.7z": seven_zipped({"maze.py": " " * (limits.SOURCE_FILE + 1)}),
        "ed.7z": seven_zipped({"maze.py": FULL})[:-9],
        "fi.rar": rarred({"maze.py": FULL}, flags=0x04),
    }
    al, bo, cy, *rest = find(plant(tmp_path, files)).hand_ins
    code = FULL.encode()
    assert [al.read(), bo.read(), cy.read()] == [{"迷宫.py": code}, {"maze.py": code}, {"maze.py": code}]
    assert list(map(refusal, rest)) == ["file-too-large", "archive-broken", "archive-encrypted"]
    monkeypatch.setattr(limits, "LISTED", 1)
    assert refusal(al) == "too-many-entries"


@pytest.mark.parametrize("library", [None, "libarchive-gone.so"])
def test_without_libarchive_the_command_to_install_it_is_given(tmp_path, monkeypatch, plugins, library):
    monkeypatch.setattr(unpacker, "library", lambda: library)
    with pytest.raises(Unreadable) as caught:
        find(plant(tmp_path, {"al.rar": rarred({"maze.py": FULL})}) / "al.rar").hand_ins[0].read()
    assert re.search(r" install .*libarchive", plugins.catalogue("en").message(caught.value.finding))


def test_a_notebook_becomes_what_running_it_amounts_to(store):
    cells = (
        "%matplotlib inline\n!pip install numpy\npip install rich\nfiles = !ls\nlen?",
        "%%time\nn = 4\nfor x in 'a':\n    !echo $x\nleft = (7\n    %n\n    != 0)",
        "%time ls = 2\nls if 1 else 0",
        "%%bash\necho )",
        "print((1",
        "  text = '''\n  %kept\n  '''",
        "%%writefile legs.py\n" + MOVES,
    )
    files = (
        find(store({"lab.ipynb": notebook(*cells), "r.ipynb": notebook("x <- 1", language="R")}))
        .hand_ins[0]
        .read()
    )
    values = {}
    exec(files["lab_ipynb.py"], values)
    assert (values["left"], values["ls"], values["text"]) == (True, 2, "\n%kept\n")
    assert files["legs.py"].decode().strip() == MOVES.strip()
    assert files.origins["legs.py"][0] == "lab.ipynb, cell 7, line 2"
    assert [finding.label for finding in files.unread] == ["other-language"]


def test_a_file_that_a_cell_writes_is_not_lost_to_the_starter_of_that_name(store):
    (hand_in,) = find(
        store({"lab.ipynb": notebook(f"%%writefile maze.py\n{FULL}"), "maze.py": MOVES})
    ).hand_ins
    assert hand_in.read()["maze_written.py"].decode().strip() == FULL.strip()


@given(st.lists(st.text("%!?#\\'\"()[] \t\r\n\fxdef=", max_size=30), max_size=4))
def test_every_line_of_a_notebooks_program_has_an_origin(cells):
    for script in scripts("lab.ipynb", notebook(*cells).encode()):
        assert len(script.text.splitlines()) == len(script.origins)


DOWNLOAD = {
    "got/okaforngozi_LATE_48213_1_maze.py": MOVES,
    "got/王伟_48377_2_m.py": MOVES,
    "got/王伟_48378_3_m.py": MOVES,
}


@pytest.mark.parametrize(
    ("fix", "later"),
    [
        ("fixes/48213/maze.py", "fixes"),
        ("fixes/48213.py", "fixes"),
        ("fixes/Ngozi Okafor/src/maze.py", "fixes"),
        ("fixes/okaforngozi_maze_v2.py", "fixes"),
        ("fixes/okaforngozi_LATE_48213_1_maze.py", "fixes"),
        ("fixes/okaforngozi/maze.py", "fixes/okaforngozi"),
    ],
)
def test_a_later_path_replaces_the_same_students_hand_in(tmp_path, fix, later):
    intake = find(plant(tmp_path, DOWNLOAD | {fix: FULL}) / "got", tmp_path / later)
    first = intake.hand_ins[0]
    assert (names(intake), first.student.id, first.student.late) == (
        ["okaforngozi", "王伟", "王伟"],
        "48213",
        True,
    )
    assert (list(first.read().values()), first.doubts) == ([FULL.encode()], ())
    assert [finding.label for finding in intake.passed_over] == ["passed-replaced"]


def test_a_name_alone_replaces_nobody_in_silence(tmp_path):
    sections = {
        f"{path}/m.py": FULL for path in ("a/al", "a/wei", "b/wei", "b/cy", "fixes/王伟", "x/lab", "y/lab")
    }
    plant(tmp_path, DOWNLOAD | sections)

    def doubts(*paths):
        return [
            [doubt.label for doubt in one.doubts]
            for one in find(*(tmp_path / path for path in paths)).hand_ins
        ]

    assert doubts("got", "fixes") == [[], [], [], ["replaces-nobody"]]
    assert doubts("a", "b") == [[], ["replaced-by-name"], []]
    assert doubts("x/lab", "y/lab") == [[], []]


# An entry of a class, from its owner's name and a text that only it holds.
ENTRIES = {
    "folder": lambda name, code: {f"{name}/src/maze.py": code},
    "file": lambda name, code: {f"{name}.py": code},
    "zip": lambda name, code: {f"{name}.zip": zipped({"lab/maze.py": code})},
    "notebook": lambda name, code: {f"{name}.ipynb": notebook(code)},
    "conda": lambda name, code: {f"{name}/conda-meta/x": "", f"{name}/maze.py": code},
    "venv": lambda name, code: {f"{name}/pyvenv.cfg": "", f"{name}/Scripts/maze.py": code},
    "text": lambda name, code: {f"{name}.txt": code},
    "text beside the starter": lambda name, code: {f"{name}/maze.py": MOVES, f"{name}/{name}": code},
    "document": lambda name, code: {f"{name}/{name}.docx": code},
    "java": lambda name, code: {f"{name}.java": code},
    "damaged": lambda name, code: {f"{name}.zip": code},
    "canvas": lambda name, code: {f"{name}_48213_99_maze.py": code},
    "hidden": lambda name, code: {f".{name}/maze.py": code},
    "empty": lambda name, code: {f"{name}/": ""},
}
PEOPLE = ["ann", "Bo Lind", "walker", "林小舟", "lab1_07", "2027010042", "solution", "maze-lab-cy", "docs"]


@settings(max_examples=settings.default.max_examples // 2)
@given(
    st.dictionaries(st.sampled_from(PEOPLE), st.sampled_from(sorted(ENTRIES)), min_size=1),
    st.sampled_from(["", "week 3/", "all/submissions/"]),
)
def test_every_entry_of_a_class_is_graded_or_named(tmp_path_factory, kinds, wrapper):
    files = {"xia/maze.py": FULL, "yves/maze.py": FULL}
    for name, kind in kinds.items():
        files |= ENTRIES[kind](name, f"{FULL}# {name}")
    archive = zipped({wrapper + name: content for name, content in files.items()})
    intake = find(plant(tmp_path_factory.getbasetemp(), {"any.zip": archive}) / "any.zip")
    graded, named, rows = [], [], " ".join(names(intake))
    for hand_in in intake.hand_ins:
        try:
            contents = hand_in.read()
            graded += [text.decode() for name, text in contents.items() if name.endswith(".py")]
            named += contents.unread + contents.documents
        except Unreadable as problem:
            named.append(problem.finding)
    listed = " ".join(finding.params["file"].rpartition("/")[2] for finding in (*named, *intake.passed_over))
    assert intake.is_class and "xia yves" in rows
    for name, kind in kinds.items():
        assert any(f"# {name}" in text for text in graded) or name in (rows if kind == "empty" else listed)
