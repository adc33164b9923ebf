"""The order of the checks. Every route is asked for before any is handed to render or save_path."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import permutations

from msgspec.structs import replace

from grader.api.lab import Judgement
from grader.api.program import Call, Case, Program, StandIn
from grader.api.trial import Examiner, Trial, Verify, judged_apart
from grader.core.model import CheckResult, Finding
from grader.labs.eight_way import diagnoses, generated, outputs, printed, routes, solvers


def judge(program: Program, cases: Sequence[Case]) -> Judgement:
    mazes = [case for case in cases if case.group != "generate"]
    tried = [solvers.try_solver(program, function, mazes) for function in solvers.SOLVERS]
    notes = _judge_searches_apart(program, tried, mazes)
    sizes = [case for case in cases if case.group == "generate"]
    has_slow_solver = any(solver.slow.failed for solver in tried)
    generate = _generate_check(program, sizes, has_slow_solver)
    for solver, other in permutations(tried) if generate.findings and not notes else ():
        if not solver.is_right and other.is_right and program.calls_on("generate_maze", solver.function):
            with _replacing(program, solver.function, StandIn(like=other.function)):
                retried = _generate_check(program, sizes, has_slow_solver)
            if not retried.findings:
                generate, notes = retried, [judged_apart("generate_maze", solver.function)]
    checks = [
        generate,
        *(solver.check() for solver in tried),
        solvers.dead_maze_check(tried),
        *_output_checks(program, [case for case in mazes if "route" in case.key]),
        solvers.run_time_check(tried),
    ]
    tallies = [tally for solver in tried for tally in (solver.live + solver.dead).tallies(solver.function)]
    timings = [timing for solver in tried if solver.growth for timing in solver.growth.timings]
    return Judgement(checks, tallies, timings, notes + solvers.dead_maze_notes(tried))


def _judge_searches_apart(
    program: Program, tried: list[solvers.Solver], mazes: Sequence[Case]
) -> list[Finding]:
    """Replaces in `tried` a search that fails only by calling the other, say to ask if the maze is dead."""
    notes = []
    for index, (solver, other) in enumerate(permutations(tried)):
        if (
            solver.check().findings
            and not other.is_right
            and program.calls_on(solver.function, other.function)
        ):
            with _replacing(program, other.function, StandIn()):
                again = solvers.try_solver(program, solver.function, mazes)
            if not again.check().findings:
                # Without the other search, it may no longer know a dead maze.
                tried[index] = again if again.dead.ok else replace(again, dead=solver.dead)
                notes.append(judged_apart(solver.function, other.function))
    return notes


@contextmanager
def _replacing(program: Program, faulty: str, stand_in: StandIn) -> Iterator[None]:
    program.restart({faulty: stand_in})
    yield
    program.restart({})


def replay(program: Program, case: Case) -> Judgement:
    if case.group == "generate":
        return Judgement([_generate_check(program, [case], has_slow_solver=False)])
    checks = []
    for function in solvers.SOLVERS:
        trial = Examiner(program).trial(solvers.calls(function, [case]), routes.is_right)
        # One maze is too little to tell a cause by, except a wall on an end.
        causes = diagnoses.DEAD if routes.is_dead(case) else {}
        checks.append(CheckResult.of(function, *trial.findings(routes.difference, causes)))
    return Judgement([*checks, *_output_checks(program, [case] * ("route" in case.key))])


def _generate_check(program: Program, cases: Sequence[Case], has_slow_solver: bool) -> CheckResult:
    examiner = Examiner(program)
    calls = [call for case in sorted(cases, key=lambda case: case.size) for call in generated.calls(case)]
    trial = examiner.trial(calls, generated.is_maze)
    if has_slow_solver and all(map(solvers.is_slowness, trial.failed)):
        # A generator may well test its mazes with that solver, whose slowness costs only run_time.
        passed = Trial(calls, [attempt for attempt in trial.attempts if attempt.passed])
        trial = trial if _sameness(passed) else passed
    findings = trial.findings(generated.difference, generated.DIAGNOSES)
    return CheckResult.of(
        "generate", *findings, None if findings else examiner.carried_over or _sameness(trial)
    )


def _sameness(trial: Trial) -> Finding | None:
    return generated.sameness([grid for a in trial.attempts if (grid := generated.as_grid(a.value))])


def _output_checks(program: Program, cases: Sequence[Case]) -> list[CheckResult]:
    pictures = [call for case in cases for call in outputs.render_calls(case)]
    live = [case for case in cases if case.key["route"]]
    files = [outputs.save_call(case) for case in live]
    files += [outputs.save_call(case, over_old_file=True) for case in live[:1]]
    if program.prints_answers:
        drawn, saved = printed.try_pictures(program, pictures), printed.try_files(program, files)
    else:
        drawn = _try_with_routes(program, pictures, outputs.is_picture)
        saved = _try_with_routes(program, files, outputs.is_saved)
    return [
        CheckResult.of("render", *drawn.findings(outputs.picture_difference, outputs.PICTURE)),
        CheckResult.of("save_path", *saved.findings(outputs.file_difference, outputs.FILE)),
    ]


def _try_with_routes(program: Program, calls: Sequence[Call], verify: Verify) -> Trial:
    """A route's cells come as tuples, or as lists to code that is written for those."""
    examiner = Examiner(program)
    trial = examiner.trial(calls, verify)
    if not trial.cut_short:
        trial = examiner.in_other_form(trial, lambda call: replace(call, tuples=()), verify) or trial
    return Trial(trial.calls, trial.attempts, trial.absent or examiner.carried_over)
