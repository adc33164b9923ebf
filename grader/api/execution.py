"""Runs of a student's code from a fresh state, with keys in and printed text out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Any

from msgspec import Struct

from grader.api.program import Call, Case, Files
from grader.core.model import Finding, Verdict

_SLOW_CRASH_SECONDS = 0.05


class Job(Struct, frozen=True):
    calls: Sequence[Call] = ()  # made one after another; without any, the whole program runs
    arguments: Sequence[str] = ()  # of the whole program
    files: Files = {}
    keys: str = ""  # what is typed; a few presses of Enter follow, for each "press Enter to go on"
    size: int = 0  # scales the limits
    seed: int = 1
    halt_on_overflow: bool = False
    # A tenth of the time will do, since only the start of its output is wanted. A batch is all so, or none.
    hurried: bool = False
    case: Case | None = None  # the maze in its files, whose width a stand-in needs


class Execution(Struct, frozen=True):
    output: str
    values: Sequence[Any] = ()  # of each call that came to its end
    seconds: float = 0
    fault: Finding | None = None  # why the run did not finish
    misuses: Sequence[Finding] = ()  # of memory, in order; one that writes has the parameter `writes`
    leaks: Sequence[Finding] = ()  # of the student's own allocations
    heap_bytes: int = 0  # the most that it had allocated at once
    written: Files = {}
    wanted_keys: bool = False  # it was ended while it waited for more to be typed
    errors: str = ""  # what it printed on standard error

    @property
    def hung(self) -> bool:
        """It was stopped at a limit."""
        return bool(self.fault and self.fault.verdict is not Verdict.CRASHED)

    @property
    def memory_fault(self) -> Finding | None:
        """The first misuse, or else the first leak."""
        return next(iter([*self.misuses, *self.leaks]), None)

    @property
    def is_costly(self) -> bool:
        """It failed, and too slowly to be worth seeing again on a hundred more mazes."""
        return self.hung or bool(self.fault and self.seconds > _SLOW_CRASH_SECONDS)


class Executable(ABC):
    """What a language gives the console package to drive."""

    roles: Collection[str]  # the functions that a job may call
    has_main: bool

    @abstractmethod
    def execute(self, jobs: Sequence[Job]) -> list[Execution]:
        """Run the jobs in order, stopping after a costly one. A batch is far cheaper than its jobs apart."""

    def unset_read(self, jobs: Sequence[Job], meaning: Callable[[Execution], object]) -> Finding | None:
        """Where memory that was never set is read, if what it holds changes the `meaning` of a run."""
        return None
