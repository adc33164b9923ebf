"""The calls that ask for a walk or a route, and the other forms in which calls may be made."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.api.check import CallForm
from grader.api.program import Call, Case
from grader.api.trial import case_of
from grader.labs.wall_follower.loading import load_call
from grader.labs.wall_follower.paths import steps_of

WALK, ROUTE = "walk_maze", "remove_backtracking"


def walk_calls(case: Case) -> Iterator[Call]:
    grid = case.grid
    yield Call(WALK, (grid.cells, grid.width, grid.height), case, likely=(case.key["walk"], steps_of(case)))


def route_calls(case: Case) -> Iterator[Call]:
    yield Call(ROUTE, (case.key["walk"],), case, likely=(case.key["route"],))


CELLS_AS_LIST = CallForm(lambda call: replace(call, args=(list(call.args[0]), *call.args[1:])))
# For code that keeps the maze or its size in globals, as the C++ starter does.
LOADED_FIRST = CallForm(
    lambda call: replace(call, before=(load_call(case_of(call)),)),
    suits=lambda trial: not trial.ended_at_once,
)
WALKED_FIRST = CallForm(
    lambda call: replace(call, before=tuple(walk_calls(case_of(call)))), suits=lambda trial: trial.crashed
)
