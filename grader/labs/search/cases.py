"""Mazes within a lab's bounds, each with its right answers.

A key holds the `start`, the `goals`, the `moves`, the `base`, a `shortest` route or None, and `gentle`:
whether even a search that tries every path ends at once. A small gentle maze also has `length_under`, by
which mistaken rules are recognised. Under each demand for an exact order that the maze suits, it has that
order's answer.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any

from msgspec.structs import replace

from grader.api.check import MEMORY_GROUP
from grader.api.program import Case
from grader.core.errors import InputError
from grader.labs.search import generators, ladders, posing, shapes, solver
from grader.labs.search.bounds import Bounds
from grader.labs.search.routes import Maze
from grader.maze.dice import Dice
from grader.maze.grid import COMPASS, STEPS, WALL, Grid, cell_text

_GENTLE_CELLS, _GENTLE_LOOPS = 100, 12
_FEW_LOOPS = 3  # in a large maze, each path is long
_RANDOM_SIZES = ((4, 4), (3, 6), (6, 3), (5, 5), (4, 7), (7, 4), (6, 6), (5, 8), (8, 5), (8, 8), (8, 8))
_DEAD_SIZES = ((4, 4), (4, 6), (6, 4), (6, 6), (8, 8))
_MEDIUM_SIZES = ((9, 9), (8, 13), (14, 9), (12, 12), (11, 17))
# So many that a search which is not for the shortest route is right on under half of any seed's mazes.
_MISLEADING_SIZES = ((9, 12), (12, 9), (10, 13), (13, 10), (11, 12), (12, 11)) * 2
_CORRIDOR_SIZES = ((5, 5), (7, 7))
_MORE_CORRIDOR_SIZES = ((5, 7), (7, 5), (5, 9), (9, 5), (7, 9), (9, 7))
# Walls in a hundred cells. With four moves, fewer will block the way.
_WALLS = {
    8: {"random": 45, "dead": 50, "medium": 35, "large": 40},
    4: {"random": 33, "dead": 40, "medium": 28, "large": 28},
}
_MOST_DRAWS = 400
_MEMORY_ROUNDS = 5


def _mistaken_rules(moves: int) -> Mapping[str, solver.Rule]:
    def without(step: tuple[int, int]) -> solver.Rule:
        return lambda down, right, _: (down, right) != step

    rules = {point: without(step) for point, step in COMPASS.items() if step in STEPS[moves]}
    rules["forward"] = lambda down, right, _: min(down, right) >= 0
    if moves == 8:
        rules["four"] = lambda down, right, _: not (down and right)
        rules["past-one-wall"] = lambda down, right, walls: walls < 2
        rules["past-no-wall"] = lambda down, right, walls: not walls
    return rules


def _is_gentle(maze: Maze) -> bool:
    return (
        len(maze.grid.cells) - maze.grid.cells.count(WALL) <= _GENTLE_CELLS
        and solver.loops(maze) <= _GENTLE_LOOPS
    )


def make_case(name: str, group: str, maze: Maze, bounds: Bounds) -> Case:
    route = solver.shortest(maze)
    key: dict[str, Any] = {"start": maze.start, "goals": maze.goals, "moves": maze.moves, "shortest": route}
    key |= {"base": bounds.base, "gentle": _is_gentle(maze)}
    if key["gentle"] and route:
        rules = _mistaken_rules(maze.moves).items()
        key["length_under"] = {name: len(solver.shortest(maze, rule) or ()) for name, rule in rules}
        key["corridor"] = len(solver.search(maze)) == len(route)
    for order in bounds.orders:
        if order.startswith("depth-first"):
            points = order.split()[1:]
            visits, left = solver.depth_first(maze, points if len(points) > 1 else list(points[0]))
            key[order] = {"visits": visits, "route": left}
        elif route and not solver.loops(maze) and solver.links(maze)[maze.start] <= 1:
            walk = list(solver.along_the_wall(maze, order.removesuffix("-hand")))
            key[order] = {"visits": list(dict.fromkeys(walk)), "route": walk}
    return Case(name, group, maze.grid, len(maze.grid.cells), key)


def _numbered(groups: Mapping[str, Iterable[Maze | None]], bounds: Bounds) -> Iterator[Case]:
    """Without those that the bounds rule out, or that have come before."""
    seen = set()
    for group, mazes in groups.items():
        for number, maze in enumerate(mazes, 1):
            if maze and maze not in seen and (bounds.is_timed or _is_bearable(maze)):
                seen.add(maze)
                yield make_case(f"{group}-{number}", group, maze, bounds)


def _is_bearable(maze: Maze) -> bool:
    return _is_gentle(maze) or solver.loops(maze) <= _FEW_LOOPS


def fixed_cases(bounds: Bounds) -> Iterator[Case]:
    def cornered(grids: Iterable[Grid]) -> list[Maze | None]:
        return [generators.placed(Maze.cornered(grid, bounds.moves), bounds) for grid in grids]

    rows, columns = bounds.fitted(bounds.largest)
    halls = [shapes.hall(1, columns), shapes.hall(rows, 1), shapes.sealed_hall(9, 9)]
    tricky = cornered(shapes.drawn_mazes())
    if bounds.moves == 4:
        tricky += cornered(shapes.forks())
    if bounds.start != "corner" or bounds.goal != "corner":
        tricky += [
            generators.placed(generators.marked(rows, bounds.moves), bounds)
            for rows in shapes.with_any_ends()
        ]
    groups = {
        "tiny": cornered(shapes.tiny_mazes()),
        "tricky": tricky,
        "open": cornered([*halls, shapes.hall(*bounds.fitted((39, 39)))]),
        "winding": cornered([shapes.serpentine(rows, columns)]),
    }
    return _numbered(groups, bounds)


def seeded_cases(seed: int, bounds: Bounds) -> Iterator[Case]:
    dice = Dice(seed, "eight-way")
    walls = _WALLS[bounds.moves]

    def scattered(group: str, size: tuple[int, int], *wanted: Callable[[Maze], bool]) -> Maze | None:
        grids = (generators.scattered_grid(*bounds.capped(size), walls[group], dice) for _ in count())
        return _best((generators.with_ends(grid, bounds, dice) for grid in grids), wanted)

    def carved(algorithm: str, size: tuple[int, int], *wanted: Callable[[Maze], bool]) -> Maze | None:
        grids = (generators.carved(algorithm, *bounds.capped(size), dice) for _ in count())
        return _best((generators.with_ends(grid, bounds, dice) for grid in grids), (_is_live, *wanted))

    rows, columns = bounds.largest
    corridors = _CORRIDOR_SIZES + (_MORE_CORRIDOR_SIZES if bounds.moves == 4 else ())
    # With four moves, a deep search is often right. Without a time check, such open mazes are not used.
    can_mislead = bounds.moves == 8 and bounds.is_timed
    medium = _MEDIUM_SIZES + (_MISLEADING_SIZES if can_mislead else ())
    wishes = (_misleads,) if can_mislead else ()
    groups = {
        "random": [scattered("random", size, _is_live, _is_gentle, _has_detour) for size in _RANDOM_SIZES],
        # Even a search in four directions solves these.
        "corridors": [
            carved("kruskal", size, _is_gentle, _starts_in_a_dead_end, _has_detour) for size in corridors
        ],
        "dead": [scattered("dead", size, _is_dead, _is_gentle) for size in _DEAD_SIZES],
        "medium": [scattered("medium", size, _is_live, _has_detour, *wishes) for size in medium],
        "large": [
            generators.blocked(scattered("medium", (23, 30), _is_live), dice),
            carved("prim", (rows, 16)),
            scattered("large", (30, columns), _is_live, _has_detour),
        ],
    }
    if not bounds.walls_on_ends:
        # Twins that differ in a few walls, so that no guess from the look of a maze is mostly right.
        groups["dead"] = [generators.dead_twin(maze, dice) for maze in groups["random"] + groups["corridors"]]
    if not bounds.is_timed:
        groups["large"] += [tree := carved("backtracker", (rows, columns)), generators.blocked(tree, dice)]
    yield from _numbered(groups, bounds)
    if bounds.is_timed:
        for name, group, grid in ladders.rungs(Dice(seed, "ladders"), bounds.fitted(bounds.largest)):
            if maze := generators.placed(Maze.cornered(grid, bounds.moves), bounds):
                yield make_case(name, group, maze, bounds)


def described_cases(seed: int | None, bounds: Bounds) -> Iterator[Case]:
    """The fixed ones, or those of a seed, each with its ends in its grid."""
    if seed is not None:
        yield from map(_with_ends_shown, seeded_cases(seed, bounds))
        return
    yield from map(_with_ends_shown, fixed_cases(bounds))
    for number, case in enumerate(_memory_cases(replace(bounds, is_timed=False)), 1):
        yield replace(_with_ends_shown(case), id=f"memory-{number}", group=MEMORY_GROUP)


def _memory_cases(bounds: Bounds) -> list[Case]:
    """Dead mazes and the smallest one too, since an early return is where memory is forgotten."""
    seeded = list(seeded_cases(0, bounds))
    corridors = [case for case in seeded if case.group == "corridors"]
    dead = [case for case in seeded if case.group == "dead"]
    return [*corridors[:_MEMORY_ROUNDS], *dead[:2], *islice(fixed_cases(bounds), 1)]


def described_case(name: str, grid: Grid, bounds: Bounds) -> Case:
    """An instructor's maze."""
    sizes = zip(bounds.smallest, (grid.height, grid.width), bounds.largest, strict=True)
    if not all(least <= side <= most for least, side, most in sizes):
        raise InputError(f"its {grid.height} rows of {grid.width} lie outside maze.smallest and maze.largest")
    start, goal = posing.ends_of(grid)
    return _with_ends_shown(make_case(name, name, Maze(grid, start, (goal,), bounds.moves), bounds))


