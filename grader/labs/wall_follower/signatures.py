"""The functions that students write."""

from grader.api.signature import Kind, Parameter, Signature

HEADINGS = ("DOWN", "LEFT", "UP", "RIGHT")

_HEADING = Parameter("heading", Kind.INTEGER, HEADINGS)
_WIDTH, _HEIGHT = Parameter("width", Kind.INTEGER), Parameter("height", Kind.INTEGER)
_STEP = (Parameter("pos", Kind.INTEGER), _HEADING, _WIDTH)

SIGNATURES = (
    Signature("turn_right", (_HEADING,), Kind.INTEGER),
    Signature("turn_left", (_HEADING,), Kind.INTEGER),
    Signature("wheres_ahead", _STEP, Kind.INTEGER),
    Signature("move_forward", _STEP, Kind.INTEGER),
    Signature("load_maze", (Parameter("filename", Kind.FILE),)),
    Signature("walk_maze", (Parameter("cells", Kind.TEXT), _WIDTH, _HEIGHT), Kind.INTEGERS),
    Signature("remove_backtracking", (Parameter("walk", Kind.INTEGERS),), Kind.INTEGERS),
)
BY_LANGUAGE: dict[str, tuple[Signature, ...]] = {}
