"""The calls that ask for a walk or a route."""

from functools import lru_cache

from msgspec.structs import replace

from grader.api.program import Call, Case
from grader.api.trial import case_of
from grader.labs.wall_follower.loading import load_call
from grader.labs.wall_follower.paths import steps_of

WALK, ROUTE = "walk_maze", "remove_backtracking"


@lru_cache(maxsize=1024)
def walk_call(case: Case, as_list: bool) -> Call:
    grid = case.grid
    args = list(grid.cells) if as_list else grid.cells, grid.width, grid.height
    return Call(WALK, args, case, likely=(case.key["walk"], steps_of(case)))


@lru_cache(maxsize=1024)
def route_call(case: Case) -> Call:
    return Call(ROUTE, (case.key["walk"],), case, likely=(case.key["route"],))


@lru_cache(maxsize=1024)
def loaded_first(call: Call) -> Call:
    """For code that keeps the maze or its size in globals, as the C++ starter does."""
    return replace(call, before=(load_call(case_of(call)),))


def walked_first(call: Call) -> Call:
    return replace(call, before=(walk_call(case_of(call), False),))
