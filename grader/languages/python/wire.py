"""The messages between the judge and a Python child."""

from typing import Any, Literal

from msgspec import Raw, Struct

from grader.api.program import StandIn

TroubleKind = Literal[
    "syntax-error",
    "exception",
    "endless-recursion",
    "out-of-memory",
    "asks-for-input",
    "exits",
    "not-written",
    "not-allowed",
    "no-such-module",
    "wrong-parameters",
    "endless-output",
    "unusable-answer",
    "answer-too-large",
]


_NONE = Raw(b"\xc0")


class Hook(Struct, frozen=True):
    """A function that students write."""

    spelling: str
    parameters: list[str]
    cells: list[int]  # the arguments that are tuples: (row, column)


class Setup(Struct, frozen=True):
    hooks: dict[str, Hook]  # by role
    recursion_limit: int
    longest_pause: float
    numpy: bool


class Load(Struct, tag=True, array_like=True):
    files: list[tuple[str, list[str]]]  # the best first, each with the roles that it may fill
    scripts: dict[str, str]  # the file of each role that is a whole program
    modules: list[str]  # all the student's Python files
    skipped: list[tuple[str, int]]  # top-level statements that hung or crashed an earlier child
    stand_ins: dict[str, StandIn]
    output_limit: int


class Question(Struct, array_like=True, gc=False):
    """A call, without its case or anything else that tells the answer."""

    role: str
    args: list[Any]
    output_limit: int
    reply_limit: int
    kept_output: int  # characters, from the end: an answer follows all that was printed to debug it
    files: dict[str, str]
    collect: str
    seed: int | None
    members: dict[int, str]
    cell_lists: tuple[int, ...]  # the arguments that are lists of tuples
    before: tuple[Raw, ...]
    observe: int | None
    sorts_sets: bool
    keys: str


class Batch(Struct, tag=True, array_like=True):
    questions: list[Raw]  # each a Question
    apart: bool


class Weigh(Struct, tag=True, array_like=True):
    """Asks how many bytes each of the student's top-level names holds on to."""


class Trouble(Struct, frozen=True, array_like=True):
    kind: TroubleKind
    text: str = ""
    file: str = ""
    line: int = 0

    @property
    def is_fatal(self) -> bool:
        """It hit a limit, which would take as long again on every further case."""
        return self.kind in ("out-of-memory", "endless-output")


class Loaded(Struct, array_like=True):
    found: dict[str, str]  # the file of each function
    troubles: list[Trouble]


class Response(Struct, array_like=True):
    value: Raw = _NONE
    type_name: str = ""
    output: str = ""
    trouble: Trouble | None = None
    micros: int = 0
