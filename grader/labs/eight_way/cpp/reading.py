"""The routes, pictures and digits in what the menu program printed."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from msgspec import Struct

from grader.console.printed import NOTATIONS
from grader.core.model import Cell
from grader.labs.eight_way.grids import ENTRANCE, exit_of, from_lists, is_live
from grader.labs.search import routes as rules
from grader.maze.grid import WALL, Grid

Sample = tuple[str, Grid]
Wording = tuple[str, str]  # what stands before and after a cell on its line, without numbers

_SYMBOLS = "■□☆"
_BLANK = re.compile("[\\s\ufe0e\ufe0f]")
_NOT_WORDING = str.maketrans("", "", "0123456789 \t")
_LABELLED = NOTATIONS[1:3]  # such as x=3, y=1, where either may come first


def first_flaw(grid: Grid, route: Sequence[Cell]) -> rules.Flaw | None:
    return rules.first_flaw(rules.Maze.cornered(grid), route)


def are_neighbours(one: Cell, other: Cell) -> bool:
    return (other[0] - one[0], other[1] - one[1]) in rules.STEPS[8]


class Style(Struct, frozen=True):
    notation: re.Pattern[str] = NOTATIONS[0]
    origin: int = 1
    swapped: bool = False
    mentions: frozenset[Wording] = frozenset()  # such as "from (1,1) to (8,8)", which is no route

    def cells(self, text: str) -> Iterator[tuple[Cell, Wording]]:
        for line in text.split("\n"):
            parts = self.notation.split(line)
            for at in range(1, len(parts), 3):
                row, column = (int(number) - self.origin for number in parts[at : at + 2])
                wording = parts[at - 1].translate(_NOT_WORDING), parts[at + 2].translate(_NOT_WORDING)
                yield (column, row) if self.swapped else (row, column), wording

    def routes(self, text: str, grid: Grid) -> list[list[Cell]]:
        """Each entrance first. A program may print several, such as one found by backtracking."""
        cells = [cell for cell, wording in self.cells(text) if wording not in self.mentions]
        return [_forwards(cells[span], grid) for span in _spans(cells, grid)]


def _spans(cells: Sequence[Cell], grid: Grid) -> Iterator[slice]:
    """Runs from one end of the maze to the other, and what lies between such runs."""
    ends, start = {ENTRANCE, exit_of(grid)}, 0
    for at, cell in enumerate(cells):
        if cell in ends and at == start + 1 and cells[start] == cell:
            start = at
        if {cells[start], cell} == ends or (cell in ends and at > start and cells[start] not in ends):
            yield slice(start, at + 1)
            start = at + 1
    if start < len(cells):
        yield slice(start, len(cells))


def _forwards(route: list[Cell], grid: Grid) -> list[Cell]:
    backwards = route[0] != ENTRANCE and (route[-1] == ENTRANCE or sum(route[0]) > sum(route[-1]))
    return route[::-1] if backwards else route


def _likeness(style: Style, text: str, grid: Grid) -> int:
    cells = [cell for cell, _ in style.cells(text)]
    steps = {(a, b) for a, b in pairwise(cells) if are_neighbours(a, b)}
    return sum(1 + 2 * (grid.is_open(*a) and grid.is_open(*b)) for a, b in steps)


def learn(live: Sequence[Sample], dead: str) -> Style | None:
    """The way of reading under which the output is most like a route, if it is like one at all."""
    forms = product(NOTATIONS[:4], (1, 0), (False, True))
    styles = [Style(*form) for form in forms if form[0] in _LABELLED or not form[2]]
    likeness = {style: sum(_likeness(style, *sample) for sample in live) for style in styles}
    style = max(styles, key=likeness.__getitem__)
    if likeness[style] < 6:
        return None
    on_route, beside = set[Wording](), {wording for _, wording in style.cells(dead)}
    for text, _ in live:
        found = list(style.cells(text))
        cells = [cell for cell, _ in found]
        for at, (cell, wording) in enumerate(found):
            around = cells[max(at - 1, 0) : at + 2]
            (on_route if any(are_neighbours(cell, other) for other in around) else beside).add(wording)
    return Style(style.notation, style.origin, style.swapped, frozenset(beside - on_route))


def in_usual_notation(text: str) -> str:
    for notation in NOTATIONS[:3]:
        text = notation.sub(r"(\1,\2)", text)
    return text


def picture(grid: Grid, route: Sequence[Sequence[int]] | None) -> list[str]:
    marked = {(row, column) for row, column in route or ()}
    return [
        "".join(
            "☆" if (row, column) in marked else "■" if cell == WALL else "□"
            for column, cell in enumerate(cells)
        )
        for row, cells in enumerate(grid.rows())
    ]


def draws(text: str, grid: Grid, route: Sequence[Cell] | None) -> bool:
    """Whether the picture is there, whatever its frame, and however its two ends are marked."""
    rows = [list(row) for row in picture(grid, route)]
    for row, column in {ENTRANCE, exit_of(grid)}:
        rows[row][column] = f"(?:[{rows[row][column]}☆]|[^{_SYMBOLS}▲\\n])"
    other = f"[^{_SYMBOLS}\\n]*"
    lines = "\n".join(filter(None, (_BLANK.sub("", line)[:400] for line in text.split("\n"))))
    return bool(re.search("\n".join(f"^{other}{''.join(row)}{other}$" for row in rows), lines, re.MULTILINE))


def nearest_picture(text: str, grid: Grid, with_route: bool) -> list[str]:
    """What was drawn instead, to show the student."""
    lines = [re.sub("[▲→↓←↑]", "", _BLANK.sub("", line)) for line in text.split("\n")]
    lines = [re.sub(r"^\w+(?=[■□☆])|(?<=[■□☆])\w+$", "", line) for line in lines]  # such as "exit"
    is_row = re.compile(r"[^\w(),:：]+").fullmatch
    blocks = [list(block) for drawn, block in groupby(lines, lambda line: bool(is_row(line))) if drawn]
    blocks = blocks[::-1] if with_route else blocks
    return min(blocks, key=lambda block: abs(sum(map(len, block)) - len(grid.cells)), default=[])


def drawn_route(text: str, grid: Grid) -> list[Cell]:
    """The ☆ cells of the last picture in order, if they make a route."""
    rows = nearest_picture(text, grid, with_route=True)
    left = {
        (row, column) for row, line in enumerate(rows) for column, symbol in enumerate(line) if symbol == "☆"
    }
    route = [ENTRANCE] if ENTRANCE in left else []
    left.discard(ENTRANCE)
    while route and (onward := [cell for cell in left if are_neighbours(cell, route[-1])]):
        route.append(
            min(onward, key=lambda cell: (abs(cell[0] - route[-1][0]) + abs(cell[1] - route[-1][1]), cell))
        )
        left.remove(route[-1])
    return [] if left or first_flaw(grid, route) else route


def generated(text: str, height: int, width: int) -> list[list[int]] | None:
    """A live maze of that size if one is printed; otherwise the block of digits that is most like a maze."""
    blocks = list(_digit_blocks(text))
    fitting = [block for block in blocks if (len(block), len(block[0])) == (height, width)]
    framed = [block for block in blocks if (len(block), len(block[0])) == (height + 2, width + 2)]
    fitting += [[row[1:-1] for row in block[1:-1]] for block in framed if all(block[0] + block[-1])]
    if fitting:
        return next((block for block in fitting if is_live(from_lists(block))), fitting[0])
    return max(blocks, key=lambda block: len(block) * len(block[0]), default=None)


def _digit_blocks(text: str) -> Iterator[list[list[int]]]:
    """Runs of equal rows of 0 and 1, and then of □ and ■. The first may share its line with a prompt."""
    lines = [_BLANK.sub("", line)[-400:] for line in text.split("\n") if line.strip()]
    digits = [line.replace(",", "") for line in lines]
    symbols = [re.sub(f"[^{_SYMBOLS}]", "", line).translate(str.maketrans(_SYMBOLS, "100")) for line in lines]
    for rows in (digits, symbols):
        at = 0
        for length, group in groupby(rows, lambda row: 0 if row.strip("01") else len(row)):
            block = list(group)
            if length:
                yield [list(map(int, row)) for row in block]
                if at and len(first := rows[at - 1][-length:]) == length and not first.strip("01"):
                    yield [list(map(int, row)) for row in (first, *block)]
            at += len(block)
    for line in digits:  # a maze of one row, on the prompt's line
        if row := line[len(line.rstrip("01")) :]:
            yield [list(map(int, row))]
