"""Pictures and route files."""

WALL, OPEN, ROUTE, FRAME = "■", "□", "☆", "▲"


def framed(rows):
    edge = [FRAME] * (len(rows[0]) + 2)
    return [edge] + [[FRAME, *row, FRAME] for row in rows] + [edge]


def render(grid, route):
    rows = [[(OPEN, WALL)[value] for value in row] for row in grid]
    if route is not None:
        for r, c in route:
            rows[r][c] = ROUTE
    return "\n".join(" ".join(row) for row in framed(rows))


def save_path(route, filename):
    with open(filename, mode="w", encoding="ascii") as file:
        for r, c in route:
            print("(", r + 1, ",", c + 1, ")", sep="", file=file)
