"""From the download to the marks, through the command."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from downloads import downloads, notebook, plant, zipped
from support import RIGHT, ROOT, SUBMISSIONS, run_grade, with_body

from grader.grading.judging import Judge

WRONG_TURN = (SUBMISSIONS / "turn-left-turns-right" / "maze.py").read_text("utf-8")
DOWNLOADS = downloads(RIGHT, WRONG_TURN)
PAIR = {"class/al/maze.py": RIGHT, "class/bo/maze.py": WRONG_TURN}


def scores(rows):
    return {row["name"]: row["score"] for row in rows}


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_a_messy_download_becomes_marks_and_pages(evening, tmp_path, lms):
    files, students = DOWNLOADS[lms]
    plant(tmp_path, {"download.zip": zipped(files, "gbk" if lms == "xuexitong" else None)})
    status, said, rows = evening("download.zip", "--html", "out")
    found = {(row["name"], row["id"].strip('="')): row for row in rows}
    assert len(rows) == len(students) == len(list(Path("out").glob("*.html"))) - 1
    for name, number, code in students:
        row = found[name, number]
        if code:
            assert row["score"] == ("100" if code == RIGHT else "97.5")
        else:
            assert row["review"] and name in said.partition("To review")[2]
            assert row["score"] == ""
    assert status == (3 if "" in scores(rows).values() else 0)


def test_canvas_marks_reach_the_gradebook_with_penalties_and_adjustments(evening, tmp_path):
    ids = [48213, 48377, 48378, 48400, 48401, 48999]
    book = "Student,ID,Section,Maze (5)\nPoints Possible,,,20\n" + "".join(f"S{n},{n},A,\n" for n in ids)
    own = {
        "download.zip": zipped(DOWNLOADS["canvas"][0]),
        "book.csv": book,
        "grader.toml": "adjustments = 'changes.csv'\n[late]\npenalty = 10",
        "changes.csv": "student,mark,reason\n48400,50,shown in my office",
    }
    plant(tmp_path, own)
    status, said, _ = evening("download.zip", "--sheet", "book.csv", "--html", "out", "--json", "r.json")
    cells = [line.split(",")[3] for line in Path("book-filled.csv").read_text("utf-8-sig").splitlines()[2:]]
    assert (status, cells) == (3, ["20.00", "18.00", "19.50", "10.00", "", ""])
    assert re.search(r"Handed in nothing.*\n +S48999", said)
    assert "shown in my office" in Path("out/S48400.html").read_text("utf-8")
    late = next(one for one in json.loads(Path("r.json").read_bytes())["submissions"] if one.get("late"))
    assert (late["raw_score"], late["score"], late["adjustments"][0]["kind"]) == (100, 90, "late")


def test_moodles_feedback_zip_has_a_page_for_each_participant(evening, tmp_path):
    plant(tmp_path, DOWNLOADS["moodle"][0])
    for _ in range(2):  # what the first run writes among the hand-ins is no student in the second
        assert len(evening(".", "--moodle-feedback", "back.zip", "--html", "pages2", "--lang", "zh")[2]) == 4
    with zipfile.ZipFile("back.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist() if name[0] != "."}
    numbers = [re.fullmatch(r"[^_]+_(\d+)_assignsubmission_file/feedback\.html", name)[1] for name in pages]
    assert sorted(numbers) == ["7731", "7732", "7733", "7734"]
    assert "所有检查项都通过了" in pages["王伟_7732_assignsubmission_file/feedback.html"]
    assert sum("Okafor" in page for page in pages.values()) == 1


def test_a_second_run_grades_only_what_changed_and_says_whose_marks_moved(evening, tmp_path, monkeypatch):
    plant(tmp_path, PAIR)
    assert "moved" not in evening("class", "--html", "class/out")[1]
    judged, judge = [], Judge.run
    monkeypatch.setattr(Judge, "run", lambda self, *args: judged.append(args[0]) or judge(self, *args))
    assert "No mark has moved" in evening("class")[1]
    plant(tmp_path, {"grader.toml": "[weights]\nturn_left = 10"})
    _, said, rows = evening("class")
    assert (judged, scores(rows)) == ([], {"al": "105", "bo": "100"})
    assert re.search(r"last run: 2\n +al +100 +-> +105\n", said)
    plant(tmp_path, {"class/bo/maze.py": RIGHT + "# mended\n"})
    assert re.search(r"last run: 1\n +bo +100 +-> +105\n", evening("class")[1])
    assert len(judged) == 1


def test_a_students_own_settings_never_count(evening, tmp_path, monkeypatch):
    plant(tmp_path, PAIR | {"class/bo/grader.toml": "[weights]\nturn_left = 0\npath = 25"})
    assert scores(evening("class")[2])["bo"] == "97.5"
    monkeypatch.chdir("class/bo")
    for path in (".", "..", "maze.py"):
        _, said, rows = evening(path)
        assert rows[-1]["score"] == "97.5" and "--assignment" in said


def test_private_cases_reach_no_page(evening, tmp_path):
    maze = "5 3\n#Q###\n#QQQ#\n###Q#\n"
    telling = with_body(
        "walk_maze", "if width == 5 and 'QQQ' in ''.join(cells): raise ValueError(''.join(cells))"
    )
    settings = "seed = 918273645\nmazes = ['hush.txt']"
    plant(tmp_path, {"Al_1_assignsubmission_file/m.py": telling, "grader.toml": settings, "hush.txt": maze})
    evening(".", "--html", "out", "--moodle-feedback", "back.zip", "--json", "r.json")
    with zipfile.ZipFile("back.zip") as archive:
        pages = [archive.read(archive.namelist()[-1]), *map(Path.read_bytes, Path("out").glob("*.html"))]
    assert len(pages) == 3 and all(b"private mazes" in page for page in pages)
    for secret in (b"918273645", b"hush", b"#QQQ#"):
        assert secret in Path("r.json").read_bytes() and not any(secret in page for page in pages)


def test_lateness_that_the_download_cannot_tell_is_pointed_out(evening, tmp_path):
    plant(tmp_path, PAIR | {"canvas/al_LATE_1_2_maze.py": RIGHT, "grader.toml": "[late]\nper_day = 10"})
    assert re.search("Without a late penalty.*: 2", " ".join(evening("class")[1].split()))
    (row,) = evening("canvas")[2]
    assert row["score"] == "90" and "counted as one day" in row["review"]


def test_a_download_that_was_cut_short_is_bad_input(evening, tmp_path):
    plant(tmp_path, {"download.zip": zipped(PAIR)[:-30]})
    status, said, rows = evening("download.zip")
    assert (status, rows) == (2, []) and "download.zip is damaged" in said


def test_json_holds_no_workflow_command(evening, tmp_path):
    plant(tmp_path, {"##[error]/maze.py": RIGHT})
    said = evening("##[error]", "--json", "-")[1]
    assert "##[" not in said and json.loads(said)["submissions"][0]["name"] == "##[error]"


def test_an_input_is_never_overwritten(evening, tmp_path):
    plant(tmp_path, PAIR | {"changes.csv": "student,mark,reason\n"})
    status, said, _ = evening("class", "--adjustments", "changes.csv", "--json", "changes.csv")
    assert (status, Path("changes.csv").read_text()) == (2, "student,mark,reason\n") and "changes.csv" in said


def test_a_full_disk_leaves_the_old_file_and_costs_no_other(evening, tmp_path, monkeypatch):
    plant(tmp_path, PAIR | {"r.json": "old"})
    rename = Path.replace

    def full(draft, target):
        if target.name == "r.json":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", full)
    status, said, rows = evening("class", "--json", "r.json")
    assert (status, Path("r.json").read_text(), len(rows)) == (2, "old", 2)
    assert "r.json: cannot be written" in said and not list(tmp_path.glob(".*.part"))


@pytest.mark.skipif(sys.platform != "linux", reason="finds the cache by XDG_CACHE_HOME")
def test_a_kill_and_a_rerun_give_the_files_of_a_calm_run(tmp_path):
    plant(tmp_path, {f"class/s{n}/maze.py": [RIGHT, WRONG_TURN][n % 2] + f"# {n}\n" for n in range(8)})

    def command(name):
        outputs = ["--html", name, "--csv", f"{name}/marks.csv", "--json", f"{name}/r.json"]
        return ["class", "--jobs", "1", *outputs], os.environ | {
            "XDG_CACHE_HOME": str(tmp_path / f"{name}-cache")
        }

    def files(name):
        # The plot shows measured times, which no two runs share.
        plot = re.compile(rb'<svg class="chart".*?</svg>', re.S)
        return {path.name: plot.sub(b"", path.read_bytes()) for path in (tmp_path / name).iterdir()}

    arguments, environment = command("killed")
    with subprocess.Popen(
        [sys.executable, "-m", "grader", *arguments], cwd=tmp_path, env=environment
    ) as process:
        while len(kept := list(tmp_path.glob("killed-cache/*/result-*"))) < 3 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not (tmp_path / "killed").exists()
    before = [path.stat().st_ino for path in kept]
    for name in ("killed", "calm"):
        arguments, environment = command(name)
        assert run_grade(*arguments, cwd=tmp_path, env=environment).returncode == 0
    assert files("killed") == files("calm") and len(files("calm")) == 12
    assert [path.stat().st_ino for path in kept] == before


def test_similarity_finds_disguised_copies_and_not_independent_work(evening, tmp_path):
    reference = (ROOT / "reference/wall_follower/maze.py").read_text("utf-8")
    other = {
        f"class/di/{path.name}": path.read_bytes()
        for path in (SUBMISSIONS / "right-with-hookimpl").glob("*.py")
    }
    disguised = "# my own work\n" + RIGHT.replace("heading", "way").replace("\n\n", "\n")
    plant(
        tmp_path,
        {"class/al/maze.py": RIGHT, "class/bo/m.py": disguised, "class/cy/maze.py": reference} | other,
    )
    _, said, rows = evening("class", "--similarity", "--html", "out")
    assert re.findall(r"(?m)^ +\d+% +([a-z]+) +([a-z ]+)$", said) == [
        ("al", "bo"),
        ("cy", "the reference"),
    ]
    assert set(scores(rows).values()) == {"100"}
    assert "Similar code" in Path("out/index.html").read_text("utf-8")
    assert "imilar" not in Path("out/al.html").read_text("utf-8")


STARTER = {
    "maze.py": "def turn_left(heading):\n    pass\n\n\ndef walk_maze(cells, width, height):\n    pass\n"
}
JAVA = "class Maze {\n  static int turnLeft(int heading) { return (heading + 3) % 4; }\n}\n"


def test_work_that_may_be_there_is_never_a_zero(evening, tmp_path):
    unread = {
        "al": ({"answer.docx": zipped({"word/document.xml": RIGHT})}, "answer.docx was not read"),
        "bo": ({"answer.txt": RIGHT}, "answer.txt holds code"),
        "cy": (STARTER | {"answer": RIGHT}, "answer holds code"),
        "di": ({"onlinetext.html": f"<pre>{RIGHT}</pre>"}, "entered in the course's site"),
        "ed": ({"Maze.java": JAVA}, "it is in Java"),
        "fi": (STARTER | {"final.7z": b"7z\xbc\xaf"}, "final.7z is damaged"),
        "gu": (STARTER | {"report.pdf": "%PDF"}, "report.pdf was not read"),
        "hu": (STARTER | {"lab.ipynb": "{"}, "lab.ipynb is not a notebook"),
    }
    graded = {
        "io": ({"maze.py": RIGHT, "report.pdf": "%PDF", "old.txt": WRONG_TURN}, "100", ""),
        "jo": ({"maze.py": WRONG_TURN, "final.txt": RIGHT}, "97.5", "final.txt holds code"),
        "ky": (STARTER | {"lab.ipynb": notebook("%pip install numpy", RIGHT, "print(x")}, "100", ""),
        "lu": ({"maze.py": RIGHT, "conda-meta/history": ""}, "100", ""),
        "mo": ({"pyvenv.cfg": "", "Scripts/maze.py": RIGHT, "Scripts/activate_this.py": "1 / 0"}, "100", ""),
        "ny": ({"empty/": ""}, "0", "no source code"),
    }
    expected = {name: (files, "", why) for name, (files, why) in unread.items()} | graded
    for name, (files, *_) in expected.items():
        plant(tmp_path / "class" / name, files)
    status, said, rows = evening(plant(tmp_path / "class", {"notes.md": "x"}), "--json", "r.json")
    assert (status, scores(rows)) == (3, {name: score for name, (_, score, _) in expected.items()})
    for row in rows:
        why = expected[row["name"]][2]
        assert why in row["review"] and bool(why) == bool(row["review"])
    assert "notes.md holds no" in " ".join(said.split()) and "old.txt" in Path("r.json").read_text("utf-8")


def test_a_finding_in_a_notebook_names_its_cell(evening, tmp_path):
    crash = "def turn_left(heading):\n    !echo hello\n    return no_such_table[heading][0][1]"
    plant(tmp_path, {"mine/lab.ipynb": notebook(RIGHT, crash)})
    assert "lab.ipynb, cell 2, line 3" in " ".join(evening("mine")[1].split())


def test_a_group_and_a_correction_reach_the_canvas_gradebook_under_real_names(evening, tmp_path):
    people = ('"Okafor, Ngozi",11', '"Lind, Bo",12', '"Diaz, Ana",13', '"Wang, Wei",14')
    files = {
        "download/team1_LATE_11_901_maze.py": RIGHT,
        "download/diazana_LATE_13_902_maze.zip": b"PK",
        "fixes/Ana Diaz/maze.py": RIGHT,
        "book.csv": "Student,ID,Section,Maze (5)\nPoints Possible,,,20\n"
        + "".join(f"{p},A,\n" for p in people),
        "groups.csv": "name,group_name\nNgozi Okafor,Team 1\nBo Lind,Team 1\n",
        "grader.toml": "roster = 'groups.csv'\n[late]\npenalty = '10%'",
    }
    plant(tmp_path, files)
    status, _, rows = evening("download", "fixes", "--sheet", "book.csv")
    cells = [line.rpartition(",")[2] for line in Path("book-filled.csv").read_text("utf-8-sig").splitlines()]
    assert (status, cells[2:]) == (0, ["18.00", "18.00", "18.00", ""])
    assert [(row["name"], row["review"]) for row in rows] == [
        ("Diaz, Ana", ""),
        ("Ngozi Okafor", ""),
        ("Bo Lind", ""),
    ]


def test_manual_points_count_in_the_sheets_scale_and_leave_it_blank_until_given(evening, tmp_path):
    files = {
        "class/al/maze.py": RIGHT,
        "class/bo/maze.py": RIGHT,
        "book.csv": "Student,ID,Section,Maze (5)\nPoints Possible,,,20\nAl,1,A,\nBo,2,A,\n",
        "grader.toml": "adjustments = 'marks by hand.csv'\n[manual]\nstyle = 25",
        "marks by hand.csv": "student,check,mark,reason\nal,style,10,untidy\n",
    }
    plant(tmp_path, files)
    assert evening("class", "--sheet", "book.csv")[0] == 0
    assert Path("book-filled.csv").read_text("utf-8-sig").splitlines()[2:] == ["Al,1,A,17.60", "Bo,2,A,"]


def test_a_moodle_teams_feedback_goes_to_its_members_or_nowhere(evening, tmp_path):
    sheet = "Identifier,Full name,Group,Grade\nParticipant 7,Al,Team A,\nParticipant 12,Bo,Team B,\n"
    plant(tmp_path, {"got/Team A_12_assignsubmission_file/maze.py": RIGHT, "sheet.csv": sheet})
    status, said, _ = evening("got", "--moodle-feedback", "back.zip")
    assert status == 2 and "--sheet" in said
    evening("got", "--moodle-feedback", "back.zip", "--sheet", "sheet.csv")
    with zipfile.ZipFile("back.zip") as archive:
        assert archive.namelist()[1:] == ["Al_7_assignsubmission_file/feedback.html"]


def test_a_closed_pipe_changes_no_file_and_no_status(tmp_path):
    plant(tmp_path, PAIR | {"book.csv": "Student,ID,Section,Maze (5)\nAl,1,A,\n"})
    command = [sys.executable, "-m", "grader", "class", "--sheet", "book.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert "Al,1,A,100.00" in (tmp_path / "book-filled.csv").read_text("utf-8-sig")
