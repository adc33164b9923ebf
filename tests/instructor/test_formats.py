"""What every format makes of near misses, slips, manual checks and private mazes."""

import csv
import io
import json
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from downloads import plant
from rich.console import Console
from support import ROOT, SUBMISSIONS

from grader.cli.main import main
from grader.core.model import CheckResult, Doubt, Edit, Finding, Place, Result, Student, Tally, Verdict
from grader.grading.run import Run, mark
from grader.intake.handin import HandIn
from grader.reports import class_view
from grader.reports.causes import edit_line
from grader.reports.ci_log import CiLog
from grader.settings.assignment import Assignment

PLACE = Place("maze.py", 1, "walk = None")
SLIP = Finding(
    "not-written",
    {"function": "walk_maze"},
    place=PLACE,
    edit=Edit("maze.py", 1, 1, "THE_EDIT\n", "x", PLACE),
)
PRIVATE = Finding(
    "exception", {"function": "load_maze", "error": "KeyError: THE_MAZE"}, Verdict.CRASHED, private=True
)
FAILURES = (
    CheckResult("load_maze", Verdict.CRASHED, (PRIVATE,)),
    CheckResult("duplicates", Verdict.WRONG, (SLIP,), near_miss=True),
    CheckResult("memory", Verdict.MISSING, (Finding("needs-check", {"check": "path"}),), needs="path"),
)


@pytest.fixture
def run_of(plugins):
    def run_of(is_class=False, **settings):
        lab, assignment = plugins.labs["wall-follower"], Assignment(**settings)
        failed = {check.id: check for check in FAILURES}
        checks = tuple(failed.get(name, CheckResult.of(name)) for name in lab.weights)
        tallies = (Tally("tiny", "path", 3, 4, 10),)
        result = Result(
            lab.name, "python", checks, ("maze.py",), (SLIP,), tallies, doubts=(Doubt("THE_DOUBT"),)
        )
        student = Student("Al", "1", "Al", "moodle")
        hand_ins = [HandIn(student, lambda: {"maze.py": b"walk = None\n"})]
        marks = [mark(student, result, lab, assignment)]
        return Run(marks, assignment, is_class, {}, {lab.name: lab.folder}, True, hand_ins=hand_ins)

    return run_of


@pytest.fixture
def written(plugins, tmp_path):
    def written(name, run, file=""):
        path = tmp_path / name
        plugins.reports[name].write(run, path, plugins.catalogue("en"))
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return archive.read(archive.namelist()[-1]).decode()
        return (path / file).read_text("utf-8-sig")

    return written


@pytest.mark.parametrize("name", ["junit", "gradescope", "classroom50", "html", "moodle-feedback", "github"])
def test_students_get_the_status_but_no_edit_doubt_or_private_maze(
    run_of, written, plugins, tmp_path, capsys, name
):
    if name == "github":
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GITHUB_ACTIONS", "true")
            patch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
            with CiLog() as log:
                log.publish(run_of(), plugins.catalogue("en"))
        text = capsys.readouterr().out + (tmp_path / "summary.md").read_text("utf-8")
    else:
        text = written(name, run_of(), "Al-1.html" if name == "html" else "")
    assert "near miss" in text and "not reached" in text and "private mazes" in text
    assert ("13" if name == "classroom50" else "12.5") in text
    assert "THE_" not in text


def test_the_instructor_gets_the_edit_the_doubt_and_a_cause_for_a_private_maze(run_of, written, plugins):
    run, screen = run_of(is_class=True), Console(file=io.StringIO(), width=200)
    class_view.show_class(run, screen, plugins.catalogue("en"))
    for text in (screen.file.getvalue(), written("html", run, "index.html")):
        assert "THE_EDIT" in text and "THE_DOUBT" in text and "THE_MAZE" not in text
        assert "load_maze raised KeyError (on a private maze)" in text
    (submission,) = json.loads(written("json", run))["submissions"]
    checks = {check["id"]: check for check in submission["checks"]}
    assert [checks["duplicates"][key] for key in ("verdict", "near_miss", "score")] == ["wrong", True, 12.5]
    assert checks["duplicates"]["findings"][0]["edit"]["text"] == "THE_EDIT\n"
    assert (checks["memory"]["needs"], submission["doubts"][0]["label"]) == ("path", "THE_DOUBT")
    (row,) = csv.DictReader(written("csv", run).splitlines())
    assert [row[key] for key in ("duplicates", "near_miss", "not_reached")] == [
        "12.5",
        "duplicates",
        "memory",
    ]


def test_mazes_that_never_ran_are_no_failures(run_of, written):
    assert "3/4 <small>6 not run" in written("html", run_of(), "Al-1.html")


def test_a_total_that_waits_for_manual_points_is_blank_or_out_of_the_rest(run_of, written):
    run = run_of(manual={"style": Decimal(10)})
    (submission,) = json.loads(written("json", run))["submissions"]
    assert (submission["score"], submission["max_score"], submission["checks"][-1]["manual"]) == (
        None,
        110,
        True,
    )
    (row,) = csv.DictReader(written("csv", run).splitlines())
    assert (row["score"], row["style"], row["max_score"]) == ("", "", "110")
    assert (
        ElementTree.fromstring(written("junit", run).encode()).find(".//testcase[@name='style']/skipped")
        is not None
    )
    gradescope, classroom = (json.loads(written(name, run)) for name in ("gradescope", "classroom50"))
    assert gradescope["score"] == 72.5 and gradescope["output"].startswith("So far: 72.5/100.")
    assert (classroom["score"], classroom["max-score"]) == (73, 100)


def test_the_json_still_has_all_of_the_first_release(tmp_path, monkeypatch):
    source = (SUBMISSIONS / "turn-left-turns-right/maze.py").read_bytes()
    source += b"\ninput()\n"  # for a note
    monkeypatch.chdir(
        plant(tmp_path, {"class/al/maze.py": source, "a.csv": "student,penalty,reason\nal,2,untidy"})
    )
    main(["class/al", "--adjustments", "a.csv", "--json", "now.json"])

    def fields(value, path=""):
        if isinstance(value, dict):
            return {field for key, part in value.items() for field in fields(part, f"{path}.{key}")}
        if isinstance(value, list):
            return {path, *(field for part in value for field in fields(part, path))}
        return {f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"}

    then, now = (
        json.loads(path.read_bytes())
        for path in (ROOT / "tests/data/released/result.json", tmp_path / "now.json")
    )
    assert fields(then) - fields(now) == set() and now["schema"] == 1


@pytest.mark.parametrize(
    ("last", "text", "told"),
    [
        (1, "    walk = []\n", "line 1: write walk = []"),
        (1, "\twalk = None\n", "line 1: write walk = None (indented by 4)"),
        (0, "  pos += 1\n", "before line 1: add pos += 1 (indented by 2)"),
        (1, "", "line 1: delete it"),
    ],
)
def test_an_edit_is_told_with_its_indentation_where_that_matters(plugins, last, text, told):
    assert (
        edit_line(Edit("maze.py", 1, last, text, "x", PLACE), plugins.catalogue("en")) == f"maze.py, {told}"
    )
