"""No visited sets here: both searches write their notes into the grid itself."""
from random import sample, shuffle

WALL, OPEN, ROUTE = "■", "□", "☆"
TRIED = 2


def around(grid, r, c):
    for i in range(max(r - 1, 0), min(r + 2, len(grid))):
        for j in range(max(c - 1, 0), min(c + 2, len(grid[0]))):
            if i != r or j != c:
                yield i, j


def generate_maze(rows, cols):
    # reserve a staircase, then turn 45% of the other cells into walls
    moves = list("D" * (rows - 1) + "R" * (cols - 1))
    shuffle(moves)
    r = c = 0
    reserved = {(0, 0)}
    for move in moves:
        if move == "D":
            r += 1
        else:
            c += 1
        reserved.add((r, c))
    spare = [(i, j) for i in range(rows) for j in range(cols) if (i, j) not in reserved]
    grid = [[0] * cols for _ in range(rows)]
    for i, j in sample(spare, (len(spare) * 45 + 99) // 100):
        grid[i][j] = 1
    return grid


def walk(grid, r, c):
    """The route from (r, c) to the exit, backwards, or None."""
    grid[r][c] = TRIED
    if r == len(grid) - 1 and c == len(grid[0]) - 1:
        return [(r, c)]
    for i, j in around(grid, r, c):
        if grid[i][j] == 0:
            rest = walk(grid, i, j)
            if rest:
                rest.append((r, c))
                return rest
    return None


def find_path(grid):
    if grid[0][0] == 1:
        return None
    backwards = walk(grid, 0, 0)
    return backwards[::-1] if backwards else None


def shortest_path(grid):
    # Flood from the exit: it gets -1, its neighbours -2, and so on.
    if grid[-1][-1] == 1:
        return None
    grid[-1][-1] = -1
    todo = [(len(grid) - 1, len(grid[0]) - 1)]
    for r, c in todo:  # the list grows as we go
        for i, j in around(grid, r, c):
            if grid[i][j] == 0:
                grid[i][j] = grid[r][c] - 1
                todo.append((i, j))
    if grid[0][0] >= 0:
        return None
    r = c = 0
    route = [(0, 0)]
    while grid[r][c] != -1:
        want = grid[r][c] + 1
        r, c = next((i, j) for i, j in around(grid, r, c) if grid[i][j] == want)
        route.append((r, c))
    return route


def render(grid, route):
    stars = set(route) if route else set()
    lines = []
    for r, row in enumerate(grid):
        lines.append(" ".join(ROUTE if (r, c) in stars else WALL if v == 1 else OPEN
                              for c, v in enumerate(row)))
    return "\n".join(lines)


def save_path(route, filename):
    with open(filename, "w", encoding="utf-8") as out:
        out.write("\n".join("({},{})".format(r + 1, c + 1) for r, c in route))
