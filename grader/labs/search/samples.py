"""A right answer, as a task sheet shows it."""

from itertools import pairwise

from grader.api.program import Case
from grader.core.model import Cell
from grader.labs.search import posing
from grader.labs.search.demands import Demand
from grader.labs.search.description import CheckTable, MazeTable
from grader.labs.search.forms import MOVES
from grader.labs.search.routes import as_cells


def sample_answer(case: Case, check: CheckTable, maze: MazeTable) -> str:
    """In the first form that is enough, for a maze with a route. It is empty for a bare yes."""
    form = next(filter(check.shows, check.forms), "")
    route = as_cells(Demand(check).expected(case)) or []
    if form == "cells":
        cells = [(row + check.base, column + check.base) for row, column in route]
        return str(cells) if check.run is None else "\n".join(map(str, cells))
    if form == "moves":
        letters = dict(zip(MOVES, check.forms[form], strict=True))
        return "".join(letters[to[0] - at[0], to[1] - at[1]] for at, to in pairwise(route))
    if form == "marks":
        return _drawn(case, maze, dict.fromkeys(route, check.forms[form]))
    if form == "visit-numbers":
        visits = as_cells(case.key[check.must]["visits"]) or []
        return _drawn(case, maze, {cell: str(number) for number, cell in enumerate(visits, 1)}, " ")
    return {"steps": str(len(route) - 1), "length": str(len(route))}.get(form, "")


def _drawn(case: Case, maze: MazeTable, written: dict[Cell, str], gap: str = "") -> str:
    rows = [list(map(str, row)) for row in posing.cell_rows(case.grid, maze)]
    for (row, column), symbol in written.items():
        rows[row][column] = symbol
    width = max(len(cell) for row in rows for cell in row)
    gap = maze.separator or (" " if maze.rows == "lists" else gap)
    return "\n".join(gap.join(cell.rjust(width) for cell in row) for row in rows)
