"""The calls to functions that give their answers back, and do not print them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from grader.api.dialogue import FileScript
from grader.api.execution import Execution, Job
from grader.api.program import Call, Case, Outcome
from grader.api.trial import case_of
from grader.console.base import SHOWN_OUTPUT, executions, first_memory_fault
from grader.core.model import Finding, Verdict
from grader.languages.cpp.executable import CppExecutable

_ENDS = Finding("ends-the-program", verdict=Verdict.CRASHED)


def job_for(calls: Sequence[Call], case: Case | None) -> Job:
    files = {name: text.encode() for call in calls for name, text in call.files.items()}
    seed = (calls[-1].seed or 1) % (1 << 31)
    return Job(calls, files=files, size=case.size if case else 0, seed=seed, case=case)


def _outcome(call: Call, value: Any, run: Execution) -> Outcome:
    shown = run.output[:SHOWN_OUTPUT]
    if isinstance(value, Finding):
        return Outcome(fault=value, output=shown)
    type_name = "" if value is None else type(value).__name__
    if call.collect:
        value = run.written.get(call.collect)
    elif call.observe is not None:
        value = [*value, run.output]
    return Outcome(value, None, shown, type_name, run.seconds)


def failure(run: Execution, fatal: bool) -> Outcome:
    return Outcome(
        fault=run.fault or _ENDS, output=run.output[:SHOWN_OUTPUT], seconds=run.seconds, fatal=fatal
    )


def call_apart(executable: CppExecutable, calls: Sequence[Call]) -> Iterator[Outcome]:
    jobs = [job_for([*call.before, call], call.case) for call in calls]
    for job, run in zip(jobs, executions(executable, jobs), strict=True):
        is_answered = len(run.values) == len(job.calls)
        yield _outcome(job.calls[-1], run.values[-1], run) if is_answered else failure(run, run.is_costly)


def memory_fault(executable: CppExecutable, rounds: Sequence[Sequence[Call]]) -> Finding | None:
    jobs = [job_for(calls, calls[0].case) for calls in rounds if calls]
    return first_memory_fault(executable, jobs, lambda run: list(run.values))


def call_in_maze(executable: CppExecutable, script: FileScript, calls: Sequence[Call]) -> list[Outcome]:
    """For small functions in a program that keeps its maze in globals, at which they may look."""
    groups = [list(group) for _, group in groupby(calls, case_of)]
    first = None
    # The loader may crash, and the function may need what only the solver allocates.
    for roles in ([script.load], [], [script.load, script.solve]):
        if all(role in executable.roles for role in roles):
            outcomes = _call_after(executable, script, roles, groups)
            fault = outcomes[-1].fault if outcomes else None
            if outcomes and not fault:
                return outcomes
            first = first or outcomes
            if fault and fault.verdict is not Verdict.CRASHED:
                break
    return first or []


def _call_after(
    executable: CppExecutable, script: FileScript, roles: list[str], groups: list[list[Call]]
) -> list[Outcome]:
    """The outcomes up to the first fault; none if that lies in one of `roles`."""
    jobs = []
    for calls in groups:
        case = case_of(calls[0])
        loading = Call(script.load, (script.file,), files={script.file: script.text.write(case.grid)})
        first = [loading if role == script.load else Call(role, ()) for role in roles]
        jobs.append(job_for([*first, *calls], case))
    outcomes: list[Outcome] = []
    for calls, run in zip(groups, executions(executable, jobs), strict=True):
        if len(run.values) < len(roles):
            return []
        answers = run.values[len(roles) :]
        outcomes += [_outcome(call, value, run) for call, value in zip(calls, answers, strict=False)]
        if len(answers) < len(calls):
            return [*outcomes, failure(run, fatal=True)]
    return outcomes
