"""Eight-way maze, with A* guided by the Chebyshev distance."""

from __future__ import annotations

import heapq
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, NamedTuple

WALL, OPEN, ROUTE = "■", "□", "☆"


class Cell(NamedTuple):
    row: int
    col: int

    def steps_to(self, other: Cell) -> int:
        return max(abs(self.row - other.row), abs(self.col - other.col))


ENTRANCE = Cell(0, 0)
KING_MOVES = tuple((a, b) for a in (1, 0, -1) for b in (1, 0, -1) if a or b)


@dataclass(frozen=True)
class Maze:
    grid: list[list[int]]

    @property
    def exit(self) -> Cell:
        return Cell(len(self.grid) - 1, len(self.grid[0]) - 1)

    @property
    def sealed(self) -> bool:
        return bool(self.grid[0][0] or self.grid[-1][-1])

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        height, width = len(self.grid), len(self.grid[0])
        for dr, dc in KING_MOVES:
            r, c = cell.row + dr, cell.col + dc
            if 0 <= r < height and 0 <= c < width and not self.grid[r][c]:
                yield Cell(r, c)


def generate_maze(rows: int, cols: int) -> list[list[int]]:
    """Scatter walls, then tunnel to the exit by way of two random waypoints."""
    if rows < 1 or cols < 1:
        raise ValueError("a maze needs at least one row and one column")
    grid = [random.choices((0, 1), weights=(11, 9), k=cols) for _ in range(rows)]
    stops = [Cell(random.randrange(rows), random.randrange(cols)) for _ in range(2)]
    r, c = ENTRANCE
    grid[r][c] = 0
    for stop in [*stops, Cell(rows - 1, cols - 1)]:
        while (r, c) != stop:
            r += (stop.row > r) - (stop.row < r)
            c += (stop.col > c) - (stop.col < c)
            grid[r][c] = 0
    return grid


def find_path(grid: list[list[int]]) -> list[Cell] | None:
    """Backtrack with a stack of neighbour iterators."""
    maze = Maze(grid)
    if maze.sealed:
        return None
    goal = maze.exit
    stack = [(ENTRANCE, maze.neighbours(ENTRANCE))]
    seen = {ENTRANCE}
    while stack:
        cell, options = stack[-1]
        if cell == goal:
            return [step for step, _ in stack]
        for option in options:
            if option not in seen:
                seen.add(option)
                stack.append((option, maze.neighbours(option)))
                break
        else:
            stack.pop()
    return None


def shortest_path(grid: list[list[int]]) -> list[Cell] | None:
    """A*. The heuristic is consistent, so a cell is expanded only once."""
    maze = Maze(grid)
    if maze.sealed:
        return None
    goal = maze.exit
    cost = {ENTRANCE: 0}
    came_from: dict[Cell, Cell] = {}
    heap = [(ENTRANCE.steps_to(goal), 0, ENTRANCE)]
    while heap:
        _, g, cell = heapq.heappop(heap)
        if g > cost[cell]:
            continue
        if cell == goal:
            route = [cell]
            while route[-1] in came_from:
                route.append(came_from[route[-1]])
            return route[::-1]
        for option in maze.neighbours(cell):
            if option not in cost or g + 1 < cost[option]:
                cost[option] = g + 1
                came_from[option] = cell
                heapq.heappush(heap, (g + 1 + option.steps_to(goal), g + 1, option))
    return None


def render(grid: list[list[int]], route: list[Cell] | None = None) -> str:
    on_route = frozenset(route or ())

    def glyph(r: int, c: int) -> str:
        if (r, c) in on_route:
            return ROUTE
        return WALL if grid[r][c] else OPEN

    return "\n".join("".join(glyph(r, c) for c in range(len(grid[r]))) for r in range(len(grid)))


def save_path(route: list[Cell], filename: str | Path) -> None:
    text = "".join(f"({row + 1},{col + 1})\n" for row, col in route)
    Path(filename).write_text(text, encoding="utf-8")
