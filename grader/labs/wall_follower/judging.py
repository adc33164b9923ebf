"""The order of the checks, and which failure counts against which.

Every walk is asked for before any is handed to remove_backtracking, since that input is its answer.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from grader.api.lab import Judgement
from grader.api.program import Call, Case, Program, StandIn
from grader.api.trial import Attempt, Examiner, Trial, Verify, case_of, judged_apart
from grader.core.model import CheckResult, Finding, Timing, Verdict
from grader.engine.growth import excusing_slowness, measure_growth
from grader.labs.wall_follower import diagnoses, loading, paths
from grader.labs.wall_follower.calls import ROUTE, WALK, loaded_first, route_call, walk_call
from grader.labs.wall_follower.movement import judge_movement

_SPECIAL_GROUPS = ("ladder", "reserve", "memory", "loading")
_LOADED_GROUPS = ("maze1", "wide-and-tall")


class _Sorted(Struct):
    ordinary: list[Case]
    beyond: list[Case]
    ladder: list[Case]
    reserve: list[Case]
    memory: list[Case]
    loading: list[Case]


class _Tried(NamedTuple):
    """A function on the ordinary mazes, and the way of calling it that suited."""

    trial: Trial
    call: Callable[[Case], Call]


class _Sizes(Struct):
    """How a function fares beyond ordinary mazes."""

    trial: Trial
    size_findings: list[Finding] = []
    time_finding: Finding | None = None
    timings: list[Timing] = []


@lru_cache(maxsize=4)
def _sort(cases: tuple[Case, ...]) -> _Sorted:
    ladder, *special = ([case for case in cases if case.group == group] for group in _SPECIAL_GROUPS)
    plain = [case for case in cases if case.group not in _SPECIAL_GROUPS]
    ordinary = [case for case in plain + ladder if paths.is_ordinary(case)]
    ordinary.sort(key=lambda case: case.group == "letters")  # last, so that a loop on them hides nothing
    beyond = sorted((case for case in plain if not paths.is_ordinary(case)), key=lambda case: case.size)
    return _Sorted(ordinary, beyond, ladder, *special)


def _walk_rule(program: Program) -> Verify:
    return paths.is_between_walk_and_route if program.prints_answers else paths.is_walk


def _try_loading(examiner: Examiner, cases: Sequence[Case]) -> Trial:
    calls = [loading.load_call(case, layout) for case in cases for layout in loading.LAYOUTS]
    return examiner.trial(calls, loading.is_loaded)


def _try_solver(
    examiner: Examiner, cases: Sequence[Case], loaded: Trial, stand_ins: dict[str, StandIn]
) -> tuple[_Tried, dict[str, StandIn]]:
    """Also gives the stand-ins under which it fared best, and leaves the program with them."""
    program, walked = examiner.program, _try_walking(examiner, cases, loaded)
    others: list[dict[str, StandIn]] = []
    if stand_ins and walked.trial.failed:
        others.append({})  # mistakes may cancel out, as when the headings are in another order throughout
    if walked.trial.crashed and program.calls_on(WALK, ROUTE) and not _try_routing(examiner, cases).trial.ok:
        others.append(stand_ins | {ROUTE: StandIn()})  # called only to print its length, say
    for other in others:
        program.restart(other)
        if (again := _try_walking(examiner, cases, loaded)).trial.ok:
            return again, other
    if others:
        program.restart(stand_ins)
    return walked, stand_ins


def _try_walking(examiner: Examiner, cases: Sequence[Case], loaded: Trial) -> _Tried:
    """Cells come as the student's own loader gives them, a string or a list, unless only the other works."""
    as_list = loaded.ok and not isinstance(loaded.attempts[0].value[0], str)
    rule = _walk_rule(examiner.program)
    calls = [walk_call(case, as_list) for case in cases]
    if not loaded.cut_short:  # so that a walk that hangs at once has no stale global to blame
        calls[0] = loaded_first(calls[0])
    trial = examiner.trial(calls, rule)
    if not trial.cut_short and (
        other := examiner.in_other_form(trial, lambda call: walk_call(case_of(call), not as_list), rule)
    ):
        trial, as_list = other, not as_list
    trial, call = _loading_if_needed(examiner, trial, lambda case: walk_call(case, as_list), rule)
    if trial.cut_short and len(trial.attempts) > 1:
        # A mistake about the width often loops. The square mazes that were not reached tell which it is.
        squares = [call for call in trial.calls[len(trial.attempts) :] if _is_square(case_of(call))]
        squares.sort(key=lambda call: (case_of(call).grid.width != 17, case_of(call).size))
        trial = Trial(trial.calls, [*trial.attempts, *examiner.trial(squares, rule).attempts])
    return _Tried(trial, call)


def _try_routing(examiner: Examiner, cases: Sequence[Case]) -> _Tried:
    trial = examiner.trial([route_call(case) for case in cases], paths.is_route)
    return _loading_if_needed(examiner, trial, route_call, paths.is_route)


