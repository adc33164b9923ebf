"""For checks whose right answer is whatever the instructor's solution gives."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.api.check import Answers
from grader.api.lab import Lab
from grader.api.program import Case, Program
from grader.core.errors import InputError
from grader.engine.examiner import Examiner


def with_answers_of(lab: Lab, solution: Program, cases: Sequence[Case]) -> list[Case]:
    """Each key gains `recorded`: the solution's answer, by function; and `sets`: those that gave one."""
    recorded: dict[Case, dict[str, object]] = {case: {} for case in cases}
    sets: dict[Case, list[str]] = {case: [] for case in cases}
    for check in lab.checks:
        if not isinstance(check, Answers) or check.id not in lab.matches:
            continue
        calls = [call for case in cases for call in check.calls(case)]
        trial = Examiner(solution, check.read).trial(calls, lambda call, value: True)
        if trial.absent:
            raise InputError(
                f"solution: the function of checks.{check.id} cannot be run ({trial.absent.label})."
            )
        for attempt in trial.attempts:
            if fault := attempt.outcome.fault:
                where = f" at {fault.place.file}:{fault.place.line}" if fault.place else ""
                maze = lab.write_maze(attempt.case.grid)[:2000]
                raise InputError(
                    f"solution: checks.{check.id} has no answer ({fault.label}{where}) on\n{maze}"
                )
            recorded[attempt.case][check.function] = attempt.value
            if attempt.outcome.type_name in ("set", "frozenset"):
                sets[attempt.case].append(check.function)
    return [replace(case, key=case.key | {"recorded": recorded[case], "sets": sets[case]}) for case in cases]
