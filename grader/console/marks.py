"""A path that is shown as marks on a printed grid, in symbols of the student's own choice."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.api.program import Case
from grader.console.paths import Path, ends_of, without_repeats
from grader.console.pictures import CUTS, Cut, blocks
from grader.maze.grid import OPEN, WALL


class Marks(Struct, frozen=True):
    cut: Cut
    walls: frozenset[str]
    marks: frozenset[str]
    unmarked: frozenset[str]

    def paths(self, text: str, case: Case) -> list[Path]:
        """Of the last two pictures that have any marks."""
        ends = set(ends_of(case))
        found: list[Path] = []
        for picture in _pictures(text, case, self.cut, self.walls):
            marked = self._marked(picture, case)
            is_as_loaded = found and "".join(picture) == case.grid.cells
            if marked - ends and not is_as_loaded:
                found.append(_in_order(marked | ends, case))
            if len(found) == 2:
                break
        return found[::-1]

    def _marked(self, picture: Sequence[str], case: Case) -> set[int]:
        """A cell that shows its own letter is unmarked, unless that is the mark and should be there."""
        route, cells, plain = set(case.key["route"]), case.grid.cells, self.unmarked | self.walls
        return {
            at
            for at, shown in enumerate(picture)
            if shown not in plain
            and (shown != cells[at] or OPEN in self.marks or (shown in self.marks and at in route))
        }


def _pictures(text: str, case: Case, cut: Cut, walls: frozenset[str] | None) -> Iterator[list[str]]:
    """Last first. Until `walls` are known, any one symbol will do for them."""
    rows = case.grid.rows()

    def fits(row: int, shown: Sequence[str]) -> bool:
        drawn = {symbol for symbol, cell in zip(shown, rows[row], strict=True) if cell == WALL}
        if walls:
            return drawn <= walls and not walls.issuperset(shown)
        return len(drawn) == 1 and not drawn.issuperset(shown)

    for block in blocks(text, cut, case.grid, fits):
        yield [symbol for row in block.rows for symbol in row]


def _in_order(marked: set[int], case: Case) -> Path:
    """A picture has no order, so it gets the walk's. What the walk never reaches goes last."""
    route, walk, width = case.key["route"], case.key["walk"], case.grid.width
    if marked == set(route):
        return list(route)
    chain, left = [route[0]], marked - {route[0]}
    while len(onward := left.intersection(chain[-1] + step for step in (1, -1, width, -width))) == 1:
        chain += onward
        left -= onward
    if not left:
        return chain
    return without_repeats([at for at in walk if at in marked]) + sorted(marked.difference(walk))


def _marks_in(text: str, case: Case, cut: Cut) -> Marks | None:
    """Marks are the symbols of the last picture that lie on the route, and not where the walk never goes."""
    cells, walked = case.grid.cells, set(case.key["walk"])
    open_cells = [at for at, cell in enumerate(cells) if cell != WALL]
    for picture in _pictures(text, case, cut, None):
        untouched = {picture[at] for at in open_cells if at not in walked}
        if marks := frozenset(picture[at] for at in case.key["route"][1:-1]) - untouched:
            on_ends = {picture[at] for at in ends_of(case)} - untouched
            unmarked = frozenset(picture[at] for at in open_cells) - marks - on_ends
            return Marks(cut, frozenset([picture[cells.index(WALL)]]), marks, unmarked)
    return None


def possible_marks(samples: Sequence[tuple[str, Case]]) -> Iterator[Marks]:
    for cut in CUTS:
        if seen := [marks for text, case in samples if (marks := _marks_in(text, case, cut))]:
            walls = frozenset(symbol for each in seen for symbol in each.walls)
            marked = frozenset(symbol for each in seen for symbol in each.marks)
            unmarked = frozenset(symbol for each in seen for symbol in each.unmarked)
            yield Marks(cut, walls, marked, unmarked - marked)
