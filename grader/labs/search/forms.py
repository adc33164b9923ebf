"""What an answer claims, in whichever form a described lab takes it.

A claim is None for a dead maze, True for a live one, a list of [row, column] from 0 for a route, or one of
the classes here. A reader gives a list with the claim, or an empty one if the value is not in its form.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from grader.core.model import Cell
from grader.labs.search.description import CheckTable, MazeTable
from grader.labs.search.routes import Maze, as_cells

MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))  # up, down, left, right
_NUMBER = re.compile(r"-?\d{1,9}")


class Count(Struct, frozen=True):
    number: int
    of_cells: bool  # otherwise of steps, which are one fewer


class MarkedCells(Struct, frozen=True):
    """Marked cells that do not fall into one order. The ends are among them."""

    cells: frozenset[Cell]


class OtherMark(Struct, frozen=True):
    """A route that is marked, but not with the task's mark."""

    claim: Any


class Visits(Struct, frozen=True):
    numbers: dict[Cell, int]


class Unread(Struct, frozen=True):
    """In no form that the lab takes."""

    value: Any


class Context(NamedTuple):
    maze: Maze
    table: MazeTable
    check: CheckTable
    detail: str  # the letters of the moves, or the mark


Reader = Callable[[Any, Context], list[Any]]


def _yes_no(value: Any, context: Context) -> list[Any]:
    return [True if value else None] if value in (True, False) else []


def _cells(value: Any, context: Context) -> list[Any]:
    base = context.check.base
    cells = as_cells(value)
    if not cells:
        return []
    return [[[row - base, column - base] for row, column in cells] if base else value]


def from_moves(value: Any, context: Context) -> list[Any]:
    if isinstance(value, list) and all(isinstance(letter, str) for letter in value):
        value = "".join(value)
    if not isinstance(value, str):
        return []
    steps = dict(zip(context.detail.upper(), MOVES, strict=True))
    letters = re.sub(r"[\s,]", "", value.upper())
    if not set(letters) <= set(steps):
        return []
    route = [[*context.maze.start]]
    for down, right in map(steps.__getitem__, letters):
        route.append([route[-1][0] + down, route[-1][1] + right])
    return [route]


def _count(of_cells: bool) -> Reader:
    return lambda value, _: (
        [Count(int(value), of_cells)] if type(value) in (int, float) and value % 1 == 0 else []
    )


def _picture(value: Any, context: Context) -> Iterator[tuple[Cell, str]]:
    """What stands in each open cell of a maze that is given as rows, or as text."""
    grid, table = context.maze.grid, context.table
    if isinstance(value, str):
        from grader.console.pictures import last_picture

        symbols = "".join(str(each) for each in (table.open, table.start, table.goal) if len(str(each)) == 1)
        value = last_picture(value, grid, str(table.wall), symbols, context.detail)
    if not isinstance(value, list) or len(value) != grid.height:
        return
    if all(isinstance(row, (list, str)) and len(row) == grid.width for row in value):
        for row, cells in enumerate(value):
            for column, cell in enumerate(cells):
                if grid.is_open(row, column) or str(cell) != str(table.wall):
                    yield (row, column), str(cell)


def _marks(value: Any, context: Context) -> list[Any]:
    maze, picture = context.maze, dict(_picture(value, context))
    marked = {cell for cell, symbol in picture.items() if symbol == context.detail}
    goal = maze.goals[0]
    if not marked and not (picture and (maze.start == goal or maze.is_step(maze.start, goal))):
        return []
    return [_in_order(marked, maze)]


def other_marks(value: Any, context: Context) -> list[Any]:
    """What each other symbol in the picture would claim, were it the mark."""
    table, picture = context.table, dict(_picture(value, context))
    marked: dict[str, set[Cell]] = defaultdict(set)
    for cell, symbol in picture.items():
        if symbol not in (str(table.open), str(table.start), str(table.goal)):
            marked[symbol].add(cell)
    return [_in_order(cells, context.maze) for cells in marked.values()]


def _in_order(marked: set[Cell], maze: Maze) -> Any:
    goal = maze.goals[0]
    left, route = (marked | {goal}) - {maze.start}, [maze.start]
    while len(onward := left.intersection(maze.around(route[-1]))) == 1:
        route += onward
        left -= onward
    return MarkedCells(frozenset({*marked, maze.start, goal})) if left else list(map(list, route))


def _visit_numbers(value: Any, context: Context) -> list[Any]:
    blank = {str(context.table.open), str(context.table.goal)}
    given = {cell: symbol for cell, symbol in _picture(value, context) if _NUMBER.fullmatch(symbol)}
    numbers = {cell: int(symbol) for cell, symbol in given.items() if symbol not in blank}
    if numbers.get(context.maze.start):  # then it counts from 1, and 0 is for the cells that it never visits
        numbers = {cell: number for cell, number in numbers.items() if number}
    return [Visits(numbers)] if numbers or context.maze.start in context.maze.goals else []


RETURNED: dict[str, Reader] = {
    "yes-no": _yes_no,
    "cells": _cells,
    "moves": from_moves,
    "steps": _count(of_cells=False),
    "length": _count(of_cells=True),
    "marks": _marks,
    "visit-numbers": _visit_numbers,
}
DRAWN = ("marks", "visit-numbers")  # these may also be made in place, or printed
