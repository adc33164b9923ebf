"""A maze file is read as its author meant it, or refused with the line and the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import InputError
from grader.maze.dice import Dice
from grader.maze.files import parse_digits, parse_walled, read_digits, read_walled
from grader.maze.generators import ALGORITHMS, tree_maze
from grader.maze.grid import Grid
from grader.maze.layout import MazeFile

sides = st.integers(3, 12)
walled = st.builds(
    tree_maze, st.sampled_from(list(ALGORITHMS)), sides, sides, st.builds(Dice, st.integers(0, 99))
)
digits = st.tuples(st.integers(1, 12), st.integers(2, 12)).flatmap(
    lambda size: st.builds(
        Grid, *map(st.just, size), st.text(".#", min_size=size[0] * size[1], max_size=size[0] * size[1])
    )
)
layouts = st.fixed_dictionaries(
    {
        "gap": st.sampled_from(["", " ", "\t", ",", ", ", ";", "  ", "，"]),
        "end": st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
        "header": st.sampled_from(["", "{} {}", "{},{}", "{}\t{}", "{} x {}"]),
        "title": st.sampled_from(["", "", "Week three", "# my maze of today"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    }
)


def saved(folder, rows, sizes, gap, end, header, title, encoding):
    lines = [title * bool(header), header.format(*sizes), *(gap.join(row) for row in rows)]
    path = folder / "maze.txt"
    path.write_bytes(end.join(lines).encode(encoding))
    return path


def digit_rows(grid):
    return [row.replace("#", "1").replace(".", "0") for row in grid.rows()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mazes")


@given(walled, layouts)
def test_every_layout_of_walls_gives_the_same_maze(folder, grid, layout):
    assert read_walled(saved(folder, grid.rows(), (grid.width, grid.height), **layout)) == grid


@given(digits, layouts)
def test_every_layout_of_digits_gives_the_same_maze(folder, grid, layout):
    assert read_digits(saved(folder, digit_rows(grid), (grid.height, grid.width), **layout)) == grid


@given(walled, st.data())
def test_a_cell_too_many_or_too_few_is_refused(grid, data):
    for parse, sizes, rows, cell in (
        (parse_walled, f"{grid.width} {grid.height}\n", grid.rows(), "#"),
        (parse_digits, f"{grid.height} {grid.width}\n", digit_rows(grid), "0"),
    ):
        index = data.draw(st.integers(0, grid.height - 1))
        rows[index] = data.draw(st.sampled_from([rows[index][1:], cell + rows[index]]))
        with pytest.raises(InputError, match=r"maze, line \d+: "):
            parse(MazeFile("maze", data.draw(st.sampled_from(["", sizes])) + "\n".join(rows)))


@given(
    st.lists(st.sampled_from([*'0011##..  \n\n,;"[]-x9\0é', "10", "3 3", "Title"]), max_size=30).map("".join)
)
def test_any_text_gives_a_rectangle_or_a_message(text):
    for parse in (parse_walled, parse_digits):
        try:
            grid = parse(MazeFile("maze", text))
        except InputError as error:
            assert str(error).startswith("maze")
        else:
            assert len(grid.cells) == grid.width * grid.height > 0


@pytest.mark.parametrize(
    ("parse", "text", "rows"),
    [
        (parse_walled, "4 3# T # # # a ! # # # E #", "#T## #a!# ##E#"),
        (parse_walled, "4\n3\n#.###\n..###\n.#", "#.## #..# ##.#"),
        (parse_walled, "3 3\n#,#\n#,#\n#,#", "#,# #,# #,#"),
        (parse_walled, "3 3 # 1 # # 0 # # 2 #", "#1# #0# #2#"),
        (parse_walled, '3,3,,\n"#",".","#",\n"#",".","#",\n"#",".","#",\n,,,', "#.# #.# #.#"),
        (parse_walled, "#·#\n#·#\n#·#\n\x1a", "#.# #.# #.#"),
        (parse_digits, "2 3 0 1 0 1 1 0", ".#. ##."),
        (parse_digits, "2\n3\n010\n110", ".#. ##."),
        (parse_digits, "[[0, 1, 0], [1, 1, 0]]", ".#. ##."),
        (parse_digits, "{0,1,0},\n{1,1,0}};", ".#. ##."),
        (parse_digits, "Maze 1\n,0,1,0\n,1,1,0", ".#. ##."),
        (parse_digits, "```\n0.0 1.0 0.0\n\n1.000e+00 1. 0.\n0 0 0\n```", ".#. ##. ..."),
        (parse_walled, "#.#\n\n#..\n#.#", "#.# #.. #.#"),
        (parse_digits, "1 1\n0 0", "## .."),
        (parse_digits, "1 1\n0", "."),
        (parse_digits, "10\n10\n00", "#. #. .."),
        (parse_digits, "10 1\n" + "0\n" * 10, ". " * 10),
        (parse_digits, "10\n1\n" + "0\n" * 10, ". " * 10),
    ],
)
def test_unusual_but_clear_files_are_read(parse, text, rows):
    assert parse(MazeFile("maze", text)).rows() == rows.split()


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_walled, " \n\n", "holds no maze"),
        (parse_walled, "3 4\n#.##\n#..#\n##.#", "line 1: the header says 3 4.* 3 rows of 4"),
        (parse_walled, "3 4 #.###..###.#", "line 1: .*side walls show a width of 4"),
        (parse_walled, "4 3\n#.##\n#.#\n###.#", "line 3: has 3 cells"),
        (parse_walled, "3 2\n#.#\n#.#\n#.#", "line 4: the maze goes on"),
        (parse_walled, "3 3\n###\n#.#\n#.#", "line 2: .*no entrance"),
        (parse_walled, "99999999999 99999999999\n#.#", "line 1: .*no size for a maze"),
        (parse_walled, "-3 3\n#.#", "line 1: -3 by 3 is no size"),
        (parse_walled, "#S###\n#   #\n### #", "line 3: blanks"),
        (parse_walled, "#,.,#\n#,,#\n#,.,#", "line 2: a cell is empty"),
        (parse_walled, "#.##.##.#", "line 1: one line of cells has no shape"),
        (parse_walled, "#.#\n#\x1b#", "line 2: the character"),
        (parse_walled, "3 3\n010\n010\n010", "no '#'"),
        (parse_digits, "3 2\n010\n110", "line 1: the header says 3 2.* 2 rows of 3"),
        (parse_digits, "0,1,0\n1,S,0", "line 2: 'S' is not a cell"),
        (parse_digits, "0,1,0\n1,2,0", "line 2: '2' is not a cell"),
        (parse_digits, "0 1 0 start\n1 1 0\n0 0 0", "line 1: this may be a title or the top row"),
        (parse_digits, "2 2 1 1\n0 0\n0 0", "the maze goes on"),
        (parse_digits, "0.1 1\n0 0 0", "line 1: '.' is not a cell"),
        (parse_walled, "#.##\n##.#\n\n#.##\n#.##", "line 4: .*another maze"),
        (parse_digits, "1,,1\n,1,1", "line 1: a cell is empty"),
        (parse_digits, "2 2\n00\n00\n2 2\n00\n00", "line 4: '2' is not a cell"),
        (parse_digits, "00\n00\n\n00\n00", "line 4: .*another maze"),
        (parse_walled, "#.#\n#.#\n\nSecond maze\n#.#\n#.#", "line 4: "),
    ],
)
def test_a_doubtful_file_is_refused_with_line_and_cause(parse, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(MazeFile("maze", text))


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_walled(tmp_path / "none.txt")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(50 << 20)
    with pytest.raises(InputError, match="larger than 40 MB"):
        read_digits(tmp_path / "huge.txt")