def _loading_if_needed(
    examiner: Examiner, trial: Trial, call: Callable[[Case], Call], rule: Verify
) -> _Tried:
    if trial.failed and not trial.ended_at_once and not examiner.program.lacks("load_maze"):
        other = examiner.in_other_form(trial, loaded_first, rule)
        if other and len(other.failed) <= len(trial.failed):
            return _Tried(other, lambda case: loaded_first(call(case)))
    return _Tried(trial, call)


def _is_square(case: Case) -> bool:
    return case.grid.width == case.grid.height


def _try_sizes(
    examiner: Examiner,
    cases: _Sorted,
    tried: _Tried,
    verify: Verify,
    difference: Callable[[Attempt], Finding],
) -> _Sizes:
    ordinary, call = tried
    beyond = [call(case) for case in cases.beyond]
    if not ordinary.ok:  # only for the table
        return _Sizes(
            ordinary + (Trial(beyond, []) if ordinary.cut_short else examiner.trial(beyond, verify))
        )
    rungs = [call(case) for case in cases.ladder]
    growth = measure_growth(examiner, rungs, lambda: call(cases.reserve[0]), verify)
    large = [call for call in rungs if not paths.is_ordinary(case_of(call))]
    climbed = Trial(large, growth.trial.attempts[len(rungs) - len(large) :])
    whole = ordinary + excusing_slowness(examiner.trial(beyond, verify) + climbed, growth)
    return _Sizes(whole, whole.findings(difference, diagnoses.SIZE), growth.finding, growth.timings)


def judge(program: Program, all_cases: Sequence[Case]) -> Judgement:
    examiner, cases = Examiner(program), _sort(tuple(all_cases))
    checks, stand_ins = judge_movement(examiner, all_cases)

    firsts = {case.group: case for case in reversed(cases.ordinary) if case.group in _LOADED_GROUPS}
    loaded = _try_loading(examiner, [*firsts.values(), *cases.loading])
    walker, stand_ins = _try_solver(examiner, cases.ordinary, loaded, stand_ins)
    walks = _try_sizes(examiner, cases, walker, _walk_rule(program), paths.walk_difference)
    with _with_own_route(program, stand_ins):
        router = _try_routing(examiner, cases.ordinary)
        routes = _try_sizes(examiner, cases, router, paths.is_route, paths.route_difference)
    walked, routed = walker.trial, router.trial
    checks += _main_checks(loaded, walked, routed)

    if walked.ok:
        # The course's large mazes, and the widest.
        large = [case for case in cases.beyond if case.group.startswith("maze") or case.grid.width > 1000]
        calls = [loading.load_call(case) for case in large] if loaded.ok else []
        too_large = examiner.trial(calls, loading.is_loaded).findings(loading.difference)
        rounds = [
            [
                *[loading.load_call(case)] * loaded.ok,
                walker.call(case),
                *[router.call(case)] * routed.ok,
            ]
            for case in cases.memory
        ]
        checks += [
            CheckResult.of("any_size", *(walks.size_findings or routes.size_findings or too_large)),
            CheckResult.of("memory", examiner.carried_over or program.memory_fault(rounds)),
            CheckResult.of("run_time", walks.time_finding, routes.time_finding),
        ]
    else:
        verdict = next(check.verdict for check in checks if check.id == "path")
        needs = Finding("needs-solver", verdict=Verdict.MISSING if verdict.graded else verdict)
        checks += [CheckResult.of(check, needs) for check in ("any_size", "memory", "run_time")]
    tallies = walks.trial.tallies("path") + routes.trial.tallies("duplicates")
    notes = _notes(stand_ins) if any(tally.run for tally in tallies if tally.check == "path") else []
    return Judgement(checks, tallies, walks.timings + routes.timings, notes)


def replay(program: Program, case: Case, cases: Sequence[Case]) -> Judgement:
    examiner = Examiner(program)
    checks, stand_ins = judge_movement(examiner, cases)
    loaded = _try_loading(examiner, [case])
    walker, stand_ins = _try_solver(examiner, [case], loaded, stand_ins)
    with _with_own_route(program, stand_ins):
        routed = _try_routing(examiner, [case]).trial
    return Judgement([*checks, *_main_checks(loaded, walker.trial, routed)], notes=_notes(stand_ins))


@contextmanager
def _with_own_route(program: Program, stand_ins: Mapping[str, StandIn]) -> Iterator[None]:
    if ROUTE in stand_ins:
        program.restart({name: each for name, each in stand_ins.items() if name != ROUTE})
    yield
    if ROUTE in stand_ins:
        program.restart(stand_ins)


def _notes(stand_ins: Mapping[str, StandIn]) -> list[Finding]:
    moves = ", ".join(name for name in stand_ins if name != ROUTE)
    notes = [Finding("stand-in-used", {"functions": moves})] if moves else []
    return notes + [judged_apart(WALK, ROUTE)] * (ROUTE in stand_ins)


def _main_checks(loaded: Trial, walked: Trial, routed: Trial) -> list[CheckResult]:
    return [
        CheckResult.of("load_maze", *loaded.findings(loading.difference, loading.DIAGNOSES)),
        CheckResult.of("path", *walked.findings(paths.walk_difference, diagnoses.WALK)),
        CheckResult.of("duplicates", *routed.findings(paths.route_difference, diagnoses.ROUTE)),
    ]
