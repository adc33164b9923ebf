"""What a lab may offer to `grade solve` and `grade generate`, by naming a subclass in `Lab.tools`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Protocol

from msgspec import Struct

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Cell
from grader.maze.dice import Dice
from grader.maze.grid import Grid
from grader.maze.layout import MazeFile


class Solution(Struct, frozen=True):
    route: Sequence[Cell] = ()  # empty if the lab's rule finds none
    walk: Sequence[Cell] = ()  # with its dead ends, in a lab that has a walk


class Tools(ABC):
    # In both, the first is the default.
    searches: tuple[str, ...]
    algorithms: tuple[str, ...]
    has_walk = False
    rows_first = False  # the order of the sizes in a maze file, and so in --size
    default_side: int
    smallest_side = 1

    @abstractmethod
    def recognise(self, file: MazeFile) -> int:
        """How strongly the file suggests this lab's format; 0 for not at all."""

    @abstractmethod
    def parse(self, file: MazeFile) -> Grid: ...

    @abstractmethod
    def solve(self, grid: Grid, search: str) -> Solution: ...

    @abstractmethod
    def console_lines(self, grid: Grid, solution: Solution, words: Catalogue) -> Iterable[str]:
        """What the lab's console program prints. A solution with a walk and no route asks for the walk."""

    @abstractmethod
    def route_line(self, cell: Cell) -> str:
        """A line of the route file."""

    @abstractmethod
    def generate(self, algorithm: str, width: int, height: int, dice: Dice, dead: bool) -> Grid: ...

    def route_file(self, solution: Solution) -> bytes:
        return "".join(f"{self.route_line(cell)}\n" for cell in solution.route).encode()


class _Lab(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def tools(self) -> str: ...


def tools_by_lab(labs: Iterable[_Lab]) -> dict[str, Tools]:
    return {lab.name: resolve_name(lab.tools)() for lab in labs if lab.tools}


def choose(option: str, wanted: str | None, offered: Sequence[str], lab: str) -> str:
    if wanted and wanted not in offered:
        raise InputError(f"{option} {wanted}: the lab {lab} has only {', '.join(offered)}")
    return wanted or offered[0]


@contextmanager
def needing_reference() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("grader.reference"):
            raise
        raise InputError("this needs the model solution, which a student's kit does not hold") from None
