"""The example assignments: right answers earn all, and the mistakes of real answers are caught and named."""

import json
import shutil

import pytest
from search_answers import MISTAKES, RIGHT, in_order, program, shortest, yes_no
from support import ROOT, check_of, labels, lost, run_grade

from grader.handout.task import task_sheet

EXAMPLES = sorted(path.parent.name for path in ROOT.glob("examples/*/grader.toml"))
SEEDS = (0, 1, 2, 3, 4)


@pytest.mark.parametrize("name", EXAMPLES)
def test_its_own_solution_gets_full_marks(grade, example, name):
    solution = ROOT / "examples" / name / "solution"
    result = grade({path.name: path.read_bytes() for path in solution.glob("*.*")}, example(name))
    assert result.files and not lost(result)


@pytest.mark.parametrize(("name", "files"), RIGHT, ids=[name for name, _ in RIGHT])
def test_another_right_answer_gets_full_marks(grade, example, name, files):
    assert not lost(grade(files, example(name)))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_loses_marks_with_a_true_message_on_every_seed(grade, example, mistake):
    (name, files), check, true_labels = MISTAKES[mistake]
    for seed in SEEDS:
        told = set(labels(grade(files, example(name, seed, near_miss=0)), check)) - {"mostly-right"}
        assert told and told <= true_labels, seed


def test_a_program_may_tell_of_a_dead_maze_as_an_error(grade, example):
    name, files = program('cout << "No path', 'cerr << "No path')
    assert not lost(grade(files, example(name)))


def test_a_templates_bodies_may_lie_in_a_file_of_their_own(grade, example):
    name, files = program(
        "using namespace std;", 'using namespace std;\n#include "same.h"', "at / c", "same(at) / c"
    )
    files["same.h"] = 'template <class T> T same(T value);\n#include "same.tpp"\n'
    files["same.tpp"] = "template <class T> T same(T value) { return value; }\n"
    assert not lost(grade(files, example(name)))


def test_c_files_may_share_a_global_that_their_header_defines(grade, example):
    (source,) = (ROOT / "examples/c-program/solution").glob("*.c")
    body = source.read_text().replace("scanf(", "count(), scanf(")
    files = {
        "count.h": "int calls;\nvoid count(void);\n",
        "count.c": '#include "count.h"\nvoid count(void) { calls++; }\n',
        "main.c": '#include "count.h"\nint class;\n' + body,
    }
    assert "count()," in body and not lost(grade(files, example("c-program")))


def test_a_cpp_function_that_keeps_its_marks_for_the_next_maze_loses_memory(grade, described):
    name, files = yes_no("return true;", "return found = true;", "return false;", "return found;")
    files["mazestack.cpp"] = "bool found;\n" + files["mazestack.cpp"]
    settings = (ROOT / "examples" / name / "grader.toml").read_text().replace("solution =", "# ")
    grader = described(settings + '[checks.memory]\npoints = 5\nof = "stack"\nmust = "memory-safe"')
    assert not lost(grade(yes_no()[1], grader))
    result = grade(files, grader)
    assert (lost(result), labels(result, "memory")) == ({"memory"}, ["state-carried-over"])


def test_without_a_memory_check_a_cpp_function_that_keeps_its_answer_is_a_near_miss(grade, example):
    name, files = yes_no("return true;", "return found = true;", "return false;", "return found;")
    files["mazestack.cpp"] = "bool found;\n" + files["mazestack.cpp"]
    result = grade(files, example(name))
    assert lost(result) == {"stack"} and check_of(result, "stack").near_miss


def test_a_class_is_known_by_what_the_courses_adapter_calls(tmp_path):
    course = ROOT / "examples/python-course-class"
    for number in range(1, 11):
        shutil.copytree(course / "solution", tmp_path / f"class/lab1_{number:02}")
    done = run_grade(tmp_path / "class", "--assignment", course / "grader.toml", "--json", "-")
    assert [each["score"] for each in json.loads(done.stdout)["submissions"]] == [100] * 10


def test_a_slip_is_found_in_a_described_lab(grade, example):
    name, files = shortest("popleft()", "pop()")
    route = check_of(grade(files, example(name)), "route")
    assert route.near_miss and route.findings[-1].place.code == "row, col = queue.pop()"


@pytest.mark.parametrize("guess", ["true", "false", "(sr + sc + er + ec) % 2", "maze[sr][sc + 1] == '.'"])
def test_a_guess_at_yes_or_no_earns_nothing(grade, example, guess):
    name, files = yes_no("    todo.push(Coord{sr, sc});", f"    return {guess};")
    result = grade(files, example(name))
    assert lost(result) == {"stack", "uses_stack"} and not check_of(result, "stack").near_miss


def test_a_broken_rule_names_its_line(grade, example):
    name, files = in_order(
        "    todo = Stack()", "    if x < 0:\n        solveMaze(maze, 0, 0)\n    todo = Stack()"
    )
    (finding,) = check_of(grade(files, example(name)), "method").findings
    assert (finding.label, finding.place.line) == ("rule-bans-recursion", 6)


def test_a_comment_or_an_unused_import_satisfies_no_rule(grade, example):
    changes = (
        "Stack()",
        "[]  # Stack()",
        ".push(",
        ".append(",
        ".peek()",
        "[-1]",
        "not todo.isEmpty()",
        "todo",
    )
    name, files = in_order(*changes)
    result = grade(files, example(name))
    assert (lost(result), labels(result, "method")) == ({"method"}, ["rule-needs-name"])


def test_each_file_answers_for_its_own_rule(grade, example):
    name, files = yes_no("stack", "queue", "top()", "front()")
    assert lost(grade(files, example(name))) == {"uses_stack"}


@pytest.mark.parametrize(
    "use", ["import heapq as h\nh.heapify([])", "from heapq import heapify\nheapify([])"]
)
def test_a_banned_module_is_found_under_any_name_and_in_a_helper(grade, described, use):
    name, files = shortest("    rows, cols =", "    helper()\n    rows, cols =")
    imports, call = use.split("\n")
    files["puzzle.py"] += f"{imports}\ndef helper():\n    {call}\n"
    settings = (ROOT / "examples" / name / "grader.toml").read_text().replace("solution =", "# ")
    grader = described(settings + '[checks.own]\npoints = 5\nof = "route"\navoids = "heapq"')
    assert check_of(grade(files, grader), "own").findings[0].place.code == call


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        (
            "python-exact-order",
            ["It must also return true", "stops once it steps on the goal"],
            ["Or:", "return it"],
        ),
        ("python-course-class", ["Complete the starter", "A right answer"], ["def run_bfs"]),
        ("cpp-yes-no", ["has 10 rows and 10 columns.", "walls all round."], ["A right answer"]),
    ],
)
def test_a_task_sheet_says_what_is_marked(example, name, said, unsaid):
    grader = example(name)
    lab = grader.plugins.labs["search"]
    words, cases = grader.plugins.catalogue("en"), grader.public_suite(lab).cases
    sheet = task_sheet(lab, grader.assignment, name.partition("-")[0], words, cases).decode()
    assert [each for each in said + unsaid if each in sheet] == said
    assert sheet.count("For example") == 1
