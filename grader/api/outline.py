"""What a source file defines and uses, in the same terms for every language."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from grader.core.text import squash


class Definition(Struct, frozen=True):
    """A function or method, a type, or a global variable."""

    name: str
    kind: Literal["function", "type", "variable"]
    line: int
    last_line: int
    # Names, each with the first line that has it. Comments, strings, parameters and locals are not uses.
    uses: Mapping[str, int] = {}
    # Those that it calls or hands on, as functions or as methods of its own object.
    calls: Mapping[str, int] = {}
    is_stub: bool = False  # its body does nothing
    calls_namesake: int = 0  # a line on which this method calls one of its own name on another object


class Import(Struct, frozen=True):
    module: str  # a dotted name, or a header
    line: int
    binds: str = ""  # the name that it gives the code; empty for a header or `import *`


class Outline(Struct, frozen=True):
    file: str
    definitions: tuple[Definition, ...] = ()
    imports: tuple[Import, ...] = ()


def reached_from(name: str, outlines: Iterable[Outline]) -> list[tuple[Outline, Definition]]:
    """The functions of that name, and then every definition that they use, however indirectly."""
    by_name: dict[str, list[tuple[Outline, Definition]]] = {}
    for outline in outlines:
        for definition in outline.definitions:
            by_name.setdefault(definition.name, []).append((outline, definition))
    spellings = [each for each in by_name if squash(each) == squash(name)]
    reached = [found for spelling in spellings for found in by_name.pop(spelling)]
    for _, definition in reached:
        for used in definition.uses:
            reached += by_name.pop(used, [])
    return reached
