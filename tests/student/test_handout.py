"""The kit and the services' bundles. scripts/ holds the runs that need the network or root."""

import ast
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest
from downloads import plant
from grader.reference import UNPUBLISHED_SEED
from msgspec.structs import replace
from support import RIGHT, ROOT, SUBMISSIONS, check_of, edited, lost, run_grade, with_body

from grader.api.program import Limits
from grader.cli.main import main
from grader.grading.starters import starter_files
from grader.handout.hosted import read_staff_settings, with_extension
from grader.labs.wall_follower.lab import wall_follower
from grader.settings import seal
from grader.settings.assignment import Assignment
from grader.settings.late import Late
from grader.settings.reading import read_assignment

REVIEW = ("grader/review/", "grader/cli/review.py")
SEED, MAZE = "918273645", "5 4\n#Q###\n#QQQ#\n###Q#\n###Q#\n"
SETTINGS = f"""
seed = {SEED}
mazes = ["hidden-maze.txt"]
adjustments = "hidden-marks.csv"
pass_mark = 50
weights.memory = 7.5
limits.cpu_seconds = 0.5
late = {{due = 2027-02-03 23:59:00+08:00, per_day = 5}}
"""


COURSE = """
solution = "answer/"
support = "given/"
public_mazes = "shown/*.txt"
names.walk_maze = "solve"
options.hand = "left"
weights.path = 30
manual.style = 7
checks.no-numpy = {points = 3, of = "path", avoids = ["numpy"]}
"""
LEFT = wall_follower("left").reference()["maze.py"].decode().replace("walk_maze", "solve") + "# Dr Hidden\n"
DEAD_ENDS = """
def count_dead_ends(rows):
    cells = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "#"}
    return sum(len(cells & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}) == 1 for r, c in cells) - 2
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """An instructor's folder with secrets in it, and all that can be given out from there."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "grader.toml").write_text(SETTINGS)
    (folder / "hidden-maze.txt").write_text(MAZE)
    (folder / "hidden-marks.csv").write_text("student,mark,reason\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["handout", "我的 kit"]) == 0
        assert main(["handout", "cpp", "--language", "cpp", "--lang", "zh"]) == 0
        assert main(["autograder", "classroom50", "c50"]) == 0
        assert main(["autograder", "gradescope", "gs.zip"]) == 0
        (folder / "eight.toml").write_text(f'lab = "eight-way"\nseed = {SEED}')
        assert main(["handout", "eight", "--assignment", "eight.toml"]) == 0
        course = {"given/notes.py": "", "shown/first.txt": MAZE.replace("Q", "."), "answer/maze.py": LEFT}
        plant(folder, {"course.toml": COURSE, **course})
        assert main(["handout", "course", "--assignment", "course.toml"]) == 0
    return folder


@pytest.fixture(scope="module")
def student(desk, tmp_path_factory):
    """The other kits are used from this one's venv, as by a student who installed it last."""
    return set_up(desk / "我的 kit", tmp_path_factory.mktemp("venv"))


def set_up(kit, home):
    """Runs a command in a venv that has the kit's wheels, and our libraries but not our source."""
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python = shutil.which("python", path=paths["scripts"])
    install = [
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-index",
        "--no-deps",
        "-r",
        "requirements.txt",
    ]
    subprocess.run([sys.executable, *install], cwd=kit, check=True, capture_output=True)
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def student(folder, program, *arguments):
        command = (
            [shutil.which("grade", path=paths["scripts"])] if program == "grade" else [python, "-m", program]
        )
        environment = os.environ | {"PYTHONUTF8": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(
            [*command, *map(str, arguments)],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )

    return student


@pytest.fixture
def kit(desk, tmp_path):
    return shutil.copytree(desk / "我的 kit", tmp_path / "我的 kit")


def unpacked(name, content):
    if not name.endswith((".whl", ".zip")):
        return {name: content}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [unpacked(inner, archive.read(inner)) for inner in archive.namelist()]
    return {name: content for part in parts for name, content in part.items()}


def all_text(path):
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    found = (pair for file in files for pair in unpacked(file.name, file.read_bytes()).items())
    return "".join("".join(f"{name}{content.decode()}" for name, content in found).split())


def solutions():
    """Each body of the reference's functions, and each of its C++ files that is not also a starter's."""
    for path in (ROOT / "reference").rglob("*.py"):
        source = path.read_text("utf-8")
        for function in ast.parse(source).body:
            if isinstance(function, ast.FunctionDef):
                body = function.body[bool(ast.get_docstring(function)) :]
                yield "".join("".join(source.splitlines()[body[0].lineno - 1 : function.end_lineno]).split())
    starters = starter_files(wall_follower(), "cpp").values()
    for path in (ROOT / "reference").rglob("*.cpp"):
        if path.read_bytes() not in starters:
            yield "".join(path.read_text("utf-8").split())


@pytest.mark.parametrize("given", ["我的 kit", "cpp", "eight", "c50", "course"])
def test_nothing_for_students_holds_a_secret_or_a_solution(desk, given):
    secrets = [SEED, f"{UNPUBLISHED_SEED:_}", "#QQQ#", *solutions()]
    private, public = all_text(desk / "gs.zip"), all_text(desk / given)
    secrets += ["".join(path.read_text("utf-8").split()) for path in (ROOT / "grader/labs").rglob("cases.py")]
    secrets.append("".join((ROOT / "grader/labs/search/solver.py").read_text("utf-8").split()))
    assert [secret for secret in secrets if secret not in private] == []  # so the search can find them
    secrets += [
        "DrHidden",
        "hidden-maze",
        "hidden-marks",
        '"private":true',
        "grader/reference/__init__",
        '"draw":2',
    ]
    assert [secret for secret in secrets if secret in public] == []


def test_the_wheel_has_all_of_the_grader_but_what_only_a_class_needs(desk):
    (wheel,) = (desk / "cpp/kit").iterdir()
    packed = unpacked(wheel.name, wheel.read_bytes())
    files = (path for path in (ROOT / "grader").rglob("*") if path.is_file() and path.suffix != ".pyc")
    names = {path.relative_to(ROOT).as_posix() for path in files}
    assert names - set(packed) == {name for name in names if name.startswith(REVIEW)}
    (metadata,) = (content for name, content in packed.items() if name.endswith("METADATA"))
    assert b"msgspec" in metadata and b"flask" not in metadata and b"libarchive" not in metadata


def test_settings_travel_whole_to_gradescope_and_in_part_to_students(desk, plugins, tmp_path):
    public = Assignment("wall-follower", 0, {"memory": Decimal("7.5")}, (), Limits(0.5), Decimal(50))
    assert replace(seal.sealed_assignment(seal.kit_of(desk / "cpp/mine")), kit="") == public
    shutil.unpack_archive(desk / "gs.zip", tmp_path)
    sent, own = read_staff_settings(tmp_path), read_assignment(desk / "grader.toml", plugins.labs)
    assert (sent.seed, sent.late, sent.weights, sent.limits) == (own.seed, own.late, own.weights, own.limits)
    assert [Path(maze).read_text() for maze in sent.mazes] == [MAZE]


def told(done):
    checks = json.loads(done.stdout)["submissions"][0]["checks"]
    return [(check["verdict"], [each["label"] for each in check["findings"][:1]]) for check in checks]


@pytest.mark.parametrize(
    ("folder", "example"),
    [
        ("我的 kit", "first-visits-kept"),
        ("eight", "eight-way-route-not-guaranteed"),
    ],
)
def test_the_kit_gives_the_instructors_verdicts_and_causes(desk, student, folder, example):
    arguments = [
        shutil.copytree(SUBMISSIONS / example, desk / folder / example),
        "--trust",
        "--no-cache",
        "--json",
        "-",
    ]
    theirs = student(desk / folder, "grade", *arguments)
    ours = run_grade(
        *arguments, "--assignment", "eight.toml" if folder == "eight" else "grader.toml", cwd=desk
    )
    assert told(theirs) == told(ours) and any(labels for *_, labels in told(theirs))


def test_the_starter_fails_and_the_kit_says_what_it_cannot_do(kit, student):
    done = student(kit, "grade", "mine/", "--trust")
    assert done.returncode == 1 and "0/97.5" in done.stdout and "Final grading uses other" in done.stdout
    assert "not written yet" in student(kit, "grade", "replay", "mine", "mazes/maze1.txt", "--trust").stdout
    for command in (["solve", "mazes/maze1.txt"], ["mine", "--trust", "--seed", "1"]):
        done = student(kit, "grade", *command)
        assert done.returncode == 2 and "kit" in done.stderr


def test_pytest_runs_each_check_as_a_test(kit, student):
    (kit / "mine/maze.py").write_text(with_body("turn_left", "return (heading + 1) % 4"))
    done = student(kit, "pytest", "--trust")
    assert "1 failed, 9 passed" in done.stdout and "turns right instead of left" in done.stdout
    assert "Final grading uses other" in done.stdout
    (kit / "mine/maze.py").write_text(f"open({str(kit / 'ran')!r}, 'w')\n{RIGHT}")
    done = student(kit / "mine", "pytest", "--trust", "--lf", "maze.py")
    assert done.returncode == 0 and "1 passed" in done.stdout
    assert sys.platform != "linux" or not (kit / "ran").exists()


def test_other_projects_never_load_the_plugin(desk):
    (wheel,) = (desk / "cpp/kit").iterdir()
    files = unpacked(wheel.name, wheel.read_bytes())
    (entry_points,) = (content for name, content in files.items() if name.endswith("entry_points.txt"))
    assert b"grade =" in entry_points and b"pytest11" not in entry_points


@pytest.mark.parametrize(
    "command", [["handout"], ["autograder", "classroom50"], ["autograder", "gradescope"]]
)
@pytest.mark.parametrize("target", [".", "mine/maze.py"])
def test_existing_work_is_never_overwritten(tmp_path, capsys, command, target):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/maze.py").write_text("work")
    assert main([*command, str(tmp_path / target)]) == 2
    assert str(tmp_path / target) in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["work"]


def test_gradescope_never_marks_on_the_public_seed_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["autograder", "gradescope", "a.zip", "--lab", "eight-way"]) == 0
    shutil.unpack_archive("a.zip", "source")
    assert read_staff_settings(Path("source")).seed


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope is Linux")
def test_a_broken_gradescope_image_leaves_a_result_that_says_so(desk, tmp_path):
    shutil.unpack_archive(desk / "gs.zip", tmp_path / "source")
    script = shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    subprocess.run(
        ["bash", script], env=os.environ | {"MAZE_GRADER_HOME": str(tmp_path / "none")}, check=True
    )
    assert json.loads((tmp_path / "results/results.json").read_text())["output"].startswith("NOT GRADED")


def test_a_failed_classroom_50_install_replaces_the_students_own_result(desk, tmp_path):
    script = desk / "c50/autograder.py"
    (tmp_path / "result.json").write_text('{"score": 100}')
    failing = f"import subprocess; subprocess.call = lambda _: 1\n__file__ = ''\n{script.read_text()}"
    assert subprocess.call([sys.executable, "-c", failing], cwd=tmp_path) == 1
    result = json.loads((tmp_path / "result.json").read_text())
    assert (result["max-score"], result["tests"][0]["test-name"][:10]) == (0, "NOT GRADED")


def test_the_task_the_starter_and_the_marks_follow_the_settings(desk, student, tmp_path):
    kit = shutil.copytree(desk / "course", tmp_path / "kit")
    task = (kit / "TASK.md").read_text("utf-8")
    for fact in (
        "your left hand",
        "| `path` | 30 | `solve(",
        "| style | 7 |",
        "not use `numpy`",
        "120 points",
    ):
        assert fact in task
    assert "def solve(" in (kit / "mine/maze.py").read_text() and (kit / "mine/notes.py").exists()
    assert os.listdir(kit / "mazes") == ["first.txt"]
    assert "0/113" in student(kit, "grade", "mine", "--trust").stdout
    (kit / "mine/maze.py").write_text(LEFT)
    done = student(kit, "pytest", "--trust")
    assert done.returncode == 0 and "11 passed" in done.stdout and "113/113" in done.stdout


def test_settings_that_a_student_adds_to_a_kit_change_no_mark(kit, student):
    notes = "student,mark,reason\nmine,100,set by the instructor"
    plant(kit, {"grader.toml": "adjustments = 'notes.csv'\nweights.path = 1000", "notes.csv": notes})
    arguments = ["mine", "--trust", "--json", "-"]
    for done, most in ((student(kit, "grade", *arguments), 97.5), (run_grade(*arguments, cwd=kit), 100)):
        (result,) = json.loads(done.stdout)["submissions"]
        assert (result["score"], result["max_score"]) == (0, most)


def test_a_kit_shows_the_line_of_a_slip_and_never_the_edit(kit, student):
    (kit / "mine/maze.py").write_text(edited(RIGHT, "(heading + 1) % 4", "(heading + 1) % 5"))
    formats = ["--json", "out/a.json", "--junit", "out/a.xml", "--html", "out/pages", "--verbose"]
    said = student(kit, "grade", "mine", "--trust", *formats).stdout + all_text(kit / "out")
    assert '"score":2.5' in said and "% 5" in said and '"edit"' not in said and "(heading+1)%4" not in said


def test_a_table_of_a_kits_answers_earns_next_to_nothing(desk, grade, without_slips):
    (wheel,) = (desk / "cpp/kit").iterdir()
    cases = json.loads(unpacked(wheel.name, wheel.read_bytes())[seal.CASES])["cases"]
    small = [case for case in cases if len(case["grid"]["cells"]) < 2000]
    walks = {case["grid"]["cells"]: case["key"]["walk"] for case in small}
    routes = {tuple(case["key"]["walk"]): case["key"]["route"] for case in small}
    result = grade(
        f"WALKS, ROUTES = {walks}, {routes}\n"
        "def walk_maze(cells, width, height): return WALKS.get(''.join(cells), [])\n"
        "def remove_backtracking(walk): return ROUTES.get(tuple(walk), [])\n",
        without_slips,
    )
    assert check_of(result, "path").findings[-1].case.endswith("@final")
    assert lost(result) == {check.id for check in result.checks}
    assert not any(check.near_miss for check in result.checks)


def test_a_plugins_lab_is_handed_out_without_its_solver(tmp_path):
    site, kit = tmp_path / "site", tmp_path / "kit"
    package = shutil.copytree(ROOT / "examples/dead-ends-lab/dead_ends_lab", site / "dead_ends_lab")
    record = {
        "METADATA": "Name: dead-ends-lab\nVersion: 1.0",
        "entry_points.txt": "[grader]\nx = dead_ends_lab",
    }
    plant(site / "dead_ends_lab-1.0.dist-info", record)
    installed = os.environ | {"PYTHONPATH": str(site)}
    assert run_grade("handout", kit, "--lab", "dead-ends", env=installed).returncode == 0
    assert "ways_out" in all_text(package / "cases.py") and "defways_out" not in all_text(kit)
    assert "| `count` | 10 |" in (kit / "TASK.md").read_text("utf-8")
    student = set_up(kit, tmp_path / "venv")
    assert "not written yet" in student(kit, "grade", "mine", "--trust").stdout
    (kit / "mine/maze.py").write_text(DEAD_ENDS)
    assert "1 passed" in student(kit, "pytest", "--trust").stdout


@pytest.mark.parametrize(
    ("own_days", "due_day"), [([], 3), ([None], 3), ([4], 3), ([9], 9), ([None, 6, 9], 9), ([1], 3)]
)
def test_an_extension_on_gradescope_moves_the_due_time(own_days, due_day):
    def day(number):
        return f"2027-02-0{number}T23:59:00.000000-08:00"

    users = [{"name": "A", **({"assignment": {"due_date": day(own)}} if own else {})} for own in own_days]
    metadata = {"created_at": day(8), "assignment": {"due_date": day(4), "total_points": "9"}, "users": users}
    assignment = Assignment(late=Late(datetime.fromisoformat(day(3))))
    extended, submitted = with_extension(assignment, json.dumps(metadata).encode())
    assert (extended.late.due.day, submitted) == (due_day, day(8))


def test_a_described_labs_kit_has_the_solutions_answers_but_not_its_code(student, tmp_path):
    answer = "def walls(maze): return {(r, 1): row.count('#') for r, row in enumerate(maze)}  # Dr Hidden"
    settings = """
        lab = "search"
        solution = "answer"
        maze = {rows = "strings", largest = [20, 20]}
        checks.walls = {points = 10, call = "walls(maze)", must = "match"}
    """
    plant(tmp_path, {"grader.toml": settings, "answer/maze.py": answer})
    kit = tmp_path / "kit"
    assert main(["handout", str(kit), "--assignment", str(tmp_path / "grader.toml"), "--lang", "zh"]) == 0
    assert "DrHidden" not in all_text(kit) and "`walls`：10 分" in (kit / "TASK.md").read_text("utf-8")
    assert "0/10" in student(kit, "grade", "mine", "--trust").stdout
    (kit / "mine/maze.py").write_text(answer)
    assert student(kit, "grade", "mine", "--trust").returncode == 0
