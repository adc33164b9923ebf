"""Maze generation: randomised Prim on the lattice of even coordinates."""

import random


def generate_maze(rows, cols):
    grid = [[1] * cols for _ in range(rows)]
    doors = [(0, 0, 0, 0)]
    while doors:
        door_r, door_c, r, c = doors.pop(random.randrange(len(doors)))
        if grid[r][c] == 0:
            continue
        grid[door_r][door_c] = grid[r][c] = 0
        for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            if 0 <= r + 2 * dr < rows and 0 <= c + 2 * dc < cols:
                doors.append((r + dr, c + dc, r + 2 * dr, c + 2 * dc))

    # The exit is the last room, or one step from it.
    grid[-1][-1] = 0

    # A few extra holes make loops, and give thin mazes some variety.
    for row in grid:
        for c in range(cols):
            if random.random() < 0.12:
                row[c] = 0
    return grid
