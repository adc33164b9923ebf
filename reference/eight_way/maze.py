"""The eight-way lab: from the top-left cell to the bottom-right, by steps to any of eight neighbours."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence

Cell = tuple[int, int]
Grid = list[list[int]]
Moves = Callable[[Grid, Cell], Iterator[Cell]]

OPEN, WALL = 0, 1
ENTRANCE = (0, 0)
# N, NE, E, SE, S, SW, W, NW
STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
WALL_SHARE = 0.4


def exit_of(grid: Grid) -> Cell:
    return len(grid) - 1, len(grid[0]) - 1


def neighbours(grid: Grid, cell: Cell) -> Iterator[Cell]:
    rows, cols = len(grid), len(grid[0])
    for down, right in STEPS:
        row, col = cell[0] + down, cell[1] + right
        if 0 <= row < rows and 0 <= col < cols and grid[row][col] == OPEN:
            yield row, col


def generate_maze(rows: int, cols: int) -> Grid:
    grid = [[WALL if random.random() < WALL_SHARE else OPEN for _ in range(cols)] for _ in range(rows)]
    open_a_route(grid, random.randrange)
    return grid


def open_a_route(grid: Grid, roll: Callable[[int], int]) -> None:
    """Clear a random staircase from the entrance to the exit. `roll(n)` gives a number below n."""
    row, col = ENTRANCE
    last_row, last_col = exit_of(grid)
    grid[row][col] = OPEN
    while (row, col) != (last_row, last_col):
        if roll(last_row - row + last_col - col) < last_row - row:
            row += 1
        else:
            col += 1
        grid[row][col] = OPEN


def find_path(grid: Grid) -> list[Cell] | None:
    """Backtracking. A cell that led nowhere once leads nowhere again, so it stays marked."""
    if grid[0][0] == WALL:
        return None
    goal = exit_of(grid)
    route = [ENTRANCE]
    seen = {ENTRANCE}
    while route and route[-1] != goal:
        for cell in neighbours(grid, route[-1]):
            if cell not in seen:
                seen.add(cell)
                route.append(cell)
                break
        else:
            route.pop()
    return route or None


def shortest_path(grid: Grid) -> list[Cell] | None:
    return breadth_first(grid, neighbours)


def breadth_first(grid: Grid, moves: Moves) -> list[Cell] | None:
    """Cells leave the queue in order of distance, so the first way found to each is a shortest one."""
    if grid[0][0] == WALL:
        return None
    goal = exit_of(grid)
    came_from = {ENTRANCE: ENTRANCE}
    queue = deque([ENTRANCE])
    while goal not in came_from:
        if not queue:
            return None
        here = queue.popleft()
        for cell in moves(grid, here):
            if cell not in came_from:
                came_from[cell] = here
                queue.append(cell)
    route = [goal]
    while route[-1] != ENTRANCE:
        route.append(came_from[route[-1]])
    return route[::-1]


def render(grid: Grid, route: Sequence[Cell] | None) -> str:
    marks = [["■" if cell == WALL else "□" for cell in row] for row in grid]
    for row, col in route or ():
        marks[row][col] = "☆"
    return "\n".join("".join(row) for row in marks)


def save_path(route: Sequence[Cell], filename: str) -> None:
    with open(filename, "w", encoding="utf-8") as file:
        for row, col in route:
            file.write(f"({row + 1},{col + 1})\n")
