"""What all driven programs share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from grader.api.execution import Executable, Execution, Job
from grader.api.program import Call, Case, Outcome
from grader.core.errors import GraderError
from grader.core.model import Doubt, Finding, Verdict

SHOWN_OUTPUT = 2000  # characters
_MAZES_FOR_UNSET_MEMORY = 4


class Console(ABC):
    """Answers the calls to roles that have a dialogue. Its methods mean what Program's do."""

    notes: tuple[Finding, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    def lacks(self, role: str) -> Finding | None:
        return None

    def run(self, calls: Sequence[Call]) -> list[Outcome]:
        """Calls to one role. It stops after a fatal one."""
        outcomes = []
        for outcome in self._answers(calls) if calls else ():
            outcomes.append(outcome)
            if outcome.fatal:
                break
        return outcomes

    @abstractmethod
    def _answers(self, calls: Sequence[Call]) -> Iterator[Outcome]: ...

    def restart(self) -> None:  # noqa: B027
        """Every run is fresh, so only those that are timed are made anew."""

    def carries_over(self, role: str) -> Finding | None:
        return None

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        return None

    def _note(self, finding: Finding) -> None:
        if finding not in self.notes:
            self.notes += (finding,)

    def _doubt(self, label: str) -> None:
        if Doubt(label) not in self.doubts:
            self.doubts += (Doubt(label),)

    def _told(self, finding: Finding) -> Finding:
        """What leaves a check without a mark is also a reason for review."""
        if not finding.verdict.graded:
            self._doubt(finding.label)
        return finding


def unmarked(label: str) -> Finding:
    return Finding(label, verdict=Verdict.NOT_CHECKED)


def executions(executable: Executable, jobs: Iterable[Job]) -> Iterator[Execution]:
    """In as few batches as may be. The jobs after a costly one run only if they are asked for."""
    waiting = list(jobs)
    while waiting:
        if not (done := executable.execute(waiting)):
            raise GraderError("a batch of runs gave no result")
        yield from done
        waiting = waiting[len(done) :]


def on_case(case: Case, finding: Finding) -> Finding:
    return replace(finding, case=case.id, private=case.private)


def first_memory_fault(
    executable: Executable, jobs: Sequence[Job], meaning: Callable[[Execution], object]
) -> Finding | None:
    """A misuse or a leak in any job; or unset memory that changes the `meaning` of one of the first few."""
    for job, run in zip(jobs, executions(executable, jobs), strict=True):
        if finding := run.memory_fault:
            return on_case(job.case, finding) if job.case else finding
        if run.is_costly:
            return None
    public = [job for job in jobs if not (job.case and job.case.private)]
    return executable.unset_read(public[:_MAZES_FOR_UNSET_MEMORY], meaning)
