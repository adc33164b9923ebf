"""The readers of output, which need no compiler."""

from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.console import drawings, routes, walks
from grader.console.notation import plain
from grader.console.paths import without_repeats
from grader.console.pictures import last_picture
from grader.core.text import as_text
from grader.labs.eight_way import dialogue as eight_way
from grader.labs.wall_follower.cases import case_for
from grader.labs.wall_follower.dialogue import script
from grader.maze.dice import Dice
from grader.maze.generators import ALGORITHMS, tree_maze
from grader.maze.grid import Grid

SAMPLES, MENU = script().samples, eight_way.script()
few = settings(max_examples=settings().max_examples // 8)
cases = st.builds(
    lambda algorithm, width, height, seed: case_for(
        "maze", tree_maze(algorithm, width, height, Dice(seed, "test"))
    ),
    st.sampled_from(sorted(ALGORITHMS)),
    st.integers(3, 12),
    st.integers(3, 12),
    st.integers(0, 999),
)
WORDINGS = [
    "Current position: ({r},{c})\n",
    "({r}, {c}) -> ",
    "当前位置：（{r}，{c}）\n",
    "[{r}][{c}]\n",
    "{r},{c} ",
    "{r} {c}\n",
    "step {i}: row {r}, column {c}\n",
    "x={c} y={r}\n",
    "第{i}步 第{r}行第{c}列\n",
    "{i}. ({r},{c}) heading 3\n",
    "\x1b[32m<{r:3},{c:3}>\x1b[0m\n",
    "{i}\t{r}\t{c}\n",
    "position {p}\n",
    "{p} ",
    "{r}-{c} step {i}\n",
]
DRAWINGS = [
    ("#", ".", "*", " "),
    ("#", ".", "o", ""),
    ("#", " ", "*", ""),
    ("#", " ", "+", " "),
    ("■", "□", "☆", ""),
    ("█", " ", "·", ""),
    ("1", "0", "2", " "),
    ("##", "  ", "()", ""),
    ("■", "  ", "★", ""),
    ("#", " ", ".", ""),
]


def listed(path, case, wording, origin=0):
    cells = (divmod(at, case.grid.width) for at in path)
    return "".join(
        wording.format(i=i, r=r + origin, c=c + origin, p=r * case.grid.width + c)
        for i, (r, c) in enumerate(cells)
    )


def drawn(path, case, wall, open_, mark, gap):
    symbols = [
        mark if at in path else wall if cell == "#" else open_ for at, cell in enumerate(case.grid.cells)
    ]
    width = case.grid.width
    return "".join(gap.join(symbols[at : at + width]) + "\n" for at in range(0, len(symbols), width))


def read(printer, case, encoding="utf-8"):
    def text(case):
        return plain(as_text(printer(case).encode(encoding)))

    return walks.learn_style([(text(sample), sample) for sample in SAMPLES]).read(text(case), case)


def test_the_samples_agree_with_the_reference():
    for sample in SAMPLES:
        key = case_for("sample", sample.grid).key
        assert sample.key == {"walk": key["walk"], "route": key["route"]}


def test_the_left_hands_samples_are_mirror_images():
    for left, right in zip(script("left").samples, SAMPLES, strict=True):
        width = right.grid.width
        assert left.grid.rows() == [row[::-1] for row in right.grid.rows()]
        for path in ("walk", "route"):
            assert left.key[path] == [at + width - 1 - 2 * (at % width) for at in right.key[path]]


@pytest.mark.parametrize("wording", WORDINGS)
@few
@given(cases, st.sampled_from([0, 1]), st.sampled_from([1, -1]), st.sampled_from(["utf-8", "gbk"]))
def test_a_walk_and_a_route_are_read_in_any_wording(wording, case, origin, direction, encoding):
    def printer(case):
        walk, route = (
            listed(path, case, wording, origin) for path in (case.key["walk"], case.key["route"][::direction])
        )
        return f"Maze File: {walk}\nThe direct route:\n{route}\nMaze solved\n"

    first, last = read(printer, case, encoding)
    assert (without_repeats(first), last) == (without_repeats(case.key["walk"]), case.key["route"])


@few
@given(cases)
def test_positions_that_are_only_mentioned_are_no_part_of_the_route(case):
    def printer(case):
        route, grid = case.key["route"], case.grid
        ends = listed([route[0], route[-1]], case, "door ({r},{c})\n")
        return f"size ({grid.width},{grid.height})\n{ends}{listed(route, case, WORDINGS[0])}{ends}"

    assert read(printer, case) == (case.key["route"],) * 2


@pytest.mark.parametrize("symbols", DRAWINGS)
@few
@given(cases)
def test_marks_on_the_last_grid_are_read(symbols, case):
    def printer(case):
        return "Maze File: " + "\n".join(
            drawn(path, case, *symbols) for path in ([], case.key["walk"], case.key["route"])
        )

    assert read(printer, case)[1] == case.key["route"]


@few
@given(cases, st.data())
def test_a_route_with_a_cell_missing_is_never_read_as_right(case, data):
    route = case.key["route"]
    gone = data.draw(st.sampled_from(route[1:-1]))
    for show in (lambda *args: listed(*args, WORDINGS[0]), lambda *args: drawn(*args, *DRAWINGS[0])):
        last = read(
            lambda c, show=show: show([at for at in c.key["route"] if c is not case or at != gone], c), case
        )[1]
        assert last != route


@pytest.mark.parametrize("wording", ["({r},{c})", "{r},{c}", "row {r} col {c}", "{p}"])
@few
@given(cases, st.sampled_from([1, -1]))
def test_a_walk_and_a_route_are_read_side_by_side(wording, case, order):
    def printer(case):
        columns = [listed(case.key[path], case, wording + "\n").splitlines() for path in ("walk", "route")]
        lines = zip_longest(*columns[::order], fillvalue="")
        return "walk | route\n" + "".join(f"{left:16}| {right}\n" for left, right in lines)

    walk, route = read(printer, case)
    assert route == case.key["route"]
    assert walk in (case.key["walk"], route) or without_repeats(walk) == without_repeats(case.key["walk"])


@pytest.mark.parametrize("route_wording", ["{p} ", "{p} -> ", "position {p}\n", "{i}: {p}\n"])
@few
@given(cases, st.sampled_from([WORDINGS[0], WORDINGS[1], WORDINGS[7]]))
def test_a_route_of_plain_positions_is_read_after_coordinates(route_wording, case, wording):
    def printer(case):
        walk, route = listed(case.key["walk"], case, wording), listed(case.key["route"], case, route_wording)
        return f"{walk}\ntotal steps:{case.size}\nRoute:\n{route}\ndirectory steps:{len(case.key['route'])}\n"

    assert read(printer, case).route == case.key["route"]


@few
@given(cases)
def test_a_route_that_is_printed_before_the_walk_is_read(case):
    def printer(case):
        return "\n".join(listed(case.key[path], case, WORDINGS[0]) for path in ("route", "walk"))

    assert read(printer, case).route == case.key["route"]


def ends_and_cells(case):
    cells = [divmod(at, case.grid.width) for at in case.key["route"]]
    return cells[0], cells[-1], cells


@pytest.mark.parametrize("wording", [wording for wording in WORDINGS if "{p}" not in wording])
@few
@given(cases, st.sampled_from([0, 1]), st.sampled_from([1, -1]))
def test_a_searchs_route_is_found_in_one_text(wording, case, base, direction):
    start, goal, cells = ends_and_cells(case)
    route = case.key["route"]
    ends = listed([route[0], route[-1]], case, wording, base)
    text = f"{drawn([], case, *'102', ' ')}ends:\n{ends}\n{listed(route[::direction], case, wording, base)}"
    assert routes.routes_in(text, case.grid, start, goal, base)[0] == cells


@few
@given(cases, st.data())
def test_a_searchs_wrong_route_is_given_as_it_was_printed(case, data):
    start, goal, cells = ends_and_cells(case)
    cells.remove(data.draw(st.sampled_from(cells[1:-1])))
    assert routes.routes_in(str(cells), case.grid, start, goal) == [cells]
    for gap in (" ", ", "):
        dead = drawn([], case, *"102", gap) + "No path could be found!"
        assert routes.routes_in(dead, case.grid, start, goal) == []


ROWS = {
    "packed": "".join,
    "spaced": " ".join,
    "framed": lambda row: f"|{''.join(row)}|",
    "python": str,
    "padded": lambda row: "".join(f"{token:>3}" for token in row),
    "padded-left": lambda row: "".join(f"{token:<4}" for token in row),
    "tabs": "\t".join,
}


@pytest.mark.parametrize("layout", ROWS)
@few
@given(cases, st.sampled_from([".", " "]))
def test_the_last_picture_is_read_as_tokens(layout, case, blank):
    grid, route = case.grid, case.key["route"]
    numbered = layout not in ("packed", "framed")
    marks = {at: str(number) if numbered else "*" for number, at in enumerate(route, 1)}

    def rows(marks):
        tokens = [marks.get(at, "+" if cell == "#" else blank) for at, cell in enumerate(grid.cells)]
        return [tokens[at : at + grid.width] for at in range(0, len(tokens), grid.width)]

    before, after = ("\n".join(map(ROWS[layout], rows(each))) for each in ({}, marks))
    text = f"Maze:\n{before}\n\nSolved:\n{after}\n{len(route)} steps\n"
    assert last_picture(text, grid, "+", blank + "*") == rows(marks)


def test_words_and_a_maze_with_a_wall_missing_are_no_picture():
    assert last_picture("No path could be found!\n", Grid(3, 1, "..."), "#", ".*SF") is None
    assert last_picture("S*\n*F\n", Grid(2, 2, ".#.."), "#", ".*SF") is None


noise = st.lists(
    st.sampled_from([*"0123456789(),[] \n#.*■□☆▲-x=行列'", "99999999", "\x1b["]), max_size=120
).map("".join)


@given(noise, cases)
def test_no_output_breaks_a_reader(text, case):
    text = plain(text)
    style = walks.learn_style([(text, sample) for sample in SAMPLES]) or walks.WalkStyle()
    assert all(isinstance(at, int) for path in style.read(text, case) for at in path)
    puzzle = routes.Puzzle.across(Grid(2, 2, "...."), 8)
    if listing := routes.learn_style([(text, puzzle)], text):
        assert all(listing.routes(text, puzzle))
    assert all(routes.routes_in(text, puzzle.grid, puzzle.start, puzzle.goal))
    assert len(drawings.drawn_route(text, puzzle, MENU.symbols)) <= 4
    assert set((drawings.generated(text, 2, 2, MENU) or puzzle.grid).cells) <= set("#.")
    assert [len(row) for row in last_picture(text, puzzle.grid) or ["..", ".."]] == [2, 2]
