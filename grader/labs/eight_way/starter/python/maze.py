"""Replace each `raise NotImplementedError` with your own code.

A grid is a list of rows, each a list of 0 (open) and 1 (wall).
A route is a list of (row, column) tuples, counted from 0, with the entrance first.
"""

WALL, OPEN, ROUTE = "■", "□", "☆"


def generate_maze(rows, cols):
    """Return a random grid that has walls, and a route from the top left to the bottom right."""
    raise NotImplementedError


def find_path(grid):
    """Return any route that repeats no cell, or None if the maze is dead."""
    raise NotImplementedError


def shortest_path(grid):
    """Return a route with the fewest cells, or None if the maze is dead."""
    raise NotImplementedError


def render(grid, route):
    """Return the picture as text, a line per row. If route is None, draw the maze alone."""
    raise NotImplementedError


def save_path(route, filename):
    """Write a line (row,column) for each cell of the route, counted from 1."""
    raise NotImplementedError
