"""The order of the checks, and which failure counts against which.

Every walk is asked for before any is handed to remove_backtracking, since that input is its answer.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from grader.hookspecs import Judgement
from grader.judging.growth import excusing_slowness, measure_growth
from grader.judging.trial import Attempt, Examiner, Trial, Verify, case_of
from grader.labs.wall_follower import diagnoses, loading, paths
from grader.labs.wall_follower.movement import judge_movement
from grader.model import CheckResult, Finding, Timing, Verdict
from grader.program import Call, Case, Program

_SPECIAL_GROUPS = ("ladder", "reserve", "memory")
_LOADED_GROUPS = ("maze1", "letters", "wide-and-tall")


class _Sorted(Struct):
    ordinary: list[Case]
    beyond: list[Case]
    ladder: list[Case]
    reserve: list[Case]
    memory: list[Case]


class _Sizes(Struct):
    """How a function fares beyond ordinary mazes."""

    trial: Trial
    size_findings: list[Finding] = []
    time_finding: Finding | None = None
    timings: list[Timing] = []


@lru_cache(maxsize=4)
def _sort(cases: tuple[Case, ...]) -> _Sorted:
    ladder, reserve, memory = ([case for case in cases if case.group == group] for group in _SPECIAL_GROUPS)
    plain = [case for case in cases if case.group not in _SPECIAL_GROUPS]
    ordinary = [case for case in plain + ladder if paths.is_ordinary(case)]
    ordinary.sort(key=lambda case: case.group == "letters")  # last, so that a loop on them hides nothing
    beyond = sorted((case for case in plain if not paths.is_ordinary(case)), key=lambda case: case.size)
    return _Sorted(ordinary, beyond, ladder, reserve, memory)


@lru_cache(maxsize=1024)
def _walk_call(case: Case, as_list: bool) -> Call:
    grid = case.grid
    args = list(grid.cells) if as_list else grid.cells, grid.width, grid.height
    return Call("walk_maze", args, case, likely=(case.key["walk"], paths.steps_of(case)))


@lru_cache(maxsize=1024)
def _route_call(case: Case) -> Call:
    return Call("remove_backtracking", (case.key["walk"],), case, likely=(case.key["route"],))


def _walk_rule(program: Program) -> Verify:
    return paths.is_between_walk_and_route if program.prints_answers else paths.is_walk


def _try_loading(examiner: Examiner, cases: Sequence[Case]) -> Trial:
    calls = [loading.load_call(case, layout) for case in cases for layout in loading.LAYOUTS]
    return examiner.trial(calls, loading.is_loaded)


def _try_solver(
    examiner: Examiner, cases: Sequence[Case], loaded: Trial, notes: list[Finding]
) -> tuple[Trial, bool]:
    """With the stand-ins that `notes` tell of or, failing that, without: then the notes are cleared."""
    walked, as_list = _try_walking(examiner, cases, loaded)
    if notes and walked.failed:
        # The mistakes may cancel out, as when the headings are numbered in another order throughout.
        examiner.program.restart({})
        own = _try_walking(examiner, cases, loaded)
        if own[0].ok:
            notes.clear()
            return own
    return walked, as_list


def _try_walking(examiner: Examiner, cases: Sequence[Case], loaded: Trial) -> tuple[Trial, bool]:
    """Cells come as the student's own loader gives them, a string or a list. Says whether as a list."""
    as_list = loaded.ok and not isinstance(loaded.attempts[0].value[0], str)
    trial, switched = examiner.either(
        [_walk_call(case, as_list) for case in cases],
        lambda call: _walk_call(case_of(call), not as_list),
        _walk_rule(examiner.program),
    )
    as_list = as_list != switched
    if trial.cut_short and len(trial.attempts) > 1:
        # A mistake about the width often loops. The square mazes that were not reached tell which it is.
        squares = [call for call in trial.calls[len(trial.attempts) :] if _is_square(case_of(call))]
        squares.sort(key=lambda call: (case_of(call).grid.width != 17, case_of(call).size))
        trial = Trial(
            trial.calls, [*trial.attempts, *examiner.trial(squares, _walk_rule(examiner.program)).attempts]
        )
    return trial, as_list


def _is_square(case: Case) -> bool:
    return case.grid.width == case.grid.height


def _try_sizes(
    examiner: Examiner,
    cases: _Sorted,
    ordinary: Trial,
    call: Callable[[Case], Call],
    verify: Verify,
    difference: Callable[[Attempt], Finding],
) -> _Sizes:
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
    checks, notes = judge_movement(examiner, all_cases)

    firsts = {case.group: case for case in reversed(cases.ordinary) if case.group in _LOADED_GROUPS}
    loaded = _try_loading(examiner, list(firsts.values()))
    walked, as_list = _try_solver(examiner, cases.ordinary, loaded, notes)
    walks = _try_sizes(
        examiner,
        cases,
        walked,
        lambda case: _walk_call(case, as_list),
        _walk_rule(program),
        paths.walk_difference,
    )
    routed = examiner.trial([_route_call(case) for case in cases.ordinary], paths.is_route)
    routes = _try_sizes(examiner, cases, routed, _route_call, paths.is_route, paths.route_difference)
    checks += _main_checks(loaded, walked, routed)

    if walked.ok:
        # The course's large mazes, and the widest.
        large = [case for case in cases.beyond if case.group.startswith("maze") or case.grid.width > 1000]
        calls = [loading.load_call(case) for case in large] if loaded.ok else []
        too_large = examiner.trial(calls, loading.is_loaded).findings(loading.difference)
        rounds = [
            [
                *[loading.load_call(case)] * loaded.ok,
                _walk_call(case, as_list),
                *[_route_call(case)] * routed.ok,
            ]
            for case in cases.memory
        ]
        checks += [
            CheckResult.of("any_size", *(walks.size_findings or routes.size_findings or too_large)),
            CheckResult.of("memory", examiner.carried_over or program.keeps(rounds)),
            CheckResult.of("run_time", walks.time_finding, routes.time_finding),
        ]
    else:
        verdict = next(check.verdict for check in checks if check.id == "path")
        needs = Finding("needs-solver", verdict=Verdict.MISSING if verdict.graded else verdict)
        checks += [CheckResult.of(check, needs) for check in ("any_size", "memory", "run_time")]
    tallies = walks.trial.tallies("path") + routes.trial.tallies("duplicates")
    return Judgement(checks, tallies, walks.timings + routes.timings, [] if walked.absent else notes)


def replay(program: Program, case: Case, cases: Sequence[Case]) -> Judgement:
    examiner = Examiner(program)
    checks, notes = judge_movement(examiner, cases)
    loaded = _try_loading(examiner, [case])
    walked, _ = _try_solver(examiner, [case], loaded, notes)
    routed = examiner.trial([_route_call(case)], paths.is_route)
    return Judgement([*checks, *_main_checks(loaded, walked, routed)], notes=notes)


def _main_checks(loaded: Trial, walked: Trial, routed: Trial) -> list[CheckResult]:
    return [
        CheckResult.of("load_maze", *loaded.findings(loading.difference, loading.DIAGNOSES)),
        CheckResult.of("path", *walked.findings(paths.walk_difference, diagnoses.WALK)),
        CheckResult.of("duplicates", *routed.findings(paths.route_difference, diagnoses.ROUTE)),
    ]
