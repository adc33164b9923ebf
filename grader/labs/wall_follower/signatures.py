"""The functions that students write."""

from grader.api.dialogue import Answer, Dialogue
from grader.api.signature import Kind, Parameter, Signature
from grader.labs.wall_follower.dialogue import script

HEADINGS = ("DOWN", "LEFT", "UP", "RIGHT")

_HEADING = Parameter("heading", Kind.INTEGER, HEADINGS)
_POSITION, _FILE = Parameter("pos", Kind.INTEGER), Parameter("filename", Kind.FILE)
_WIDTH, _HEIGHT = Parameter("width", Kind.INTEGER), Parameter("height", Kind.INTEGER)

SIGNATURES = (
    Signature("turn_right", (_HEADING,), Kind.INTEGER),
    Signature("turn_left", (_HEADING,), Kind.INTEGER),
    Signature("wheres_ahead", (_POSITION, _HEADING, _WIDTH), Kind.INTEGER),
    Signature("move_forward", (_POSITION, _HEADING, _WIDTH), Kind.INTEGER),
    Signature("load_maze", (_FILE,)),
    Signature("walk_maze", (Parameter("cells", Kind.TEXT), _WIDTH, _HEIGHT), Kind.INTEGERS),
    Signature("remove_backtracking", (Parameter("walk", Kind.INTEGERS),), Kind.INTEGERS),
)


def signatures_in(language: str, hand: str = "right") -> tuple[Signature, ...]:
    """The course's C++ starter keeps the maze in globals, and has one function that prints both paths."""
    if language != "cpp":
        return SIGNATURES
    cells = Parameter("cells", Kind.WALLS, kept_in="Wall")
    width = Parameter("width", Kind.INTEGER, kept_in="mazeWidth")
    height = Parameter("height", Kind.INTEGER, kept_in="mazeHeight")
    step = (_POSITION, _HEADING, width)
    walk, route = (Dialogue(answer, script(hand)) for answer in (Answer.FIRST_PATH, Answer.LAST_PATH))
    return (
        Signature("turn_right", (_HEADING,), Kind.INTEGER, "TurnRight", changes="heading"),
        Signature("turn_left", (_HEADING,), Kind.INTEGER, "TurnLeft", changes="heading"),
        Signature("wheres_ahead", step, Kind.INTEGER, "WheresAhead"),
        Signature("move_forward", step, Kind.INTEGER, "MoveForward", changes="pos"),
        Signature("load_maze", (_FILE,), Kind.BOOLEAN, "LoadMaze", leaves=(cells, width, height)),
        Signature("walk_maze", name="SolveMaze", dialogue=walk),
        Signature("remove_backtracking", name="SolveMaze", dialogue=route),
    )
