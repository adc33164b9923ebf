"""The lab's checks. Every walk is asked for before any is handed to remove_backtracking as its input."""

from grader.api.check import Answers, Check, Memory, MoreCases, RunTime, is_plain
from grader.api.program import Case, StandIn
from grader.labs.wall_follower import calls, diagnoses, loading, movement, paths


def _is_ordinary(case: Case) -> bool:
    return is_plain(case) and case.group != "loading" and paths.is_ordinary(case)


def _is_beyond(case: Case) -> bool:
    return not paths.is_ordinary(case)


def _is_loaded(case: Case) -> bool:
    return case.group == "loading" or case.id.partition("@")[0] in ("maze1", "wide-and-tall-1")


def _is_large_file(case: Case) -> bool:
    """The course's large mazes, and the widest."""
    return _is_beyond(case) and (case.group.startswith("maze") or case.grid.width > 1000)


CHECKS: tuple[Check, ...] = (
    *(movement.check(function, points=5) for function in movement.FUNCTIONS),
    Answers(
        "load_maze",
        5,
        "load_maze",
        loading.load_calls,
        loading.is_loaded,
        loading.difference,
        covers=_is_loaded,
        causes=loading.CAUSES,
        other_forms=loading.FORMS,
    ),
    Answers(
        "path",
        20,
        calls.WALK,
        calls.walk_calls,
        paths.is_walk,
        paths.walk_difference,
        covers=_is_ordinary,
        causes=diagnoses.WALK,
        other_forms=diagnoses.WALK_FORMS,
        call_forms=(calls.CELLS_AS_LIST, calls.LOADED_FIRST),
        primer=calls.LOADED_FIRST,
        in_table=True,
        when_printed={"verify": paths.lies_on_the_walk},
    ),
    Answers(
        "duplicates",
        25,
        calls.ROUTE,
        calls.route_calls,
        paths.is_route,
        paths.route_difference,
        covers=_is_ordinary,
        causes=diagnoses.ROUTE,
        other_forms=diagnoses.ROUTE_FORMS,
        call_forms=(calls.LOADED_FIRST,),
        idle=(lambda call: paths.without_repeats(call.args[0]),),
        stand_in=lambda cases: StandIn(),
        in_table=True,
    ),
    MoreCases(
        "any_size",
        10,
        of={"path": _is_beyond, "duplicates": _is_beyond, "load_maze": _is_large_file},
        needs="path",
        causes=diagnoses.SIZE,
        storage_follows_size=True,
    ),
    Memory("memory", 10, of=("load_maze", "path", "duplicates"), needs="path", storage_follows_size=True),
    RunTime("run_time", 10, of=("path", "duplicates"), needs="path"),
)
