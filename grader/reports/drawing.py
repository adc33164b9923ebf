"""A picture as plain ASCII, which is legible without colour on any console."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.core.model import Cell, Picture
from grader.maze.grid import WALL

WRONG = "X"
_ARROWS = {
    (1, 0): "v",
    (-1, 0): "^",
    (0, 1): ">",
    (0, -1): "<",
    (1, 1): "\\",
    (-1, -1): "\\",
    (1, -1): "/",
    (-1, 1): "/",
}
_BESIDE_COLUMNS = 17
_SHOWN_AFTER = 3  # of the expected path: enough to see where it goes, before it doubles back


def narrowed(picture: Picture, most_rows: int) -> Picture:
    """The part around the first wrong step. With two paths, it is narrow enough to stand twice in a row."""
    step = picture.wrong_step or 0
    before = picture.given[max(step - 1, 0) : step] or picture.expected[:1] or (picture.origin,)
    (row, column), (top, left) = before[0], picture.origin
    columns = _BESIDE_COLUMNS if picture.given and picture.expected else len(picture.rows[0])
    down = max(0, min(row - top - most_rows // 2, len(picture.rows) - most_rows))
    right = max(0, min(column - left - columns // 2, len(picture.rows[0]) - columns))
    rows = tuple(line[right : right + columns] for line in picture.rows[down : down + most_rows])
    return replace(picture, rows=rows, origin=(top + down, left + right))


def draw_given(picture: Picture) -> list[str]:
    """The student's path as far as its first wrong step."""
    step = picture.wrong_step
    if step is None:
        return _draw(picture, _trail(picture.given))
    shown = picture.given[: step + 1]
    return _draw(picture, _trail(shown) | dict.fromkeys(shown[-1:], WRONG))


def draw_expected(picture: Picture) -> list[str]:
    """All of a route; a walk only a little past the wrong step, or its arrows would cover each other."""
    path = picture.expected
    if picture.wrong_step is not None and len(set(path)) < len(path):
        path = path[: picture.wrong_step + 1]
        for cell in picture.expected[len(path) :][:_SHOWN_AFTER]:
            if cell in path:
                break
            path += (cell,)
    return _draw(picture, _trail(path, onward=picture.expected[len(path) : len(path) + 1]))


def _trail(path: Sequence[Cell], onward: Sequence[Cell] = ()) -> dict[Cell, str]:
    """Each cell shows the way in which the path last left it. With nothing `onward`, it ends in a ring."""
    marks = {}
    for (row, column), after in zip(path, [*path[1:], *(onward or path[-1:])], strict=True):
        marks[row, column] = _ARROWS.get((after[0] - row, after[1] - column), "o")
    return marks


def _draw(picture: Picture, marks: dict[Cell, str]) -> list[str]:
    top, left = picture.origin
    margin, base = len(str(top + len(picture.rows))), picture.base
    ruler = " ".join(str((column + base) % 10) for column in range(left, left + len(picture.rows[0])))
    lines = [f"{'':{margin}} {ruler}"]
    for row, line in enumerate(picture.rows, top):
        cells = (
            marks.get((row, column), WALL if cell == WALL else " ") for column, cell in enumerate(line, left)
        )
        lines.append(f"{row + base:{margin}} {' '.join(cells)}")
    return lines
