"""A lab: its signatures, cases and checks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct

from grader.api.program import Case, Files, Program
from grader.api.signature import Signature
from grader.core.model import CheckResult, Finding, Tally, Timing
from grader.maze.grid import Grid


class Judgement(Struct, frozen=True):
    checks: Sequence[CheckResult]
    tallies: Sequence[Tally] = ()
    timings: Sequence[Timing] = ()
    notes: Sequence[Finding] = ()


class Lab(ABC):
    """The rules of one assignment, for every language."""

    name: str
    weights: ClassVar[Mapping[str, int]]  # points by check, in the order of the report
    hooks: type  # a class with a `hookspec` for each function that students write
    folder: Path  # holds messages/LANG.toml; for a handout also task/LANG.md and starter/LANGUAGE/
    recursion_limit = 1000
    tools = ""  # "module:class" of its grader.maze.tools.Tools, for `grade solve` and `grade generate`
    # For languages that need more than the hooks to drive this lab: "module:callable" by language.
    adapters: ClassVar[Mapping[str, str]] = {}

    @property
    def functions(self) -> dict[str, tuple[str, ...]]:
        """The parameter names of each function that students write."""
        codes = {name: spec.__code__ for name, spec in vars(self.hooks).items() if name[0] != "_"}
        return {name: code.co_varnames[1 : code.co_argcount] for name, code in codes.items()}

    def signatures_for(self, language: str) -> tuple[Signature, ...]:
        """What students write in that language."""
        from importlib import import_module

        declared = import_module(type(self).__module__.removesuffix(".lab") + ".signatures")
        signatures: tuple[Signature, ...] = declared.BY_LANGUAGE.get(language, declared.SIGNATURES)
        return signatures

    def configured(self, settings: Mapping[str, Any]) -> "Lab":
        """With the tables `names`, `options`, `maze` and `checks` of grader.toml. Raises InputError."""
        return self

    def recognise(self, source: bytes) -> int:
        """How strongly this source code suggests the lab; 0 for not at all."""
        squashed = source.translate(None, b"_\0").lower()
        return sum(name.replace("_", "").encode() in squashed for name in self.functions)

    @abstractmethod
    def fixed_cases(self) -> Iterable[Case]:
        """The cases that no seed changes."""

    @abstractmethod
    def seeded_cases(self, seed: int) -> Iterable[Case]: ...

    @abstractmethod
    def judge(self, program: Program, cases: Sequence[Case]) -> Judgement:
        """A result for every check."""

    def replay(self, program: Program, case: Case, cases: Sequence[Case]) -> Judgement:
        """Judge one of the cases alone, for `grade replay`. Only checks that it can fail are wanted."""
        return self.judge(program, [case])

    def reference(self) -> Files:
        """The model solution as a submission, whose run time is shown beside the student's."""
        return {}

    def read_maze(self, path: Path) -> Grid:
        """Read an instructor's maze file, or raise InputError."""
        raise NotImplementedError

    def write_maze(self, grid: Grid) -> str:
        """The text of the lab's maze file."""
        return "".join(row + "\n" for row in grid.rows())

    def case_for(self, name: str, grid: Grid) -> Case:
        """A case for an instructor's maze; InputError if the lab's rule cannot solve it."""
        raise NotImplementedError
