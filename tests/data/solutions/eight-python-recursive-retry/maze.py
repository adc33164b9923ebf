"""The eight-way lab: recursive backtracking and breadth-first search."""

import random
from collections import deque

WALL, OPEN, ROUTE = "■", "□", "☆"
DIRECTIONS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def is_open(grid, r, c):
    return 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == 0


def generate_maze(rows, cols):
    """Roll random grids until one has a route."""
    # A long corridor is blocked very easily, so narrow mazes get fewer walls.
    density = {1: 0.0, 2: 0.2}.get(min(rows, cols), 0.35)
    while True:
        grid = [[int(random.random() < density) for _ in range(cols)] for _ in range(rows)]
        grid[0][0] = grid[-1][-1] = 0
        if shortest_path(grid):
            return grid


def find_path(grid):
    """Return any route that repeats no cell, or None if the maze is dead."""
    goal = (len(grid) - 1, len(grid[0]) - 1)
    visited = set()
    route = []

    def explore(r, c):
        if not is_open(grid, r, c) or (r, c) in visited:
            return False
        visited.add((r, c))
        route.append((r, c))
        if (r, c) == goal:
            return True
        for dr, dc in DIRECTIONS:
            if explore(r + dr, c + dc):
                return True
        route.pop()
        return False

    return route if explore(0, 0) else None


def shortest_path(grid):
    """Return a route with the fewest cells, or None if the maze is dead."""
    if grid[0][0] == 1:
        return None
    goal = (len(grid) - 1, len(grid[0]) - 1)
    parent = {(0, 0): None}
    queue = deque([(0, 0)])
    while queue:
        cell = queue.popleft()
        if cell == goal:
            route = []
            while cell is not None:
                route.append(cell)
                cell = parent[cell]
            return route[::-1]
        for dr, dc in DIRECTIONS:
            nxt = (cell[0] + dr, cell[1] + dc)
            if nxt not in parent and is_open(grid, *nxt):
                parent[nxt] = cell
                queue.append(nxt)
    return None


def render(grid, route):
    """Return the picture as text, a line per row."""
    picture = [[WALL if value else OPEN for value in row] for row in grid]
    for r, c in route or []:
        picture[r][c] = ROUTE
    return "\n".join("".join(row) for row in picture)


def save_path(route, filename):
    """Write a line (row,column) for each cell, counted from 1."""
    with open(filename, "w") as f:
        for r, c in route:
            f.write(f"({r + 1},{c + 1})\n")
