"""Wall follower as a finite state machine.

A state is 4 * position + heading. The successor of every state is worked out
at once with array operations, so the walk itself is only table look-ups.
"""
import sys

import numpy as np

DOWN, LEFT, UP, RIGHT = range(4)
DELTA = np.array([[1, 0], [0, -1], [-1, 0], [0, 1]])  # (d_row, d_col)


def turn_right(heading):
    return (heading + 1) % 4


def turn_left(heading):
    return (heading - 1) % 4


def wheres_ahead(pos, heading, width):
    return int(pos + DELTA[heading] @ (width, 1))


def move_forward(pos, heading, width):
    return wheres_ahead(pos, heading, width)


def load_maze(filename):
    with open(filename, encoding="utf-8") as fh:
        w, rest = fh.read().split(None, 1)
    chars = np.array(list(rest))
    k = int(np.argmin(np.char.isdecimal(chars)))  # where the height ends
    body = chars[k:]
    return body[~np.isin(body, list(" \t\r\n"))].tolist(), int(w), int(rest[:k])


def transitions(free):
    """Successor of each state, given the (h, w) mask of open cells."""
    h, w = free.shape
    padded = np.pad(free, 1)
    ahead = np.stack(
        [padded[1 + dr:1 + dr + h, 1 + dc:1 + dc + w].ravel() for dr, dc in DELTA], axis=1
    )
    d = np.arange(4)
    r = turn_right(d)
    jump = 4 * (DELTA @ (w, 1))
    table = np.where(ahead[:, r], jump[r] + r, np.where(ahead, jump + d, turn_left(d)))
    table += 4 * np.arange(h * w)[:, None]
    return table.ravel()


def walk_maze(cells, width, height):
    free = (np.array(list(cells)) != "#").reshape(height, width)
    successor = transitions(free).item
    goal = (height - 1) * width + int(free[-1].argmax())
    s = 4 * int(free[0].argmax()) + DOWN
    states = [s]
    while s // 4 != goal:
        s = successor(s)
        states.append(s)
    return (np.array(states) // 4).tolist()


def remove_backtracking(walk):
    """Leave every cell the way the walker left it for the last time."""
    p = np.asarray(walk, dtype=np.int64)
    if p.size == 0:
        return []
    last = np.zeros(p.max() + 1, dtype=np.int64)
    np.maximum.at(last, p, np.arange(p.size))
    skip = (last[p] + 1).tolist()
    keep = np.zeros(p.size, dtype=bool)
    i = 0
    while i < p.size:
        keep[i] = True
        i = skip[i]
    return p[keep].tolist()


if __name__ == "__main__":
    cells, w, h = load_maze(sys.argv[1] if len(sys.argv) > 1 else "maze1.txt")
    walk = walk_maze(cells, w, h)
    route = remove_backtracking(walk)
    np.savetxt(sys.stdout, np.column_stack(np.divmod(route, w)), fmt="Current position: (%d,%d)")
    print(f"total steps:{len(walk)}\ndirectory steps:{len(route)}\nMaze solved")
