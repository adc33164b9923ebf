"""The functions that students write, or in C and C++ the one menu program that stands for them all."""

from typing import Literal

from msgspec.structs import replace

from grader.api.dialogue import Answer, Dialogue
from grader.api.signature import Kind, Parameter, Signature
from grader.labs.eight_way.dialogue import script

_GRID, _ROUTE = Parameter("grid", Kind.GRID), Parameter("route", Kind.CELLS)

SIGNATURES = (
    Signature("generate_maze", (Parameter("rows", Kind.INTEGER), Parameter("cols", Kind.INTEGER)), Kind.GRID),
    Signature("find_path", (_GRID,), Kind.CELLS),
    Signature("shortest_path", (_GRID,), Kind.CELLS),
    Signature("render", (_GRID, _ROUTE), Kind.TEXT),
    Signature("save_path", (_ROUTE, Parameter("filename", Kind.FILE)), Kind.NOTHING),
)
_ANSWERS = {
    "generate_maze": Answer.NEW_MAZE,
    "find_path": Answer.ROUTE,
    "shortest_path": Answer.ROUTE,
    "render": Answer.PICTURE,
    "save_path": Answer.SAVED_FILE,
}


def signatures_in(language: str, moves: Literal[4, 8] = 8) -> tuple[Signature, ...]:
    if language != "cpp":
        return SIGNATURES
    return tuple(
        replace(each, name="main", dialogue=Dialogue(_ANSWERS[each.role], script(moves)))
        for each in SIGNATURES
    )
