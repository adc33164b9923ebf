"""Paths of positions, counted row by row, in a maze whose case holds the right `walk` and `route`."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from grader.api.program import Case
from grader.maze.grid import WALL

Path = list[int]


def without_repeats(path: Sequence[int]) -> Path:
    """Without the repeats that come from turning on the spot."""
    return [position for position, _ in groupby(path)]


def ends_of(case: Case) -> tuple[int, int]:
    route = case.key["route"]
    return route[0], route[-1]


def _are_neighbours(one: int, other: int, case: Case) -> bool:
    width = case.grid.width
    return abs(one // width - other // width) + abs(one % width - other % width) == 1


def count_steps(path: Sequence[int], case: Case) -> int:
    """How many of its moves are a step between two open cells."""
    cells = case.grid.cells

    def is_open(position: int) -> bool:
        return 0 <= position < len(cells) and cells[position] != WALL

    return sum(_are_neighbours(a, b, case) and is_open(a) and is_open(b) for a, b in pairwise(path))


def is_legal(path: Sequence[int], case: Case) -> bool:
    """From the entrance to the exit through open cells, a step at a time."""
    path = without_repeats(path)
    return bool(path) and (path[0], path[-1]) == ends_of(case) and count_steps(path, case) == len(path) - 1


def forwards(path: Path, case: Case) -> Path:
    return path[::-1] if (path[-1], path[0]) == ends_of(case) else path


def split(positions: list[int], case: Case) -> list[Path]:
    """Cuts at the entrance and the exit, and leaves out positions that are only mentioned."""
    ends = ends_of(case)
    cuts = [index for index, position in enumerate(positions) if position in ends]
    paths: list[Path] = []
    scraps: list[Path] = []
    for start, stop in pairwise([-1, *cuts, len(positions)]):
        if inner := positions[start + 1 : stop]:
            path = _with_its_ends(
                positions[max(start, 0) : start + 1], inner, positions[stop : stop + 1], case
            )
            is_path = _looks_like_path(path, case) and (len(inner) > 1 or count_steps(path, case))
            (paths if is_path else scraps).append(path)
    return paths or scraps[:1]


def _with_its_ends(before: list[int], inner: list[int], after: list[int], case: Case) -> Path:
    """The end that was printed before or after a stretch may belong to another path."""
    entrance, exit_ = ends_of(case)
    if (
        (before, after) == ([exit_], [entrance])
        and _are_neighbours(exit_, inner[0], case)
        and _are_neighbours(inner[-1], entrance, case)
    ):
        return [exit_, *inner, entrance]
    path = (before if before == [entrance] else []) + inner + (after if after == [exit_] else [])
    if len(path) % 2 == 0 and len(path) > 2 and path[1:-1:2] == path[2:-1:2]:
        return [*path[::2], path[-1]]  # each line tells a move: from here to there
    return path


def _looks_like_path(path: Path, case: Case) -> bool:
    """A path that lacks an end still starts or stops beside it. A list of dead ends mostly does not."""
    route, ends = case.key["route"], {path[0], path[-1]}
    if ends.intersection(route[:2]) and ends.intersection(route[-2:]):
        return True
    return path[0] == route[0] and count_steps(path, case) > 1
