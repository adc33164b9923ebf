"""What students write, said once for all languages. A language binds each signature to their code."""

from enum import StrEnum

from msgspec import Struct

from grader.api.dialogue import Dialogue


class Kind(StrEnum):
    """The plain data that a parameter or a result holds. The student's declaration gives its exact type."""

    NOTHING = "nothing"
    INTEGER = "integer"
    TEXT = "text"
    FILE = "file"  # the name of a file in the working folder
    CELL = "cell"  # (row, column)
    INTEGERS = "integers"
    CELLS = "cells"
    GRID = "grid"  # a list of rows: strings, or lists of characters, numbers or booleans
    ANY = "any"  # whatever the student's function gives


class Parameter(Struct, frozen=True):
    name: str
    kind: Kind
    members: tuple[str, ...] = ()  # an integer that students may have as an enum: its names, from 0 up


class Signature(Struct, frozen=True):
    role: str  # what calls and checks name it
    inputs: tuple[Parameter, ...] = ()
    output: Kind = Kind.ANY
    name: str = ""  # what students call it, if not the role
    file: str = ""  # only this file's, where several define it
    dialogue: Dialogue | None = None  # for an answer that is printed, not returned

    @property
    def spelling(self) -> str:
        """It matches whatever its case and underscores. Roles that one function serves share it."""
        return self.name or self.role
