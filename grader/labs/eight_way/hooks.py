"""The functions that students write."""

from collections.abc import Iterable

from grader import hookspec
from grader.core.model import Cell

# mypy: disable-error-code="empty-body"

LARGEST_SIDE = 49


class Hooks:
    @hookspec
    def generate_maze(self, rows: int, cols: int) -> list[list[int]]:
        """A random maze that has a route."""

    @hookspec
    def find_path(self, grid: list[list[int]]) -> Iterable[Cell] | None:
        """Any route without a repeated cell."""

    @hookspec
    def shortest_path(self, grid: list[list[int]]) -> Iterable[Cell] | None:
        """Any route with the fewest cells."""

    @hookspec
    def render(self, grid: list[list[int]], route: list[Cell] | None) -> str | Iterable[str]:
        """The picture, a line per row."""

    @hookspec
    def save_path(self, route: list[Cell], filename: str) -> None:
        """Write the route to a file, counted from 1."""
