"""The readers of source and output, which need no compiler."""

import pytest
from cpp_examples import MAZE, STARTER, STEPS
from hypothesis import given
from hypothesis import strategies as st

from grader.console.printed import plain
from grader.core.text import as_text
from grader.labs.eight_way.cpp import reading as eight_way
from grader.labs.wall_follower.cases import case_for
from grader.labs.wall_follower.cpp import reading
from grader.labs.wall_follower.cpp.interface import Interface, choose_files
from grader.labs.wall_follower.cpp.samples import SAMPLES
from grader.labs.wall_follower.paths import without_repeats
from grader.languages.cpp import mending, sanitizer
from grader.languages.cpp.language import Cpp
from grader.languages.cpp.source import read_sources
from grader.maze.dice import Dice
from grader.maze.generators import ALGORITHMS, tree_maze
from grader.maze.grid import Grid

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

    return reading.learn([(text(sample), sample) for sample in SAMPLES]).read(text(case), case)


def test_the_samples_agree_with_the_reference():
    for sample in SAMPLES:
        key = case_for("sample", sample.grid).key
        assert sample.key == {"walk": key["walk"], "route": key["route"]}


@pytest.mark.parametrize("wording", WORDINGS)
@given(cases, st.sampled_from([0, 1]), st.sampled_from([1, -1]), st.sampled_from(["utf-8", "gbk"]))
def test_a_walk_and_a_route_are_read_in_any_wording(wording, case, origin, direction, encoding):
    def printer(case):
        walk, route = (
            listed(path, case, wording, origin) for path in (case.key["walk"], case.key["route"][::direction])
        )
        return f"Maze File: {walk}\nThe direct route:\n{route}\nMaze solved\n"

    first, last = read(printer, case, encoding)
    assert (without_repeats(first), last) == (without_repeats(case.key["walk"]), case.key["route"])


@given(cases)
def test_positions_that_are_only_mentioned_are_no_part_of_the_route(case):
    def printer(case):
        route, grid = case.key["route"], case.grid
        ends = listed([route[0], route[-1]], case, "door ({r},{c})\n")
        return f"size ({grid.width},{grid.height})\n{ends}{listed(route, case, WORDINGS[0])}{ends}"

    assert read(printer, case) == (case.key["route"],) * 2


@pytest.mark.parametrize("symbols", DRAWINGS)
@given(cases)
def test_marks_on_the_last_grid_are_read(symbols, case):
    def printer(case):
        return "Maze File: " + "\n".join(
            drawn(path, case, *symbols) for path in ([], case.key["walk"], case.key["route"])
        )

    assert read(printer, case)[1] == case.key["route"]


@given(cases, st.data())
def test_a_route_with_a_cell_missing_is_never_read_as_right(case, data):
    route = case.key["route"]
    gone = data.draw(st.sampled_from(route[1:-1]))
    for show in (lambda *args: listed(*args, WORDINGS[0]), lambda *args: drawn(*args, *DRAWINGS[0])):
        last = read(
            lambda c, show=show: show([at for at in c.key["route"] if c is not case or at != gone], c), case
        )[1]
        assert last != route


noise = st.lists(
    st.sampled_from([*"0123456789(),[] \n#.*■□☆▲-x=行列", "99999999", "\x1b["]), max_size=120
).map("".join)


@given(noise, cases)
def test_no_output_breaks_a_reader(text, case):
    text = plain(text)
    style = reading.learn([(text, sample) for sample in SAMPLES]) or reading.USUAL
    assert all(isinstance(at, int) for path in style.read(text, case) for at in path)
    grid = Grid(2, 2, "....")
    style = eight_way.learn([(text, grid)], text) or eight_way.Style()
    assert all(style.routes(text, grid))
    assert len(eight_way.drawn_route(text, grid)) <= 4
    assert all(eight_way.generated(text, 2, 2) or ())
    assert not sanitizer.read_reports(text)


def sources(files):
    return read_sources({name: text.encode() for name, text in files.items()}, Cpp.suffixes)


@given(
    st.integers(0, len(MAZE)),
    st.integers(0, 40),
    st.sampled_from(["", "{", "}", '"', "'", "/*", "(", "\n#if 0\n", 'R"(']),
)
def test_no_source_breaks_the_reader_or_moves_a_line(at, cut, inserted):
    text = MAZE[:at] + inserted + MAZE[at + cut :]
    (source,) = sources({"Maze.cpp": text})
    if choice := choose_files([source]):
        edits = Interface(choice).plan({}).edits[source]
        assert mending.mend(source, [source], edits).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("files", "chosen", "in_doubt"),
    [
        (STEPS, "Maze5.cpp", False),
        ({"Maze.cpp": STEPS["Maze1.cpp"], "Maze3.cpp": MAZE}, "Maze3.cpp", False),
        ({"Maze.cpp": MAZE, "Maze2.cpp": STEPS["Maze2.cpp"]}, "Maze.cpp", False),
        ({"Maze.cpp": STARTER["Maze.cpp"], "mine/Maze - Copy.cpp": MAZE}, "mine/Maze - Copy.cpp", False),
        ({"Maze.cpp": STEPS["Maze3.cpp"], "MazeOld.cpp": MAZE, "backup/Maze.cpp": MAZE}, "Maze.cpp", False),
        (
            {"Maze.cpp": MAZE, "Maze_final.cpp": MAZE + "int a;", ".vs/Maze.cpp": MAZE},
            "Maze_final.cpp",
            False,
        ),
        ({"step9/Maze.cpp": MAZE, "step10/Maze.cpp": MAZE + "int a;"}, "step10/Maze.cpp", False),
        ({"Maze.cpp": MAZE, "Maze2.cpp": MAZE + "int a;"}, "Maze.cpp", True),
    ],
)
def test_the_last_version_is_chosen(files, chosen, in_doubt):
    choice = choose_files(sources(files))
    assert (choice.chosen.name, choice.in_doubt) == (chosen, in_doubt)
