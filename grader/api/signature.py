"""What students write, said once for all languages. A language binds each signature to their code."""

from enum import StrEnum

from msgspec import Struct

from grader.api.dialogue import Dialogue


class Kind(StrEnum):
    """The plain data that a parameter or a result holds. The student's declaration gives its exact type."""

    NOTHING = "nothing"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    TEXT = "text"
    FILE = "file"  # the name of a file in the working folder
    CELL = "cell"  # (row, column)
    INTEGERS = "integers"
    CELLS = "cells"
    GRID = "grid"  # a list of rows: strings, or lists of characters, numbers or booleans
    WALLS = "walls"  # a maze as one string, row after row
    ANY = "any"  # whatever the student's function gives


class Parameter(Struct, frozen=True):
    name: str
    kind: Kind
    members: tuple[str, ...] = ()  # an integer that students may have as an enum: its names, from 0 up
    # The global that holds it, where it is no argument. For WALLS, the function that is true at a wall.
    kept_in: str = ""


class Signature(Struct, frozen=True):
    role: str  # what calls and checks name it
    inputs: tuple[Parameter, ...] = ()
    output: Kind = Kind.ANY
    name: str = ""  # what students call it, if not the role
    file: str = ""  # only this file's, where several define it
    dialogue: Dialogue | None = None  # for an answer that is printed, not returned
    changes: str = ""  # the input that becomes the result, in a function that returns nothing
    # What a loader leaves in globals. These are its value; what it returns only tells whether it succeeded.
    leaves: tuple[Parameter, ...] = ()

    @property
    def spelling(self) -> str:
        """It matches whatever its case and underscores. Roles that one function serves share it."""
        return self.name or self.role
