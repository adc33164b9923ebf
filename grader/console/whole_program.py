"""A program whose calls give its arguments, files and keys, and whose answer is all that it prints."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.api.execution import Executable, Execution, Job
from grader.api.program import Call, Outcome
from grader.api.trial import case_of
from grader.console.base import SHOWN_OUTPUT, Console, executions
from grader.console.notation import BRACKETED, plain
from grader.core.model import Finding

_MAZES_FOR_UNSET_MEMORY = 4
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?")


class WholeProgram(Console):
    def __init__(self, executable: Executable) -> None:
        self._executable = executable

    def _answers(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        for run in self._run(calls):
            value = None if run.fault else run.output
            yield Outcome(value, run.fault, run.output[:SHOWN_OUTPUT], "str", run.seconds, run.is_costly)

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        calls = [call for each in rounds for call in each]
        for call, run in zip(calls, self._run(calls), strict=True):
            if finding := next(iter([*run.misuses, *run.leaks]), None):
                return replace(finding, case=case_of(call).id, private=case_of(call).private)
            if run.is_costly:
                return None
        public = [call for call in calls if not case_of(call).private]
        return self._executable.unset_read(
            [_job(call) for call in public[:_MAZES_FOR_UNSET_MEMORY]], _meaning
        )

    def _run(self, calls: Sequence[Call]) -> Iterator[Execution]:
        return executions(self._executable, map(_job, calls))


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
