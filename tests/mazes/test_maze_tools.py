"""Generated mazes are what they claim, by networkx; and the three commands as a user runs them."""

import io
import random
import sys
from itertools import pairwise, product
from xml.etree import ElementTree

import networkx
import pytest
from grader.reference.eight_way import maze as reference
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from grader.cli.main import main
from grader.labs.eight_way.grids import as_lists, from_lists
from grader.labs.eight_way.tools import EightWayTools
from grader.labs.search.routes import Maze, first_flaw
from grader.labs.wall_follower.tools import WallFollowerTools
from grader.maze.dice import Dice
from grader.maze.flood import is_live

SIDEWAYS, ANY_WAY = ((0, 1), (1, 0)), ((0, 1), (1, 0), (1, 1), (1, -1))
dice = st.builds(Dice, st.integers(0, 10_000))
sides = st.integers(1, 14)


def graph_of(grid, steps):
    graph = networkx.Graph()
    graph.add_nodes_from(at for at in product(range(grid.height), range(grid.width)) if grid.is_open(*at))
    pairs = [((r, c), (r + down, c + right)) for r, c in graph for down, right in steps]
    graph.add_edges_from(pair for pair in pairs if pair[1] in graph)
    return graph


def fewest_cells(grid):
    graph, ends = graph_of(grid, ANY_WAY), ((0, 0), (grid.height - 1, grid.width - 1))
    if all(end in graph for end in ends) and networkx.has_path(graph, *ends):
        return networkx.shortest_path_length(graph, *ends) + 1
    return 0


def by_chance(rows, columns, dice):
    return from_lists((dice.rolls(rows * columns, 3) == 0).reshape(rows, columns).tolist())


@given(st.builds(by_chance, sides, sides, dice))
def test_the_reference_and_the_flood_agree_with_networkx(grid):
    shortest, any_route = (
        search(as_lists(grid)) for search in (reference.shortest_path, reference.find_path)
    )
    assert len(shortest or ()) == fewest_cells(grid)
    assert is_live(grid) == bool(shortest) == bool(any_route)
    for route in filter(None, (shortest, any_route)):
        assert networkx.is_simple_path(graph_of(grid, ANY_WAY), route) and not first_flaw(
            Maze.cornered(grid), route
        )


@pytest.mark.parametrize("seed", [0, 1])
def test_every_answer_key_agrees_with_networkx(plugins, seed):
    lab = plugins.labs["eight-way"]
    cases = [*lab.seeded_cases(seed), *([] if seed else lab.fixed_cases())]
    mazes = [case for case in cases if case.group != "generate"]
    assert [len(case.key["shortest"] or ()) for case in mazes] == [fewest_cells(case.grid) for case in mazes]


@given(st.sampled_from(EightWayTools.algorithms), sides, sides, dice, st.booleans())
def test_eight_way_mazes_are_live_or_dead_as_asked(algorithm, width, height, dice, dead):
    grid = EightWayTools().generate(algorithm, width, height, dice, dead)
    assert (grid.width, grid.height, len(grid.cells)) == (width, height, width * height)
    assert bool(fewest_cells(grid)) != dead


@given(sides, sides, st.integers(0, 999))
def test_the_references_generator_guarantees_a_route(rows, columns, seed):
    random.seed(seed)
    grid = from_lists(reference.generate_maze(rows, columns))
    assert (grid.height, grid.width) == (rows, columns) and fewest_cells(grid)


@given(st.sampled_from(WallFollowerTools.algorithms), sides, sides, dice, st.booleans())
def test_wall_follower_mazes_are_trees_that_are_live_or_dead_as_asked(algorithm, width, height, dice, dead):
    tools = WallFollowerTools()
    grid = tools.generate(algorithm, width + 2, height + 2, dice, dead)
    graph, route = graph_of(grid, SIDEWAYS), tools.solve(grid, "right-hand").route
    entrance, exit_ = (at for at in graph if at[0] in (0, height + 1) or at[1] in (0, width + 1))
    assert networkx.is_forest(graph) and networkx.has_path(graph, entrance, exit_) != dead
    assert list(route) == ([] if dead else networkx.shortest_path(graph, entrance, exit_))


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main([*map(str, arguments)]) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


def positions(name):
    return [f"Current position: ({line})" for line in (ROOT / "mazes" / name).read_text().split()]


def test_plain_is_the_labs_console_output(command):
    route = command("solve", ROOT / "mazes/maze2.txt", "--plain").splitlines()
    assert route == [*positions("maze2.route.txt"), "total steps:260", "directory steps:42", "Maze solved"]
    walk = command("solve", ROOT / "mazes/maze1.txt", "--plain", "--walk").splitlines()
    assert walk == [*positions("maze1.walk.txt"), "total steps:206", "Maze solved"]


