"""The lab's checks. Every route is asked for before any is handed to render or save_path."""

from collections.abc import Iterator
from functools import partial

from grader.api.check import Answers, Check, MoreCases, RunTime, is_plain
from grader.api.program import Call, Case, StandIn, Verify
from grader.labs.eight_way import generated, outputs, printed
from grader.labs.eight_way.grids import as_lists
from grader.labs.search import diagnoses, routes


def _is_live(case: Case) -> bool:
    return is_plain(case) and bool(case.key.get("shortest"))


def _is_dead(case: Case) -> bool:
    return "shortest" in case.key and routes.is_dead(case)


def _search_calls(function: str, case: Case) -> Iterator[Call]:
    yield Call(function, (as_lists(case.grid),), case, likely=(case.key["shortest"],))


def _search(function: str, points: int, verify: Verify, twin: str) -> Answers:
    return Answers(
        function,
        points,
        function,
        partial(_search_calls, function),
        verify,
        routes.difference,
        covers=_is_live,
        causes=diagnoses.LIVE,
        other_forms=diagnoses.other_forms(verify),
        stand_in=lambda cases: StandIn(like=twin),
        may_be_slow=lambda case: not case.key["gentle"],
        symptom=routes.symptom,
        in_table=True,
    )


CHECKS: tuple[Check, ...] = (
    Answers(
        "generate",
        15,
        "generate_maze",
        generated.calls,
        generated.is_maze,
        generated.difference,
        covers=lambda case: case.group == "generate",
        causes=generated.CAUSES,
        other_forms=generated.FORMS,
        together=generated.sameness,
    ),
    _search("find_path", 20, routes.is_any_route, twin="shortest_path"),
    _search("shortest_path", 25, routes.is_shortest_route, twin="find_path"),
    MoreCases(
        "dead_maze",
        10,
        of={"find_path": _is_dead, "shortest_path": _is_dead},
        causes=diagnoses.DEAD,
        other_forms=diagnoses.DEAD_FORMS,
    ),
    Answers(
        "render",
        10,
        "render",
        outputs.render_calls,
        outputs.is_picture,
        outputs.picture_difference,
        covers=lambda case: "route" in case.key,
        causes=outputs.PICTURE_CAUSES,
        other_forms=outputs.PICTURE_FORMS,
        call_forms=(outputs.CELLS_AS_LISTS,),
        when_printed=printed.PICTURES,
    ),
    Answers(
        "save_path",
        10,
        "save_path",
        outputs.save_calls,
        outputs.is_saved,
        outputs.file_difference,
        covers=lambda case: bool(case.key.get("route")),
        causes=outputs.FILE_CAUSES,
        other_forms=outputs.FILE_FORMS,
        call_forms=(outputs.CELLS_AS_LISTS,),
        when_printed=printed.FILES,
    ),
    RunTime("run_time", 10, of=("shortest_path",), needs="shortest_path", causes=diagnoses.SLOW),
)
