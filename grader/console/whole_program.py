"""A program whose calls give its arguments, files and keys, and whose answer is all that it prints."""

import re
from collections.abc import Iterator, Sequence

from grader.api.execution import Executable, Execution, Job
from grader.api.program import Call, Outcome
from grader.console.base import SHOWN_OUTPUT, Console, executions, first_memory_fault
from grader.console.notation import BRACKETED, plain
from grader.core.model import Finding

_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?")


class WholeProgram(Console):
    def __init__(self, executable: Executable) -> None:
        self._executable = executable

    def _answers(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        for run in executions(self._executable, map(_job, calls)):
            # "No route" is often told as an error.
            printed = run.output if run.output.strip() else run.errors
            value = None if run.fault else printed
            yield Outcome(value, run.fault, printed[:SHOWN_OUTPUT], "str", run.seconds, run.is_costly)

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        jobs = [_job(call) for calls in rounds for call in calls]
        return first_memory_fault(self._executable, jobs, _meaning)


def _meaning(run: Execution) -> object:
    """Its cells, words and pictures. Other numbers may be times, which differ from run to run."""
    text = plain(run.output)
    return BRACKETED.findall(text), _NUMBER.sub("", text)


def _job(call: Call) -> Job:
    return Job(
        arguments=[str(argument) for argument in call.args],
        files={name: text.encode() for name, text in call.files.items()},
        keys=call.keys,
        size=call.case.size if call.case else 0,
        case=call.case,
    )
