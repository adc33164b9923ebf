"""The lab's mazes, each with the reference's answers. Only this file needs the reference."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import count, cycle, pairwise
from pathlib import Path
from string import ascii_letters
from typing import Any, overload

from grader.api.program import Case
from grader.core.errors import InputError
from grader.labs.wall_follower import shapes
from grader.labs.wall_follower.paths import is_ordinary, without_repeats
from grader.maze.dice import Dice
from grader.maze.files import read_walled
from grader.maze.generators import tree_maze
from grader.maze.grid import WALL, Grid
from grader.reference.wall_follower import maze as reference

_LATTICE_ALGORITHMS = ("backtracker", "prim", "kruskal", "binary-tree")
_LATTICE_SIZES = ((7, 7), (11, 9), (9, 13), (17, 17))
_FREE_FORM_SIZES = [(5 + index % 4 * 2 + index // 6, 5 + index % 3 * 2 + index // 5) for index in range(20)]
_WIDE_AND_TALL_SIZES = ((31, 7), (7, 31), (57, 5), (4, 45), (40, 3), (3, 40))
# The course's own maze2 has a "!", the one common character that sorts before "#".
_LETTERS = (((7, 5), ascii_letters), ((9, 9), "!"), ((15, 13), ascii_letters))
# Each walk is about four times the last. The third has too many cells for the starter but under 400 steps.
_RUNG_SIZES = ((6, 4), (9, 8), (18, 17), (36, 35), (72, 71), (144, 143))
_MEMORY_SIZES = ((9, 7), (13, 11), (11, 15), (17, 13), (15, 17))
_RESERVE_SIZE = (288, 287)


class _Watched(Sequence[str]):
    """Cells that stop the reference where it would leave the grid or go round for ever."""

    def __init__(self, grid: Grid) -> None:
        self._cells = grid.cells
        self._looks_left = 10 * len(grid.cells)  # four headings a cell, two looks each

    def __len__(self) -> int:
        return len(self._cells)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> str: ...
    def __getitem__(self, index: Any) -> str:
        self._looks_left -= 1
        if self._looks_left < 0:
            raise InputError("the right-hand walk goes round for ever and never reaches the last row")
        return self._cells[index]


def solve(grid: Grid) -> list[int]:
    """The reference's walk on any grid, with the edge as a wall; InputError if there is none."""
    if not grid.cells[: grid.width].strip(WALL):
        raise InputError("the top row has no open cell, so there is no entrance")
    # The reference trusts a border. With a wall to the right of each row, both sides have one; the
    # extra row at the end is what a look upwards from the top row finds, at a negative index.
    width = grid.width + 1
    fenced = Grid.from_rows([row + WALL for row in grid.rows()] + [WALL * width])
    walk: list[int] = reference.walk_maze(_Watched(fenced), width, grid.height)
    return [position - position // width for position in walk]


def case_for(name: str, grid: Grid) -> Case:
    """An instructor's maze. It must be one on which every right answer gives the same walk."""
    walk = solve(grid)
    for position in walk[:-1]:
        row, column = divmod(position, grid.width)
        if column in (0, grid.width - 1) or (row == 0 and position != walk[0]):
            raise InputError(f"the walk reaches the edge at ({row},{column}), where the lab promises a wall")
    if walk[0] in walk[1:]:
        raise InputError("the walk comes back to the entrance and would leave through it")
    if grid.width - grid.rows()[-1].count(WALL) > 1:
        raise InputError("the last row has several open cells, so the exit is ambiguous")
    return _case(name, name, grid)


def _case(name: str, group: str, grid: Grid, probed: bool = False) -> Case:
    walk = reference.walk_maze(grid.cells, grid.width, grid.height)
    key: dict[str, Any] = {"walk": walk, "route": reference.remove_backtracking(walk)}
    case = Case(name, group, grid, len(walk), key)
    if is_ordinary(case):
        key["left_hand"] = _left_hand_walk(grid)
    if probed:
        key["turn_right"] = [reference.turn_right(heading) for heading in range(4)]
        key["turn_left"] = [reference.turn_left(heading) for heading in range(4)]
        key["ahead"] = _probes(grid, walk)
    return case


def _left_hand_walk(grid: Grid) -> list[int]:
    """The right-hand walk in a mirror, kept only to recognise that mistake."""
    try:
        mirrored = solve(Grid.from_rows([row[::-1] for row in grid.rows()]))
    except InputError:
        return []
    return [position + grid.width - 1 - 2 * (position % grid.width) for position in without_repeats(mirrored)]


def _probes(grid: Grid, walk: list[int]) -> list[list[int]]:
    """[position, heading, the position ahead]: the first step, a step each way, and a look all round."""
    steps = {after - before: before for before, after in pairwise(walk)}
    starts = [(walk[0], 0), *((walk[-2], heading) for heading in range(4))]
    for offset, position in steps.items():
        starts += [(position, h) for h in range(4) if reference.wheres_ahead(0, h, grid.width) == offset]
    return [
        [at, heading, reference.wheres_ahead(at, heading, grid.width)]
        for at, heading in dict.fromkeys(starts)
    ]


def fixed_cases() -> Iterator[Case]:
    tiny = list(shapes.tiny_mazes())
    for number, grid in enumerate(tiny, 1):
        yield _case(f"tiny-{number}", "tiny", grid, probed=number == len(tiny))
    for name in ("maze1", "maze2", "maze3"):
        grid = read_walled(Path(str(files("grader.mazes") / f"{name}.txt")))
        yield _case(name, name, grid, probed=name == "maze1")
    yield _case("long-walk", "long-walk", shapes.comb(29, 28))
    for number, size in enumerate(_RUNG_SIZES, 1):
        yield _case(f"ladder-{number}", "ladder", shapes.rung(*size))
    yield _case("reserve", "reserve", shapes.rung(*_RESERVE_SIZE))
    for number, size in enumerate(_MEMORY_SIZES, 1):
        yield _case(f"memory-{number}", "memory", _ordinary("kruskal", size, Dice(number, "memory")))
    grid, symbols = _ordinary("prim", (7, 5), Dice(0, "symbols")), cycle("a0Z1!*7_-+")
    cells = "".join(cell if cell == WALL else next(symbols) for cell in grid.cells)
    yield _case("symbols", "loading", Grid(grid.width, grid.height, cells))


def seeded_cases(seed: int) -> Iterator[Case]:
    dice = Dice(seed, "wall-follower")
    lattice = [(algorithm, size) for size in _LATTICE_SIZES for algorithm in _LATTICE_ALGORITHMS]
    groups = {
        "lattice": [_ordinary(algorithm, size, dice) for algorithm, size in lattice],
        "free-form": [_ordinary("free-form", size, dice) for size in _FREE_FORM_SIZES],
        "wide-and-tall": [
            _ordinary(algorithm, size, dice)
            for algorithm, size in zip(cycle(("kruskal", "free-form")), _WIDE_AND_TALL_SIZES)
        ],
        "letters": [_lettered(_ordinary("prim", size, dice), alphabet, dice) for size, alphabet in _LETTERS],
        "large": [
            tree_maze("kruskal", 1201, 5, dice, doors_within=60),
            tree_maze("backtracker", 5, 421, dice),
            shapes.widened(tree_maze("prim", 7, 167, dice), 401),
        ],
    }
    for group, grids in groups.items():
        for number, grid in enumerate(grids, 1):
            yield _case(f"{group}-{number}", group, grid, probed=group == "wide-and-tall" and number <= 2)


def _ordinary(algorithm: str, size: tuple[int, int], dice: Dice) -> Grid:
    grids = (tree_maze(algorithm, *size, dice) for _ in count())
    return next(grid for grid in grids if len(reference.walk_maze(grid.cells, *size)) < len(grid.cells))


def _lettered(grid: Grid, alphabet: str, dice: Dice) -> Grid:
    letters = (alphabet[index] for index in dice.rolls(len(grid.cells), len(alphabet)))
    cells = (cell if cell == WALL else letter for cell, letter in zip(grid.cells, letters, strict=True))
    return Grid(grid.width, grid.height, "".join(cells))
