"""The lab's mazes, each with the reference's answers.

A key holds `shortest`, a shortest route or None, and `gentle`. A gentle maze also has `length_under`, by
which mistaken rules are recognised. One that is to be drawn and saved has the backtracking `route`.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

from grader.api.program import Case
from grader.core.errors import InputError
from grader.core.model import Cell
from grader.labs.eight_way import shapes
from grader.labs.eight_way.diagnoses import COMPASS
from grader.labs.eight_way.generators import cut, live_maze, scattered
from grader.labs.eight_way.grids import ENTRANCE, as_lists, from_lists, is_live
from grader.labs.eight_way.hooks import LARGEST_SIDE
from grader.maze.dice import Dice
from grader.maze.grid import Grid
from grader.reference.eight_way import maze as reference

Lists = list[list[int]]
# Whether a step (down, right) is taken, given how many of the two cells beside it are walls.
Rule = Callable[[int, int, int], bool]

_GENTLE_CELLS, _GENTLE_LOOPS = 100, 12
_RANDOM_SIZES = ((4, 4), (3, 6), (6, 3), (5, 5), (4, 7), (7, 4), (6, 6), (5, 8), (8, 5), (8, 8), (8, 8))
_DEAD_SIZES = ((4, 4), (4, 6), (6, 4), (6, 6), (8, 8))
_MEDIUM_SIZES = ((9, 9), (8, 13), (14, 9), (12, 12), (11, 17))
_RUNG_SIDES = (5, 13, 25, LARGEST_SIDE)
# Rows, columns and how many times. Walls left to chance soon block a thin maze.
_GENERATED = (
    *((1, 1, 2), (2, 2, 3), (2, 3, 3), (3, 2, 3), (1, 7, 5), (7, 1, 5), (4, 4, 10), (2, 9, 5), (9, 2, 5)),
    *((5, 8, 4), (8, 8, 6), (17, 10, 2), (LARGEST_SIDE, LARGEST_SIDE, 1)),
)


def _without(step: Cell) -> Rule:
    return lambda down, right, _: (down, right) != step


def _mistaken_rules() -> Mapping[str, Rule]:
    return {
        "four": lambda down, right, _: not (down and right),
        "past-one-wall": lambda down, right, walls: walls < 2,
        "past-no-wall": lambda down, right, walls: not walls,
        "forward": lambda down, right, _: min(down, right) >= 0,
        **{point: _without(step) for point, step in zip(COMPASS, reference.STEPS, strict=True)},
    }


def _length_under(rule: Rule, lists: Lists) -> int:
    def moves(lists: Lists, here: Cell) -> Iterator[Cell]:
        for row, column in reference.neighbours(lists, here):
            if rule(row - here[0], column - here[1], lists[row][here[1]] + lists[here[0]][column]):
                yield row, column

    return len(reference.breadth_first(lists, moves) or ())


def _is_gentle(grid: Grid) -> bool:
    """So few loops can be reached that there are only some thousands of paths to try."""
    if len(grid.cells) > _GENTLE_CELLS:
        return False
    lists, reached, links = as_lists(grid), [ENTRANCE], 0
    for cell in reached:
        around = list(reference.neighbours(lists, cell))
        links += len(around)
        reached += [other for other in around if other not in reached]
    return links // 2 - len(reached) + 1 <= _GENTLE_LOOPS


def _case(name: str, group: str, grid: Grid, drawn: bool = False) -> Case:
    lists = as_lists(grid)
    key: dict[str, Any] = {"shortest": reference.shortest_path(lists), "gentle": _is_gentle(grid)}
    if key["gentle"] and key["shortest"]:
        key["length_under"] = {name: _length_under(rule, lists) for name, rule in _mistaken_rules().items()}
    if drawn:
        key["route"] = reference.find_path(lists)
    return Case(name, group, grid, len(grid.cells), key)


def case_for(name: str, grid: Grid) -> Case:
    """An instructor's maze. A dead one is a case for dead_maze."""
    if max(grid.width, grid.height) > LARGEST_SIDE:
        size = f"{grid.height} rows of {grid.width}"
        raise InputError(f"has {size}, but the lab promises students at most {LARGEST_SIDE} of either")
    return _case(name, name, grid, drawn=True)


def fixed_cases() -> Iterator[Case]:
    for number, grid in enumerate(shapes.tiny_mazes(), 1):
        yield _case(f"tiny-{number}", "tiny", grid, drawn=grid.cells in (".", ".#..", ".#....", ".##."))
    for number, grid in enumerate(shapes.drawn_mazes(), 1):
        yield _case(f"tricky-{number}", "tricky", grid)
    halls = (shapes.hall(1, LARGEST_SIDE), shapes.hall(LARGEST_SIDE, 1), shapes.sealed_hall(9, 9))
    for number, grid in enumerate((*halls, shapes.hall(39, 39)), 1):
        yield _case(f"open-{number}", "open", grid)
    for number, side in enumerate(_RUNG_SIDES, 1):
        yield _case(f"ladder-{number}", "ladder", shapes.serpentine(side))


def seeded_cases(seed: int) -> Iterator[Case]:
    dice = Dice(seed, "eight-way")
    groups = {
        "random": [_scatter(size, 45, dice, _is_gentle, _has_detour) for size in _RANDOM_SIZES],
        # Even a search in four directions solves these, and so may earn dead_maze.
        "corridors": [_corridors(side, dice) for side in (5, 7)],
        "dead": [
            _scatter(size, 50, dice, _is_gentle, lambda grid: not is_live(grid)) for size in _DEAD_SIZES
        ],
        "medium": [_scatter(size, 35, dice, _has_detour) for size in _MEDIUM_SIZES],
        "large": [
            cut(live_maze("scatter", 23, 30, dice), dice),
            live_maze("prim", LARGEST_SIDE, 16, dice),
            _scatter((30, LARGEST_SIDE), 40, dice, _has_detour),
        ],
    }
    drawn = ("random-2", "random-3", "random-10", "dead-2", "medium-5")
    for group, grids in groups.items():
        for number, grid in enumerate(grids, 1):
            yield _case(f"{group}-{number}", group, grid, drawn=f"{group}-{number}" in drawn)
    for rows, columns, times in _GENERATED:
        key = {"seeds": dice.rolls(times).tolist()}
        yield Case(f"generate-{rows}x{columns}", "generate", shapes.hall(rows, columns), rows * columns, key)


def _scatter(size: tuple[int, int], percent: int, dice: Dice, *wanted: Callable[[Grid], bool]) -> Grid:
    grids = (from_lists(scattered(*size, percent, dice)) for _ in count())
    return next(grid for grid in grids if all(test(grid) for test in wanted))


def _corridors(side: int, dice: Dice) -> Grid:
    grids = (live_maze("kruskal", side, side, dice) for _ in count())
    return next(grid for grid in grids if _is_gentle(grid) and _has_detour(grid))


def _has_detour(grid: Grid) -> bool:
    """It is live, and no guess at a straight route is right."""
    return len(reference.shortest_path(as_lists(grid)) or ()) > max(grid.width, grid.height)
