"""The wall-follower lab. Replace each `raise NotImplementedError` with your own code."""

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3


def turn_right(heading):
    """Return the heading after a quarter turn to the walker's right."""
    raise NotImplementedError


def turn_left(heading):
    """Return the heading after a quarter turn to the walker's left."""
    raise NotImplementedError


def wheres_ahead(pos, heading, width):
    """Return the position of the cell that is ahead of the walker."""
    raise NotImplementedError


def move_forward(pos, heading, width):
    """Return the walker's position after one step."""
    raise NotImplementedError


def load_maze(filename):
    """Return (cells, width, height), with the cells as one flat string or list."""
    raise NotImplementedError


def walk_maze(cells, width, height):
    """Return the list of positions in the walk along the wall, from the entrance to the exit."""
    raise NotImplementedError


def remove_backtracking(walk):
    """Return the list of positions in the direct route."""
    raise NotImplementedError
