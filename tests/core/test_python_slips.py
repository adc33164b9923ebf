"""The search finds each kind of slip on its line, and nothing in code that is not nearly right."""

import pytest
from support import RIGHT, SUBMISSIONS, check_of, edited, lost, with_body

from grader.languages.python.slips import search

EIGHT = (SUBMISSIONS / "eight-way-right-plain" / "maze.py").read_text("utf-8")
TURN = "            heading = turn_left(heading)"
LAST = "    walk.append(pos)\n    return walk"


def slips(result):
    return [(check.id, each) for check in result.checks for each in check.findings if each.edit]


def only_slip(result):
    ((check, finding),) = slips(result)
    assert lost(result) == {check} and check_of(result, check).near_miss
    return check, finding


@pytest.mark.parametrize(
    ("old", "new", "check", "label", "code"),
    [
        ("pos // width !=", "pos / width !=", "path", "operator", "while pos / width"),
        ("route[-2]", "route[-3]", "duplicates", "constant", "if len(route) >= 2"),
        ("heading = DOWN", "heading = UP", "path", "name", "heading = UP"),
        ("return (heading + 3) % 4", "return turn_right(heading + 1)", "turn_left", "constant", "return"),
        ("int(words[0]), int(words[1])", "int(words[1]), int(words[0])", "load_maze", "order", "return"),
        (
            "def walk_maze(cells, width, height)",
            "def walk_maze(cells, height, width)",
            "path",
            "order",
            "def",
        ),
        (TURN, "            turn_left(heading)", "path", "result", "turn_left(heading)"),
        ("    return route", "    print(route)", "duplicates", "result", "print(route)"),
        (LAST, "    return walk", "path", "missing-statement", "return walk"),
        ("    route = []", "    route = []\n    walk.pop()", "duplicates", "surplus-statement", "walk.pop()"),
        ("    return route", "        return route", "duplicates", "indentation", "return route"),
        ("    return route", "return route", "duplicates", "indentation", "return route"),
        ("    heading = DOWN", "     heading = DOWN", "path", "indentation", "heading = DOWN"),
        ("route.pop()", "route.popp()", "duplicates", "spelling", "route.popp()"),
        ("    route = []", "    rout = []", "duplicates", "spelling", "rout = []"),
        ("for pos in walk:", "fro pos in walk:", "duplicates", "spelling", "fro pos"),
        ("for pos in walk:", "for pos in walk", "duplicates", "punctuation", "for pos"),
        ("len(route) >= 2", "len(route >= 2", "duplicates", "punctuation", "if len(route >= 2"),
        ("route.pop()", "route.pop（）", "duplicates", "punctuation", "route.pop（）"),
        ('cells[pos] == "#"', 'cells[pos] = "#"', "path", "punctuation", "while cells"),
        ('cells[pos] == "#":', 'cells[pos] == "#:', "path", "punctuation", "while cells"),
        ("def walk_maze", "def solve_maze", "path", "function-name", "def solve_maze"),
    ],
)
def test_a_slip_is_found_on_its_line(grade, old, new, check, label, code):
    found, finding = only_slip(grade(edited(RIGHT, old, new)))
    assert (found, finding.label) == (check, "slip-" + label)
    assert finding.place.code.startswith(code)


@pytest.mark.parametrize(
    ("old", "new", "label", "code"),
    [
        ("from collections import deque\n", "", "slip-import", "deque("),
        ("[nc] == 0", "[nc] == '0'", "slip-constant", "== '0'"),
        ("len(grid), len(grid[0])", "len(grid), len(grid)", "slip-name", "len(grid), len(grid)"),
        ("len(grid), len(grid[0])", "len(grid[0]), len(grid[0])", "slip-name", "len(grid[0]), len"),
    ],
)
def test_a_searchs_usual_slips_are_found(grade, old, new, label, code):
    _, finding = only_slip(grade(EIGHT.replace(old, new, 1)))
    assert finding.label == label and code in finding.place.code


def test_a_slip_in_another_modules_table_is_found(grade):
    table = "STEPS = [\n    (1, 0), (0, -1),\n    (1, 0), (0, 1),\n]\n"
    body = "return pos + STEPS[heading][0] * width + STEPS[heading][1]"
    files = {
        "steps.py": table,
        "maze.py": "from steps import *\n"
        + edited(RIGHT, "return pos + [width, -1, -width, 1][heading]", body),
    }
    ((_, finding),) = slips(grade(files))
    assert (finding.place.file, finding.place.line, finding.edit.function) == ("steps.py", 3, "")


def test_a_helper_that_two_searches_share_costs_once(grade):
    check, finding = only_slip(grade(edited(EIGHT, "0 <= nc < cols", "0 < nc < cols")))
    assert (check, finding.edit.function) == ("shortest_path", "around")


def test_a_second_slip_is_shown_on_the_students_own_line(grade):
    source = edited(RIGHT, LAST, "    return walk", "route[-2]", "route[-3]")
    _, (_, finding) = slips(grade(source))
    assert source.splitlines()[finding.place.line - 1].strip() == finding.place.code
    assert "route[-3]" in finding.place.code


def test_a_slip_is_sought_with_the_stand_ins_in_place(grade):
    source = edited(with_body("turn_left", "raise NotImplementedError"), LAST, "    return walk")
    source = edited(source, "    return (heading + 3) % 4\n", "")
    assert [check for check, _ in slips(grade(source))] == ["path"]


def test_edits_that_spoil_globals_or_kill_the_child_do_not_spoil_the_search(grade):
    # Tried first: `pop(0)` for `pop(1)` ruins the table, and `>=` for `>` reads address 0.
    body = "TABLE.append(TABLE.pop(1))\nif TABLE[0] > 7: ctypes.string_at(0)\nif TABLE[0] != 7: return []"
    source = "import ctypes\nTABLE = [7, 1]\n" + with_body(
        "walk_maze", body, edited(RIGHT, LAST, "    return walk")
    )
    assert only_slip(grade(source))[0] == "path"


@pytest.mark.parametrize(
    "junk",
    [
        "return size(grid)",
        "return path(grid)",
        "route = []\nreturn list(grid)",
        "return {1: [(0, 0)]}.get(len(grid))",
        "pass",
    ],
)
def test_no_edit_makes_junk_a_near_miss(grade, junk):
    start, end = EIGHT.index("def find_path"), EIGHT.index("def shortest_path")
    source = EIGHT[:start] + with_body("find_path", junk, "def find_path(grid):\n") + EIGHT[end:]
    result = grade(source)
    assert "find_path" in lost(result) and not slips(result)


def test_a_helper_of_another_function_does_not_count_as_a_missing_one(grade):
    start, end = EIGHT.index("def find_path"), EIGHT.index("def shortest_path")
    source = (
        EIGHT[:start]
        + "def shortest_path(grid): return bfs(grid)\n"
        + EIGHT[end:].replace("shortest_path", "bfs")
    )
    assert not slips(grade(source))


def test_the_search_stops_at_its_budget_of_steps(grade, monkeypatch):
    monkeypatch.setattr(search, "MOST_STEPS", 200)
    assert not slips(grade(edited(RIGHT, LAST, "    return walk")))
