"""Where labs and languages meet: a lab makes calls, and a language has the student's code answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.api.outline import Outline, reached_from
from grader.core.model import Doubt, Edit, Finding, Place
from grader.core.text import squash
from grader.maze.grid import Grid

# A hand-in: contents by relative path, with forward slashes.
Files = Mapping[str, bytes]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What one call may use. Time and output grow with the call's size."""

    cpu_seconds: float = 0.4
    wait_seconds: float = 2.0
    memory_mb: int = 512
    output_kb: int = 256
    total_seconds: float = 60  # of one whole submission

    def cpu_for(self, size: int) -> float:
        return self.cpu_seconds * (1 + min(size / 200, 12))

    def output_for(self, size: int) -> int:
        return self.output_kb * 1024 * (64 + size) // 64


class Case(Struct, frozen=True, eq=False):
    """A maze with the reference's answers. It is plain data, so it can be cached and frozen."""

    id: str
    group: str  # a row of the report's table
    grid: Grid
    size: int  # how much work a right answer takes, such as the length of the walk
    key: dict[str, Any]
    private: bool = False  # the instructor's secret
    draw: int = 0  # 0 for a fixed case, 1 from the public seed, 2 from a seed that no kit holds

    @property
    def is_named(self) -> bool:
        """A maze such as maze1, which is a group by itself."""
        return self.id == self.group


class Call(Struct, frozen=True, gc=False, eq=False):
    """A lab that makes the same object for every student saves a language from encoding it again."""

    function: str
    args: tuple[Any, ...]
    case: Case | None = None
    files: dict[str, str] = {}  # put in the working folder first
    collect: str = ""  # a file to read back afterwards; the outcome's value is then its bytes
    seed: int | None = None  # for the student's random numbers
    members: dict[int, str] = {}  # arguments to give as the student's own enum member of that name
    tuples: tuple[int, ...] = ()  # arguments that are lists of tuples; inner lists otherwise stay lists
    likely: tuple[Any, ...] = ()  # usual answers, which then need no decoding; they never reach the child
    before: "tuple[Call, ...]" = ()  # made first, for what they leave in the student's globals
    observe: int | None = None  # makes the value [what is returned, this argument afterwards, its output]
    sorts_sets: bool = False  # so that equal sets anywhere in the value become equal lists
    keys: str = ""  # typed into a whole program, whose arguments are `args`


# Whether a value, which may be any plain data at all, is a right answer to a call.
Verify = Callable[[Call, Any], bool]
# Turns a value into the terms in which it is judged. It may depend on nothing else, and neither may the
# verifier that follows it, since students who give the same value share the result.
Read = Callable[[Call, Any], Any]


class Outcome(Struct, frozen=True, gc=False):
    """What came of a call: plain data that nothing has vouched for yet, or a fault."""

    value: Any = None
    fault: Finding | None = None
    output: str = ""
    type_name: str = ""  # of the value, as the student's code returned it
    seconds: float = 0  # only for a call made alone is this CPU time read from outside, and fit to mark by
    fatal: bool = False  # it hit a limit or killed the process


class StandIn(Struct, frozen=True):
    """What takes a faulty function's place, so that those that call it can still be judged.

    With `rows`, a correct small function as a table: `rows[heading]` holds numbers (a, b, c), and it gives
    `a` if it takes only a heading, and otherwise `position + b * width + c`. With `like`, the student's own
    function of that name. With neither, one that gives its argument back.
    """

    rows: tuple[tuple[int, int, int], ...] = ()
    like: str = ""


class Program(ABC):
    """One submission, ready to answer. It is used from one thread, and closed afterwards."""

    files: tuple[str, ...] = ()  # those chosen for grading
    notes: tuple[Finding, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # A console program prints its answers, so a lab may accept more from it than from a function.
    prints_answers: bool = False
    isolates_calls: bool = False  # each starts from a fresh state, but for those `before` it
    spellings: Mapping[str, str] = {}  # what the student calls a lab's function, where that differs

    @abstractmethod
    def lacks(self, function: str) -> Finding | None:
        """Why `function` cannot be called, if it cannot."""

    def outlines(self) -> Sequence[Outline]:
        """Of the files that are graded, and those of the student's that they use."""
        return ()

    def place(self, file: str, line: int) -> Place | None:
        """With the code on that line, where the language has it."""
        return Place(file, line)

    def slips(self, calls: Sequence[Call], verify: Verify) -> Iterator[Edit]:
        """Small edits that may make all these calls to one function right, the likeliest first.

        The calls that failed come first, smallest first. Each edit is to the source as it is mended so far.
        One may be tried out, and undone, before the next is asked for.
        """
        return iter(())

    def mend(self, edits: Sequence[Edit]) -> None:
        """From now on, run the student's source with just these edits made in turn."""
        raise NotImplementedError

    def fixed_storage(self, wholly: bool = False) -> Finding | None:
        """After calls on large mazes: whether any of their storage has a fixed size, or `wholly` all."""
        return None

    def calls_on(self, function: str, other: str) -> bool:
        """Whether `function` may call `other`, and would call a stand-in for it instead."""
        caller, callee = (self.spellings.get(role, role) for role in (function, other))
        reached = (definition for _, definition in reached_from(caller, self.outlines()))
        return caller != callee and any(squash(callee) in map(squash, each.uses) for each in reached)

    def carries_over(self, function: str) -> Finding | None:
        """For a program that gets a process per call: what goes wrong once it has two mazes in one."""
        return None

    @abstractmethod
    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        """Make the calls in order, stopping after a fatal one. `apart` reloads the code before each."""

    @abstractmethod
    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        """Forget all that earlier calls left behind and, if given, change which functions are replaced."""

    @abstractmethod
    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        """Make each round of calls, a maze a round, and report memory that is kept or misused."""

    @abstractmethod
    def close(self) -> None: ...

    def respelled(self, findings: Sequence[Finding]) -> tuple[Finding, ...]:
        """The findings with functions named as the student knows them."""

        def respell(key: str, value: str | int) -> str | int:
            if key not in ("function", "functions"):
                return value
            return ", ".join(self.spellings.get(name, name) for name in str(value).split(", "))

        return tuple(
            replace(each, params={k: respell(k, v) for k, v in each.params.items()}) for each in findings
        )
