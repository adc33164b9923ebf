"""The reference, the generators and the cases are what they claim to be."""

import hashlib

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from grader.api.program import Call
from grader.core.errors import InputError
from grader.labs.wall_follower import cases, paths, shapes
from grader.maze.dice import Dice
from grader.maze.generators import ALGORITHMS, tree_maze
from grader.maze.grid import Grid

mazes = st.builds(
    tree_maze,
    st.sampled_from(list(ALGORITHMS)),
    st.integers(3, 24),
    st.integers(3, 24),
    st.integers().map(Dice),
)


@pytest.fixture(scope="module")
def suite(grader, plugins):
    return {case.id: case for case in grader.suite(plugins.labs["wall-follower"]).cases}


def graph_of(grid):
    graph = networkx.grid_2d_graph(grid.height, grid.width)
    return graph.subgraph(cell for cell in graph if grid.is_open(*cell))


def assert_is_walled_tree(grid):
    graph = graph_of(grid)
    on_border = [cell for cell in graph if cell[0] in (0, grid.height - 1) or cell[1] in (0, grid.width - 1)]
    assert networkx.is_tree(graph)
    assert sorted(row for row, _ in on_border) == [0, grid.height - 1]


@pytest.mark.parametrize(
    ("name", "walk", "route"), [("maze1", 206, 39), ("maze2", 260, 42), ("maze3", 392, 175)]
)
def test_the_published_figures(suite, name, walk, route):
    assert (len(suite[name].key["walk"]), len(suite[name].key["route"])) == (walk, route)


@pytest.mark.parametrize(("name", "kind"), [("maze1", "walk"), ("maze2", "route"), ("maze3", "route")])
def test_the_published_positions(suite, name, kind):
    case = suite[name]
    positions = ["{},{}".format(*divmod(position, case.grid.width)) for position in case.key[kind]]
    assert positions == (ROOT / "mazes" / f"{name}.{kind}.txt").read_text().split()


@given(mazes)
def test_generated_mazes_are_trees_and_the_route_is_their_only_path(grid):
    assert_is_walled_tree(grid)
    route = [divmod(position, grid.width) for position in cases.case_for("any", grid).key["route"]]
    assert route == networkx.shortest_path(graph_of(grid), route[0], route[-1])


def test_every_case_is_a_walled_tree(suite):
    for case in suite.values():
        if case.group != "reserve" and not case.group.startswith("maze"):
            assert_is_walled_tree(case.grid)


def test_the_tiny_mazes_are_all_that_there_are():
    found = set()
    for bits in range(1 << 12):  # the middle three columns of a maze 5 wide and 4 high
        inner = f"{bits:012b}".replace("0", "#").replace("1", ".")
        grid = Grid.from_rows([f"#{inner[at : at + 3]}#" for at in range(0, 12, 3)])
        rows = grid.rows()
        if rows[0].count(".") == rows[-1].count(".") == 1 and networkx.is_tree(graph_of(grid)):
            found.add(grid)
    assert found == {grid for grid in shapes.tiny_mazes() if (grid.width, grid.height) == (5, 4)}


def test_the_cases_reach_beyond_the_starter(suite):
    assert suite["long-walk"].size > len(suite["long-walk"].grid.cells)
    assert any(
        len(case.grid.cells) >= 20_000 and case.size > 10_000
        for case in suite.values()
        if case.group == "ladder"
    )
    assert max(suite["large-3"].key["walk"]) > 0xFFFF
    assert len(suite["large-2"].key["route"]) > 400
    assert not paths.is_ordinary(suite["ladder-tall-3"]) and suite["ladder-tall-3"].size < 400
    assert paths.is_ordinary(suite["maze1"]) and not paths.is_ordinary(suite["maze2"])


def test_a_seed_gives_the_same_mazes_everywhere():
    def fingerprint(seed):
        return hashlib.sha256(
            "".join(case.grid.cells for case in cases.seeded_cases(seed)).encode()
        ).hexdigest()[:16]

    assert fingerprint(0) == "6f80f024a2bac941"
    assert len({fingerprint(seed) for seed in (0, 1, -1, 2**70)}) == 4


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("### #.# #.#", "no entrance"),
        ("#.# #.# ###", "round for ever"),
        ("#.## ..## #.##", "reaches the edge"),
        ("#.### #...# #.#.#", "several open cells"),
    ],
)
def test_a_maze_on_which_right_answers_could_differ_is_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        cases.case_for("own", Grid.from_rows(rows.split()))


def test_where_there_are_loops_any_simple_route_is_right():
    case = cases.case_for("own", Grid.from_rows(["##.##", "#...#", "#.#.#", "#...#", "##.##"]))
    call = Call("remove_backtracking", (), case)
    assert paths.is_route(call, [2, 7, 6, 11, 16, 17, 22])
    assert paths.is_route(call, [2, 7, 8, 13, 18, 17, 22])
    assert not paths.is_route(call, [2, 7, 12, 17, 22])
    assert not paths.is_route(call, [2, 7, 8, 7, 6, 11, 16, 17, 22])


junk = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=4)
)


@given(mazes, junk, st.data())
def test_no_changed_or_meaningless_answer_passes(grid, value, data):
    case = cases.case_for("any", grid)
    call = Call("any", (), case)
    for verify, right in (
        (paths.is_walk, paths.without_repeats(case.key["walk"])),
        (paths.is_route, case.key["route"]),
    ):
        at = data.draw(st.integers(0, len(right) - 1))
        assert verify(call, right)
        assert not verify(call, right[:at] + right[at + 1 :])
        assert not verify(call, [*right[:at], right[at] + 1, *right[at + 1 :]])
        assert value == right or not verify(call, value)
