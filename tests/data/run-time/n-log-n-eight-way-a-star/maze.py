import random
from heapq import heappop, heappush

MOVES = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def size(grid):
    return len(grid), len(grid[0])


def around(grid, r, c):
    rows, cols = size(grid)
    for dr, dc in MOVES:
        nr, nc = r + dr, c + dc
        if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] == 0:
            yield nr, nc


def generate_maze(rows, cols):
    grid = [[int(random.random() < 0.3) for _ in range(cols)] for _ in range(rows)]
    grid[0][0] = 0
    r = c = 0
    while r < rows - 1 or c < cols - 1:
        if c == cols - 1 or (r < rows - 1 and random.random() < 0.5):
            r += 1
        else:
            c += 1
        grid[r][c] = 0
    return grid


def find_path(grid):
    rows, cols = size(grid)
    path, tried = [], set()

    def visit(cell):
        tried.add(cell)
        path.append(cell)
        if cell == (rows - 1, cols - 1):
            return True
        if any(other not in tried and visit(other) for other in around(grid, *cell)):
            return True
        path.pop()
        return False

    if grid[0][0] == 0 and visit((0, 0)):
        return path
    return None


def shortest_path(grid):
    rows, cols = size(grid)
    parent = {}
    heap = [] if grid[0][0] else [(0, 0, (0, 0), (0, 0))]
    while heap:
        _, steps, cell, before = heappop(heap)
        if cell in parent:
            continue
        parent[cell] = before
        if cell == (rows - 1, cols - 1):
            route = [cell]
            while route[-1] != (0, 0):
                route.append(parent[route[-1]])
            return route[::-1]
        for r, c in around(grid, *cell):
            heappush(heap, (steps + max(rows - r, cols - c), steps + 1, (r, c), cell))
    return None


def render(grid, route):
    stars = set(route or [])
    lines = []
    for r in range(len(grid)):
        line = ""
        for c in range(len(grid[r])):
            line += "☆" if (r, c) in stars else "■" if grid[r][c] else "□"
        lines.append(line)
    return "\n".join(lines)


def save_path(route, filename):
    with open(filename, "w") as file:
        for r, c in route:
            file.write(f"({r + 1},{c + 1})\n")
