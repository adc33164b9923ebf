"""What a program's output claims, whatever words stand around the answer."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from grader.core.model import Cell
from grader.labs.search.forms import RETURNED, Context, Reader, Unread, from_moves
from grader.labs.search.routes import first_flaw

_MOST_LATER_ATTEMPTS = 3
_DECIMAL = re.compile(r"(-?\d{1,9})(\.\d+)?")
_CELL = re.compile(r"[(\[] *\d+ *, *\d+ *[)\]]")
_AFFIRMATION = re.compile(r"\b(yes|true|found|exists|possible|reachable|solvable)\b", re.IGNORECASE)
_DENIAL = re.compile(
    r"\b(no|not|none|cannot|false|impossible|unreachable|unsolvable)\b|n't\b|[不无没]", re.IGNORECASE
)


def _printed_cells(text: str, context: Context) -> list[Any]:
    """As they were printed, so that a route that is reversed or counted from another number shows as that."""
    from grader.console.routes import routes_in

    maze, base = context.maze, context.check.base

    def best(counted_from: int) -> list[Cell]:
        routes = routes_in(
            text, maze.grid, maze.start, maze.goals[0], counted_from, maze.moves, keeps_order=True
        )
        return routes[0] if routes else []

    def is_legal(route: list[Cell]) -> bool:
        return not first_flaw(maze, route) or not first_flaw(maze, route[::-1])

    route = best(base)
    if not is_legal(route) and is_legal(other := best(1 - base)):
        shift = 1 - 2 * base
        route = [(row + shift, column + shift) for row, column in other]
    return [list(map(list, route))] if route else []


def _printed_moves(text: str, context: Context) -> list[Any]:
    """The last run of the letters that leads to the goal, since words such as NEW are runs too."""
    maze, letters = context.maze, context.detail
    runs, through_walls, attempts = _runs(text, letters), [], []
    for run in dict.fromkeys(reversed(["", *_runs(text, letters.swapcase()), *runs])):
        (route,) = from_moves(run, context)
        is_open = all(maze.grid.is_open(*cell) for cell in route)
        if tuple(route[-1]) in maze.goals:
            if is_open:
                return [route]
            through_walls.append(route)
        elif is_open and len(run) > 1 and run in text:
            attempts.append(route)
            if len(attempts) == _MOST_LATER_ATTEMPTS:  # it lists all that it tries, and chooses none
                return attempts[:1]
    return through_walls[:1] or from_moves(max(runs, key=len, default=None), context)


def _runs(text: str, letters: str) -> list[str]:
    """Of the letters, with any signs between them but no other word. The likeliest answer comes last."""
    letter = f"[{re.escape(letters)}]"
    run = re.compile(rf"(?<!\w){letter}+(?:[^\w{re.escape(letters)}]+{letter}+)*(?!\w)")

    def within(part: str) -> list[str]:
        return ["".join(re.findall(letter, each)) for each in run.findall(part)]

    def wording(line: str) -> str:
        return re.sub(r"[\d\s]", "", run.sub("", line))

    lines = text.splitlines()
    by_line = list(map(within, lines))
    # A label may hold the letters too, as in "Moves (N/S/E/W):".
    told = [within(line.rpartition(":")[2]) or whole for line, whole in zip(lines, by_line, strict=True)]
    return [
        *chain.from_iterable(by_line),
        *within(text),
        *_joined(told, [""] * len(lines)),
        *_joined(told, list(map(wording, lines))),
    ]


def _joined(runs_by_line: list[list[str]], wordings: list[str]) -> Iterator[str]:
    """Lines that have a move each, and are worded alike, make one run."""
    kinds = [(list(map(len, runs)) == [1], each) for runs, each in zip(runs_by_line, wordings, strict=True)]
    for (is_one_move, _), lines in groupby(zip(kinds, runs_by_line, strict=True), itemgetter(0)):
        runs = [run for _, in_line in lines for run in in_line]
        yield from ["".join(runs)] if is_one_move else runs


def last_number(text: str) -> int | None:
    """Cells and fractions, such as a time, are passed over."""
    numbers = _DECIMAL.findall(_CELL.sub(" ", text))
    return next((int(whole) for whole, fraction in reversed(numbers) if fraction in ("", ".0")), None)


def last_words(text: str) -> str:
    """What a program said last, without the prompts that stand before it in the line."""
    return re.split(r"[\n:?]", text.rstrip(" \t\r\n:?"))[-1].strip()


def is_plain_yes(line: str) -> bool:
    """It ends in a word such as "yes" or "found", or starts with "yes", and that part denies nothing."""
    clauses = [each.strip() for each in re.split(r"[,;:.!?()]", line) if each.strip()]
    if not clauses or line.rstrip().endswith((":", "?")):
        return False
    ends_so = _AFFIRMATION.fullmatch(clauses[-1].split()[-1]) and not _DENIAL.search(clauses[-1])
    return bool(ends_so) or clauses[0].lower() == "yes"


def _printed_yes(text: str, context: Context) -> list[Any]:
    """The message for a dead maze is not there. A no in other words is neither answer."""
    if not text.strip():
        return []
    last = last_words(text)
    affirms = (_AFFIRMATION.search(each) and not _DENIAL.search(each) for each in re.split("[,;.!(]", last))
    return [Unread(last) if _DENIAL.search(last) and not any(affirms) else True]


PRINTED: dict[str, Reader] = RETURNED | {
    "yes-no": _printed_yes,
    "cells": _printed_cells,
    "moves": _printed_moves,
    "steps": lambda text, context: RETURNED["steps"](last_number(text), context),
    "length": lambda text, context: RETURNED["length"](last_number(text), context),
}
