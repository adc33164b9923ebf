"""What CI services read: each format against the service's own rules."""

import json
import re
import shutil
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from support import RIGHT, SUBMISSIONS, edited, with_body

from grader.cli.main import main
from grader.core.model import CheckResult, Finding, Result, Student, Verdict
from grader.grading.run import Run, mark
from grader.reports import classroom50, github, gradescope, junit
from grader.settings.assignment import Assignment

NASTY = "\n::error::forged\n  ::add-mask::x ##[error]forged \x00\x1b[2J ``` </pre><script>%0A ]]>"


def obeyed(log):
    """The lines that GitHub's runner would take as commands."""
    token, commands = None, []
    for line in map(str.strip, log.splitlines()):
        if token:
            token = None if line == f"::{token}::" else token
        elif line.startswith("::stop-commands::"):
            token = line.removeprefix("::stop-commands::")
        elif line.startswith("::") or "##[" in line:
            commands.append(line)
    assert not token
    return commands


@pytest.fixture
def actions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    (tmp_path / "mine/a, b").mkdir(parents=True)
    return tmp_path


@pytest.fixture
def run_of(plugins):
    def run_of(*findings, names=("mine",), **settings):
        """The findings go to the first checks; the rest pass."""
        lab, assignment = plugins.labs["wall-follower"], Assignment(**settings)
        given = dict(zip(lab.weights, findings, strict=False))
        result = Result(lab.name, "python", tuple(CheckResult.of(id, given.get(id)) for id in lab.weights))
        marks = [mark(Student(name), result, lab, assignment) for name in names]
        return Run(marks, assignment, len(names) > 1, {}, {lab.name: lab.folder}, True)

    return run_of


WRONG = Finding("not-written", {"function": NASTY})
FAULT = Finding("grader-error", {"error": "disk full"}, Verdict.GRADER_ERROR, private=True)
UNCHECKED = Finding("no-compiler", verdict=Verdict.NOT_CHECKED)


def test_a_crash_is_annotated_on_its_line_and_student_text_commands_nothing(actions, capsys):
    code = with_body("turn_left", f"print({NASTY!r})\nraise ValueError({NASTY!r})")
    (actions / "mine/a, b/maze.py").write_text(code)
    assert main(["mine", "--trust"]) == 1
    out, err = capsys.readouterr()
    (command,) = obeyed(out)
    line = next(n for n, text in enumerate(code.splitlines(), 1) if "raise ValueError" in text)
    assert command.startswith(f"::error file=mine/a%2C b/maze.py,line={line},title=turn_left::")
    assert "forged" in out and "##[" not in command and not err
    outside_code = re.sub(r"(?ms)^(`{3,})text$.*?^\1$", "", (actions / "summary.md").read_text("utf-8"))
    assert "## wall-follower: 97.5/100" in outside_code and "forged" not in outside_code


def test_a_wrong_answer_is_annotated_where_its_function_begins(actions, capsys):
    code = edited(RIGHT, "return (heading + 3) % 4", "return len([])").replace("turn_left", "TurnLeft")
    (actions / "mine/maze.py").write_text(code)
    main(["mine", "--trust", "--json", "-"])
    out, err = capsys.readouterr()
    line = code[: code.index("def TurnLeft")].count("\n") + 1
    assert json.loads(out)["submissions"][0]["score"] == 95
    assert obeyed(err)[0].startswith(f"::error file=mine/maze.py,line={line},")


def test_names_in_errors_and_in_a_class_command_nothing(actions, capsys):
    assert main(["##[error]gone"]) == 2
    for name in ("##[error]a|b", "c"):
        (actions / "class" / name).mkdir(parents=True)
        (actions / "class" / name / "maze.py").write_text(RIGHT)
    assert main(["class", "--trust"]) == 0
    assert [obeyed(stream) for stream in capsys.readouterr()] == [[], []]
    assert "a&#124;b</code> | 100/100 |" in (actions / "summary.md").read_text("utf-8")


def test_no_ci_output_holds_the_private_seed_or_maze(actions, capsys):
    (actions / "hidden-maze.txt").write_text("5 4\n#Q###\n#QQQ#\n###Q#\n###Q#\n")
    spy = "if 'QQQ' in ''.join(cells):\n    print(cells)\n    raise ValueError(''.join(cells))"
    (actions / "mine/maze.py").write_text(with_body("walk_maze", spy.replace("'QQQ'", "'Q' * 3")))
    command = ["mine", "--trust", "--seed", "918273645", "--maze", "hidden-maze.txt"]
    assert main([*command, "--junit", "j", "--gradescope", "g", "--classroom50", "c", "--json", "own"]) == 1
    assert "QQQ" in (actions / "own").read_text("utf-8")
    files = [(actions / name).read_text("utf-8") for name in ("j", "g", "c", "summary.md")]
    for text in (*files, capsys.readouterr().out):
        assert "private mazes" in text and not re.search("QQQ|918273645|hidden-maze", text)


def test_the_summary_stops_between_blocks_when_it_runs_out_of_room(run_of, plugins):
    run, words = run_of(WRONG), plugins.catalogue("en")
    room = len(github.summary(run, words)) - 20
    cut = github.summary(run, words, room)
    assert len(cut) <= room and b"forged" not in cut and cut.endswith(b"lack of room.\n")


def test_junit_tells_wrong_from_ungraded_and_keeps_namesakes_apart(run_of, plugins, tmp_path):
    run = run_of(WRONG, FAULT, UNCHECKED, names=("Li\x01", "Li\x01"))
    junit.write(run, tmp_path / "r.xml", plugins.catalogue("zh"))
    root = ElementTree.parse(tmp_path / "r.xml").getroot()
    cases = root.findall("testsuite/testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 20
    assert [case[0].tag for case in cases[:4]] == ["failure", "error", "skipped", "system-out"]
    assert cases[0][0].text.startswith("0/5\n") and "</pre><script>" in cases[0][0].text
    assert [root[0].get(count) for count in ("tests", "failures", "errors")] == ["10", "1", "1"]


def test_gradescope_gets_text_and_is_told_what_went_ungraded(run_of, plugins, tmp_path):
    gradescope.write(run_of(WRONG, FAULT), tmp_path / "r.json", plugins.catalogue("en"))
    results = json.loads((tmp_path / "r.json").read_text())
    assert results["output_format"] == results["test_output_format"] == "text"
    assert results["output"].startswith("NOT GRADED") and results["extra_data"] == {"graded": False}
    assert [test.get("score") for test in results["tests"][:3]] == [0, None, 5]


@pytest.mark.parametrize(("weight", "total"), [("5", 100), ("2.5", 975), ("0.25", 9525)])
def test_classroom_50_gets_whole_numbers_in_the_same_proportion(run_of, plugins, tmp_path, weight, total):
    run = run_of(WRONG, weights={"memory": 10, "turn_left": Decimal(weight)})
    classroom50.write(run, tmp_path / "r.json", plugins.catalogue("en"))
    result = json.loads((tmp_path / "r.json").read_text())
    assert result["max-score"] == total == sum(test["max-score"] for test in result["tests"])
    assert Decimal(result["score"]) / total == run.marks[0].score / run.marks[0].max_score
    assert all(type(each["score"]) is int for each in (result, *result["tests"]))


def test_formats_for_one_submission_refuse_a_class(tmp_path, capsys):
    for name in "ab":
        shutil.copytree(SUBMISSIONS / "right-plain", tmp_path / "class" / name)
    assert main([str(tmp_path / "class"), "--trust", "--gradescope", str(tmp_path / "r.json")]) == 2
    assert "holds one submission" in capsys.readouterr().err
