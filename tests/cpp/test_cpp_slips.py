"""A compile error that one small edit mends is a near miss, shown on its line."""

import pytest
from cpp_examples import LEFT, MAZE, STEP, maze
from support import ROOT, check_of, lost

from grader.languages.cpp import building

# What is replaced by what, the check that pays, and the kind of thing to look at.
SLIPS = {
    "last-brace": (STEP + "\n}", STEP + "\n", "move_forward", "slip-in-braces"),
    "cast": (LEFT, "heading = (heading + 3) % 4;", "turn_left", "slip-in-types"),
    "bracket": (LEFT, "heading = Direction((heading + 3 % 4);", "turn_left", "slip-in-brackets"),
    "colon": ("case UP: ahead", "case UP ahead", "wheres_ahead", "slip-in-punctuation"),
    "wide-semicolon": ("return true;", "return true；", "load_maze", "slip-in-punctuation"),
    "name-in-a-helper": ("posi[kept++]", "posi[kpet++]", "duplicates", "slip-in-spelling"),
    "name-of-a-definition": (
        "TurnLeft(Direction& h",
        "TurnLfet(Direction& h",
        "turn_left",
        "slip-in-spelling",
    ),
    "opening-brace": (
        "while (!AtExit(pos))\n    {",
        "while (!AtExit(pos))\n",
        "duplicates",
        "slip-in-braces",
    ),
}


def changed_line(old):
    return MAZE.count("\n", 0, MAZE.index(old)) + 1 + old.endswith("\n}")


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_a_near_miss_of_one_check(grade, name):
    old, new, payer, label = SLIPS[name]
    result = grade(maze(old, new))
    assert lost(result) == {payer} and check_of(result, payer).near_miss
    slip = check_of(result, payer).findings[-1]
    assert (slip.label, slip.place.line) == (label, changed_line(old))
    assert not result.doubts


def test_an_error_outside_every_function_costs_the_cheapest_check(grade):
    result = grade(maze("int *posi;", "itn *posi;"))
    assert lost(result) == {"turn_right"}
    slip = check_of(result, "turn_right").findings[-1]
    assert (slip.edit.function, slip.edit.text) == ("", "int *posi;\n")


def test_a_slip_in_the_head_of_a_menu_programs_method_is_found(grade):
    files = {
        path.name: path.read_bytes()
        for path in (ROOT / "tests/data/solutions/eight-cpp-classes-files").iterdir()
    }
    files["Menu.cpp"] = files["Menu.cpp"].replace(b"void Menu::run", b"vpid Menu::run")
    assert [check.id for check in grade(files).checks if check.near_miss] == ["shortest_path"]


@pytest.mark.parametrize("body", ["TurnRight(heading);", "I have no idea"])
def test_there_is_no_search_in_code_that_compiles_or_is_junk(grade, monkeypatch, body):
    builders = set()
    build = building.Builder.build
    monkeypatch.setattr(
        building.Builder, "build", lambda self, *rest: builders.add(self) or build(self, *rest)
    )
    result = grade(maze(LEFT, body))
    assert lost(result) == {"turn_left"} and not check_of(result, "turn_left").near_miss
    assert len(builders) == 1