def _with_ends_shown(case: Case) -> Case:
    start, (goal,) = case.key["start"], case.key["goals"]
    case.key["facts"] = {"start_at": cell_text(start), "goal_at": cell_text(goal)}
    return replace(case, grid=posing.with_ends(case.grid, start, goal))


def _best(mazes: Iterator[Maze | None], wanted: tuple[Callable[[Maze], bool], ...]) -> Maze | None:
    """The first that has all that is wanted. Small bounds may allow none: then one with the first wishes."""
    best, most = None, 0
    for maze in filter(None, islice(mazes, _MOST_DRAWS)):
        met = next((index for index, wish in enumerate(wanted) if not wish(maze)), len(wanted))
        if met == len(wanted):
            return maze
        if met > most:
            best, most = maze, met
    return best


def _is_live(maze: Maze) -> bool:
    return bool(solver.shortest(maze))


def _is_dead(maze: Maze) -> bool:
    return not _is_live(maze)


def _starts_in_a_dead_end(maze: Maze) -> bool:
    return maze.moves == 8 or solver.links(maze)[maze.start] == 1


def _has_detour(maze: Maze) -> bool:
    """No guess at a straight route is right."""
    route = solver.shortest(maze) or [maze.start]
    down, right = abs(route[-1][0] - route[0][0]), abs(route[-1][1] - route[0][1])
    return len(route) - 1 > (max(down, right) if maze.moves == 8 else down + right)


def _misleads(maze: Maze) -> bool:
    """A search that goes deep first finds no shortest route by luck, whichever way it tries first."""
    length, clockwise = len(solver.shortest(maze) or ()), STEPS[maze.moves]
    orders = (sorted(clockwise), sorted(clockwise, reverse=True), clockwise, clockwise[::-1])
    return all(solver.length_by_stack(maze, steps) > length for steps in orders)
