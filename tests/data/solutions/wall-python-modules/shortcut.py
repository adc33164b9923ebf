"""The direct route."""
from collections import deque


def remove_backtracking(walk):
    """Trace back from the exit, through the cell each one was first entered from."""
    came_from = {}
    previous = None
    for pos in walk:
        came_from.setdefault(pos, previous)
        previous = pos

    route = deque()
    while previous is not None:
        route.appendleft(previous)
        previous = came_from[previous]
    return list(route)
