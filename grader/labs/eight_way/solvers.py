"""The checks on find_path and shortest_path, and which failure counts against which.

On a gentle maze even a search that tries every possible path ends at once, so any failure there is the
function's own. On the others, running out of time or memory is slowness, and costs only run_time.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.api.program import Call, Case, Program
from grader.api.trial import Attempt, Examiner, Trial, Verify, case_of
from grader.core.model import CheckResult, Finding, Verdict
from grader.engine.growth import Growth, measure_growth
from grader.labs.eight_way import diagnoses, routes
from grader.labs.eight_way.grids import as_lists

SOLVERS = ("find_path", "shortest_path")
_SEEDED = ("random", "corridors")  # small, and none has a straight route
_ORDINARY = (*_SEEDED, "tricky")
_LIVE_MAZES_TO_SOLVE = 2


class Solver(Struct):
    """How one function fared."""

    function: str
    live: Trial
    dead: Trial
    slow: Trial  # the mazes on which it ran out of time or memory
    solves_some: bool
    solves_ordinary: bool
    carried_over: Finding | None = None
    growth: Growth | None = None

    @property
    def is_right(self) -> bool:
        return self.live.ok and self.dead.ok and not self.carried_over

    def check(self) -> CheckResult:
        findings = self.live.findings(routes.difference, diagnoses.LIVE)
        return CheckResult.of(self.function, *findings, None if findings else self.carried_over)


def calls(function: str, cases: Iterable[Case]) -> list[Call]:
    return [Call(function, (as_lists(case.grid),), case) for case in cases]


def is_slowness(attempt: Attempt) -> bool:
    fault = attempt.outcome.fault
    return bool(fault and fault.verdict in (Verdict.OUT_OF_TIME, Verdict.OUT_OF_MEMORY))


def try_solver(program: Program, function: str, cases: Sequence[Case]) -> Solver:
    examiner = Examiner(program)
    gentle = calls(function, (case for case in cases if case.key["gentle"] and case.group != "ladder"))
    live = examiner.trial([call for call in gentle if not _is_dead(call)], routes.is_right)
    found = Counter(attempt.case.group for attempt in live.attempts if _is_found(attempt))
    asked = Counter(case_of(call).group for call in live.calls)
    solves_some = sum(found[group] for group in _SEEDED) >= _LIVE_MAZES_TO_SOLVE
    solves_ordinary = all(found[group] == asked[group] for group in _ORDINARY)
    solver = Solver(function, live, Trial([], []), Trial([], []), solves_some, solves_ordinary)
    if solver.solves_some:
        solver.dead = examiner.trial([call for call in gentle if _is_dead(call)], routes.is_right)
    solver.carried_over = examiner.carried_over or program.carries_over(function)
    if solver.solves_ordinary:
        _try_larger(examiner, solver, cases)
    return solver


def _is_found(attempt: Attempt) -> bool:
    if attempt.passed or attempt.outcome.fault:
        return attempt.passed
    return diagnoses.is_right_but_for_a_slip(attempt.call, attempt.value)


def _is_dead(call: Call) -> bool:
    return routes.is_dead(case_of(call))


def _try_larger(examiner: Examiner, solver: Solver, cases: Sequence[Case]) -> None:
    """A solver that has already lost its own check is run on for the sake of the other checks."""
    verify: Verify = routes.is_right if solver.live.ok else diagnoses.is_right_but_for_a_slip
    rungs = calls(solver.function, (case for case in cases if case.group == "ladder"))
    others = (case for case in cases if not case.key["gentle"] and case.group != "ladder")
    larger = calls(solver.function, sorted(others, key=lambda case: case.size))
    if solver.dead.cut_short:  # it would only hang again
        larger = [call for call in larger if not _is_dead(call)]
    tried = examiner.trial(larger, verify)
    if any(map(is_slowness, tried.failed)):
        tried += Trial(rungs, [])
    elif solver.function == "shortest_path":
        solver.growth = measure_growth(examiner, rungs, None, verify)
        tried += solver.growth.trial
    else:
        tried += examiner.trial(rungs[-1:], verify)  # the longest route
    slow = [attempt for attempt in tried.failed if is_slowness(attempt)]
    solver.slow = Trial([attempt.call for attempt in slow], slow)

    def part(dead: bool) -> Trial:
        attempts = [a for a in tried.attempts if _is_dead(a.call) == dead and not is_slowness(a)]
        return Trial([call for call in tried.calls if _is_dead(call) == dead], attempts)

    solver.dead += part(dead=True)
    if solver.live.ok:
        solver.live += part(dead=False)


def dead_maze_check(solvers: Sequence[Solver]) -> CheckResult:
    """Judged on the functions that solve live mazes; the others have lost their own checks."""
    working = [solver for solver in solvers if solver.solves_some]
    if not working:
        return CheckResult.of("dead_maze", _needs("needs-a-live-solver", solvers))
    for solver in working:
        if findings := _unexplained(solver).findings(routes.difference, diagnoses.DEAD):
            return CheckResult.of("dead_maze", *findings)
    return CheckResult.of("dead_maze")


def dead_maze_notes(solvers: Sequence[Solver]) -> list[Finding]:
    excused = (solver for solver in solvers if solver.dead.failed and _unexplained(solver).ok)
    return [Finding("dead-mazes-excused", {"function": solver.function}) for solver in excused]


def _unexplained(solver: Solver) -> Trial:
    """The dead mazes, without failures that repeat one on a live maze, if it knows any for dead."""
    dead = solver.dead
    if dead.ok or not any(a.passed and a.case.group == "dead" for a in dead.attempts):
        return dead
    known = {_symptom(attempt) for attempt in solver.live.failed} - {None}
    return Trial(dead.calls, [a for a in dead.attempts if a.passed or _symptom(a) not in known])


def _symptom(attempt: Attempt) -> object:
    if fault := attempt.outcome.fault:
        return (fault.label, fault.place) if fault.verdict.graded and not attempt.outcome.fatal else None
    flaw = routes.first_flaw(attempt.case.grid, routes.as_cells(attempt.value) or [])
    # A wrong start is no symptom: it hides all that comes after it.
    return flaw.label if flaw and flaw.label in ("leaves-the-grid", "wrong-end") else None


def run_time_check(solvers: Sequence[Solver]) -> CheckResult:
    finder, shortest = solvers
    if not shortest.solves_ordinary:
        return CheckResult.of("run_time", _needs("needs-shortest-path", [shortest]))
    for solver in (shortest, finder):
        if solver.slow.failed:
            # Cost that merely grows too fast gets through the open mazes, and stops on the ladder.
            explodes = {"search-explodes": lambda trial: trial.failed[0].case.group != "ladder"}
            return CheckResult.of("run_time", *solver.slow.findings(routes.difference, explodes))
    return CheckResult.of("run_time", shortest.growth.finding if shortest.growth else None)


def _needs(label: str, solvers: Sequence[Solver]) -> Finding:
    """Where a solver could not be judged, neither can what depends on it."""
    verdicts = [solver.check().verdict for solver in solvers]
    return Finding(label, verdict=next((v for v in verdicts if not v.graded), Verdict.MISSING))
