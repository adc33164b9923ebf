"""The functions that students write."""

from collections.abc import Iterable, Sequence

from grader import hookspec

# mypy: disable-error-code="empty-body"

HEADINGS = ("DOWN", "LEFT", "UP", "RIGHT")


class Hooks:
    @hookspec
    def turn_right(self, heading: int) -> int:
        """The heading after a quarter turn to the right."""

    @hookspec
    def turn_left(self, heading: int) -> int:
        """The heading after a quarter turn to the left."""

    @hookspec
    def wheres_ahead(self, pos: int, heading: int, width: int) -> int:
        """The position of the cell ahead."""

    @hookspec
    def move_forward(self, pos: int, heading: int, width: int) -> int:
        """The position after one step."""

    @hookspec
    def load_maze(self, filename: str) -> tuple[Sequence[str], int, int]:
        """A maze file's cells, width and height."""

    @hookspec
    def walk_maze(self, cells: Sequence[str], width: int, height: int) -> Iterable[int]:
        """The positions of the right-hand walk."""

    @hookspec
    def remove_backtracking(self, walk: list[int]) -> Iterable[int]:
        """The direct route within a walk."""
