"""Headings and movement."""

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3

_RIGHT_OF = {DOWN: LEFT, LEFT: UP, UP: RIGHT, RIGHT: DOWN}
_LEFT_OF = {after: before for before, after in _RIGHT_OF.items()}


def turn_right(heading):
    """Return the heading to the walker's right."""
    return _RIGHT_OF[heading]


def turn_left(heading):
    """Return the heading to the walker's left."""
    return _LEFT_OF[heading]


def wheres_ahead(pos, heading, width):
    """Return the position in front of the walker, wall or not."""
    return pos + {DOWN: width, LEFT: -1, UP: -width, RIGHT: 1}[heading]


def move_forward(pos, heading, width):
    """Return the position after one step."""
    return wheres_ahead(pos, heading, width)
