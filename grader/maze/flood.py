"""Whether a maze has a route from its top-left cell to its bottom-right one."""

from grader.maze.grid import OPEN, WALL, Grid


def is_live(grid: Grid, moves: int = 8) -> bool:
    """Floods the maze as one number, a bit per cell. It finds no route, so a student's kit may hold it."""
    stride = grid.width + 1  # a wall after each row keeps the flood from running into the next
    open_cells = int(WALL.join(grid.rows()).translate(str.maketrans(WALL + OPEN, "01")), 2)
    # The exit is the lowest bit, and the entrance the highest.
    flooded, before = open_cells & 1, 0
    while flooded != before:
        before = flooded
        flooded |= flooded << 1 | flooded >> 1
        upright = flooded if moves == 8 else before
        flooded = (flooded | upright << stride | upright >> stride) & open_cells
    return bool(flooded >> (stride * grid.height - 2))
