"""The lab's mazes, each with the reference's answers. Only this file needs the reference."""

from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from itertools import count, cycle, pairwise
from pathlib import Path
from string import ascii_letters
from typing import Any, overload

from grader.api.program import Case
from grader.core.errors import InputError
from grader.labs.wall_follower import ladders, shapes
from grader.labs.wall_follower.paths import without_repeats
from grader.maze.dice import Dice
from grader.maze.files import read_walled
from grader.maze.generators import tree_maze
from grader.maze.grid import WALL, Grid
from grader.reference.wall_follower import maze as reference

Walker = Callable[[Grid], list[int]]

_LATTICE_ALGORITHMS = ("backtracker", "prim", "kruskal", "binary-tree")
_LATTICE_SIZES = ((7, 7), (11, 9), (9, 13), (17, 17))
_FREE_FORM_SIZES = [(5 + index % 4 * 2 + index // 6, 5 + index % 3 * 2 + index // 5) for index in range(20)]
_WIDE_AND_TALL_SIZES = ((31, 7), (7, 31), (57, 5), (4, 45), (40, 3), (3, 40))
# The course's own maze2 has a "!", the one common character that sorts before "#".
_LETTERS = (((7, 5), ascii_letters), ((9, 9), "!"), ((15, 13), ascii_letters))
_MEMORY_SIZES = ((9, 7), (13, 11), (11, 15), (17, 13), (15, 17))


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
            raise InputError("the walk goes round for ever and never reaches the last row")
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


def _solve_tree(grid: Grid) -> list[int]:
    """Our own mazes are walled and have no loops, so the reference needs no watching."""
    walk: list[int] = reference.walk_maze(grid.cells, grid.width, grid.height)
    return walk


def case_for(name: str, grid: Grid, hand: str = "right") -> Case:
    """An instructor's maze. It must be one on which every right answer gives the same walk."""
    walk = _walk(grid, hand, solve)
    for position in walk[:-1]:
        row, column = divmod(position, grid.width)
        if column in (0, grid.width - 1) or (row == 0 and position != walk[0]):
            raise InputError(f"the walk reaches the edge at ({row},{column}), where the lab promises a wall")
    if walk[0] in walk[1:]:
        raise InputError("the walk comes back to the entrance and would leave through it")
    if grid.width - grid.rows()[-1].count(WALL) > 1:
        raise InputError("the last row has several open cells, so the exit is ambiguous")
    return _case(name, name, grid, hand, walker=solve)


def _case(
    name: str, group: str, grid: Grid, hand: str, probed: bool = False, walker: Walker = _solve_tree
) -> Case:
    walk = _walk(grid, hand, walker)
    key: dict[str, Any] = {"hand": hand, "walk": walk, "route": reference.remove_backtracking(walk)}
    key |= _mistaken_paths(grid, walk, hand, walker)
    if probed:
        key["ahead"] = _probes(grid, walk)
    return Case(name, group, grid, len(walk), key)


def _walk(grid: Grid, hand: str, walker: Walker = _solve_tree) -> list[int]:
    """The left-hand walk is the right-hand walk in a mirror."""
    if hand == "right":
        return walker(grid)
    top = grid.cells[: grid.width]
    entrance = len(top) - len(top.lstrip(WALL))
    one_door = Grid(
        grid.width, grid.height, top[: entrance + 1].ljust(grid.width, WALL) + grid.cells[grid.width :]
    )
    return [at + grid.width - 1 - 2 * (at % grid.width) for at in walker(_mirrored(one_door))]


def _mirrored(grid: Grid) -> Grid:
    return Grid.from_rows([row[::-1] for row in grid.rows()])


def _facing(grid: Grid, hand: str) -> Grid:
    """A maze that was constructed for the right hand, as it suits this one."""
    return grid if hand == "right" else _mirrored(grid)


def _mistaken_paths(grid: Grid, walk: list[int], hand: str, walker: Walker) -> dict[str, str]:
    """Kept only to recognise those mistakes, as a letter a step, which is far quicker to load."""
    try:
        other_hand = _walk(grid, "left" if hand == "right" else "right", walker)
    except InputError:
        other_hand = []
    paths = {"other_hand": other_hand, "misled_by_repeats": _shortened_without_regard_to_repeats(walk)}
    letters = dict(zip((grid.width, -1, -grid.width, 1), "DLUR", strict=True))
    return {
        name: "".join(letters[after - before] for before, after in pairwise(without_repeats(path)))
        for name, path in paths.items()
    }


def _shortened_without_regard_to_repeats(walk: list[int]) -> list[int]:
    kept: list[int] = []
    for position in walk:
        if len(kept) > 1 and position == kept[-2]:
            kept.pop()
        else:
            kept.append(position)
    return kept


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


def fixed_cases(hand: str = "right") -> Iterator[Case]:
    tiny = list(shapes.tiny_mazes())
    for number, grid in enumerate(tiny[:-1], 1):
        yield _case(f"tiny-{number}", "tiny", grid, hand)
    last = _case(f"tiny-{len(tiny)}", "tiny", tiny[-1], hand, probed=True)
    last.key["turn_right"] = [reference.turn_right(heading) for heading in range(4)]
    last.key["turn_left"] = [reference.turn_left(heading) for heading in range(4)]
    yield last
    for name in ("maze1", "maze2", "maze3"):
        grid = read_walled(Path(str(files("grader.mazes") / f"{name}.txt")))
        yield _case(name, name, grid, hand, probed=name == "maze1", walker=solve)
    yield _case("long-walk", "long-walk", _facing(shapes.comb(29, 28), hand), hand)
    for number, size in enumerate(_MEMORY_SIZES, 1):
        grid = _ordinary("kruskal", size, Dice(number, "memory"), hand)
        yield _case(f"memory-{number}", "memory", grid, hand)
    grid, symbols = _ordinary("prim", (7, 5), Dice(0, "symbols"), hand), cycle("a0Z1!*7_-+")
    cells = "".join(cell if cell == WALL else next(symbols) for cell in grid.cells)
    yield _case("symbols", "loading", Grid(grid.width, grid.height, cells), hand)


def seeded_cases(seed: int, hand: str = "right") -> Iterator[Case]:
    dice = Dice(seed, "wall-follower")
    lattice = [(algorithm, size) for size in _LATTICE_SIZES for algorithm in _LATTICE_ALGORITHMS]
    groups = {
        "lattice": [_ordinary(algorithm, size, dice, hand) for algorithm, size in lattice],
        "free-form": [_ordinary("free-form", size, dice, hand) for size in _FREE_FORM_SIZES],
        "wide-and-tall": [
            _ordinary(algorithm, size, dice, hand)
            for algorithm, size in zip(cycle(("kruskal", "free-form")), _WIDE_AND_TALL_SIZES)
        ],
        "letters": [
            _lettered(_ordinary("prim", size, dice, hand), alphabet, dice) for size, alphabet in _LETTERS
        ],
        "large": [
            tree_maze("kruskal", 1201, 5, dice, doors_within=60),
            tree_maze("backtracker", 5, 421, dice),
            shapes.widened(tree_maze("prim", 7, 167, dice), 401),
        ],
    }
    for group, grids in groups.items():
        for number, grid in enumerate(grids, 1):
            yield _case(
                f"{group}-{number}", group, grid, hand, probed=group == "wide-and-tall" and number <= 2
            )
    for name, group, grid in ladders.rungs(Dice(seed, "ladders")):
        yield _case(name, group, _facing(grid, hand), hand)


def _ordinary(algorithm: str, size: tuple[int, int], dice: Dice, hand: str) -> Grid:
    grids = (tree_maze(algorithm, *size, dice) for _ in count())
    return next(grid for grid in grids if len(_walk(grid, hand)) < len(grid.cells))


def _lettered(grid: Grid, alphabet: str, dice: Dice) -> Grid:
    letters = (alphabet[index] for index in dice.rolls(len(grid.cells), len(alphabet)))
    cells = (cell if cell == WALL else letter for cell, letter in zip(grid.cells, letters, strict=True))
    return Grid(grid.width, grid.height, "".join(cells))
