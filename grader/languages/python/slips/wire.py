"""The messages of a search. Edits are known by their number, which is the same in every child."""

from typing import Literal

from msgspec import Raw, Struct

MOST_EDITS = 6000  # for one check

Label = Literal[
    "slip-punctuation",
    "slip-spelling",
    "slip-import",
    "slip-function-name",
    "slip-operator",
    "slip-constant",
    "slip-name",
    "slip-order",
    "slip-result",
    "slip-missing-statement",
    "slip-surplus-statement",
    "slip-indentation",
]


class Task(Struct, array_like=True, gc=False):
    question: Raw
    steps: int  # the most turns of loops that it may take


class Begin(Struct, tag=True, array_like=True):
    """List the edits that bear on a call that fails."""

    role: str
    task: Task
    editable: list[str]
    given: list[str]  # other files that the code uses


class Ran(Struct, array_like=True, gc=False):
    values: list[Raw]  # of the tasks, up to the first that failed to give one
    steps: int


class Plan(Struct, array_like=True):
    unedited: Ran
    rounds: list[int]  # how many edits each round has, the likeliest first


class Try(Struct, tag=True, array_like=True):
    """Asks for a Ran for each edit."""

    edits: list[int]
    tasks: list[Task]
    steps_left: int


class Show(Struct, tag=True, array_like=True):
    edit: int


class Shown(Struct, array_like=True):
    file: str
    first: int
    last: int
    text: str
    label: Label
    line: int
    function: str