def test_solve_draws_and_saves_the_route_of_either_search(command, tmp_path):
    (tmp_path / "maze.txt").write_text("000\n000\n")
    drawn = command("solve", "maze.txt", "--route", "route.txt", "--svg", "maze.svg")
    assert "Lab eight-way" in drawn and "route: 3" in drawn and "\\" in drawn
    assert (tmp_path / "route.txt").read_text() == "(1,1)\n(1,2)\n(2,3)\n"
    parts = {part.get("class"): part.get("d") for part in ElementTree.parse(tmp_path / "maze.svg").getroot()}
    assert parts["expected"] == "M0.5 0.5h0l1 0l1 1"
    assert "(2,3) (1,3) (1,2) (1,1)" in command("solve", "maze.txt", "--search", "backtracking", "--plain")


@pytest.mark.parametrize("lab", ["wall-follower", "eight-way"])
def test_generated_files_are_seeded_and_read_back(command, tmp_path, lab):
    make = ("generate", "--lab", lab, "--size", "9x12", "--seed", 5)
    command(*make, "--count", 3, "--out", "live")
    texts = [path.read_text() for path in sorted((tmp_path / "live").iterdir())]
    assert texts[0] == command(*make) and texts[0].startswith("9 12\n")
    assert all(one != other for one, other in pairwise(texts))
    assert "route: " in command("solve", "live/maze-3.txt")
    command(*make, "--dead", "--out", "dead.txt")
    shown = command("solve", "dead.txt")
    assert "This maze is dead" in shown and not set(shown.partition("Lab")[0]) & set("<>^v\\/o")
    assert "无解" in command("solve", "dead.txt", "--plain", "--lang", "zh")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("generate --size 2", "at least 3"),
        ("generate --size 9999", "at most"),
        ("generate --size big", "such as 25x15"),
        ("generate --count 2", "--out"),
        ("generate --algorithm scatter", "has only backtracker"),
        ("generate --out maze.txt", "already exists"),
        ("solve maze.txt --route maze.txt", "different files"),
        ("solve maze.txt --walk", "has no walk"),
        ("solve maze.txt --lab wall-follower", "line 1"),
    ],
)
def test_bad_usage_is_refused_and_nothing_is_lost(command, tmp_path, arguments, cause):
    (tmp_path / "maze.txt").write_text("00\n00\n")
    assert cause in command(*arguments.split(), status=2)
    assert (tmp_path / "maze.txt").read_text() == "00\n00\n"


def test_without_the_reference_solve_says_why(command, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "grader.reference.eight_way.maze", None)
    (tmp_path / "maze.txt").write_text("00\n00\n")
    assert "student's kit" in command("solve", "maze.txt", status=2)


def test_the_menu_asks_again_and_takes_the_first_digits(command, tmp_path):
    shown = command("menu", "--route", "route.txt", typed="7\nx\n1\n0\n50\n2\n2\n0 2\n01\n1 0 1 1\n\n3\n2\n")
    assert shown.count("from 1 to 3") == shown.count("from 1 to 49") == 2 and shown.count("Only 0 and 1") == 1
    assert "(2,2) (1,1)" in shown and "▲☆■▲" in shown and shown.count("Press Enter") == 1
    assert (tmp_path / "route.txt").read_text() == "(1,1)\n(2,2)\n"


def test_the_menu_generates_live_mazes_and_shows_dead_ones_alone(command):
    assert "(5,7)" in command("menu", typed="2 5 7\n\n3\n")
    dead = command("menu", "--lang", "zh", typed="1\n1 2\n01\n")
    assert "此迷宫无解" in dead and "☆" not in dead


@pytest.mark.parametrize("typed", ["", "1", "1 3", "1 3 3 010", "2 3 3"])
def test_the_menu_ends_cleanly_wherever_the_input_does(command, typed):
    assert command("menu", typed=typed).endswith("\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "x.txt"], "x.txt: its walls are neither '#' nor 1"),
        (["solve", "x.txt", "--lang", "zh"], "x.txt：墙既不是"),
        (
            [str(ROOT / "submissions/right-plain"), "--maze", "x.txt", "--lang", "zh"],
            "x.txt 第 1 行：后面没有 '#'",
        ),
    ],
)
def test_other_walls_are_refused_for_that_in_the_users_language(
    tmp_path, monkeypatch, capsys, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.txt").write_text("3 11\n" + "XXXXX XXXXX\n" * 3)
    assert main(arguments) == 2 and cause in capsys.readouterr().err
