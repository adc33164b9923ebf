"""Maze lab with numpy. Cells are flat indices into a padded array."""
import random

import numpy as np

GLYPHS = np.array(["□", "■", "☆"])


def _setup(grid):
    free = np.pad(np.asarray(grid) == 0, 1)
    w = free.shape[1]
    offsets = np.array([w + 1, w, 1, w - 1, 1 - w, -1, -w, -w - 1])
    return free.ravel(), w, offsets, w + 1, free.size - w - 2


def _cells(indices, w):
    r, c = np.divmod(indices, w)
    return list(zip((r - 1).tolist(), (c - 1).tolist()))


def generate_maze(rows, cols):
    a = (np.array([random.random() for _ in range(rows * cols)]) < 0.4).reshape(rows, cols)
    # each row gets an open stretch, starting under the end of the one above
    cuts = [0] + sorted(random.randrange(cols) for _ in range(rows - 1)) + [cols - 1]
    for r in range(rows):
        a[r, cuts[r]:cuts[r + 1] + 1] = False
    return a.astype(int).tolist()


def find_path(grid):
    free, w, offsets, start, end = _setup(grid)
    if not (free[start] and free[end]):
        return None
    free[start] = False
    stack = [start]
    while stack:
        if stack[-1] == end:
            return _cells(stack, w)
        near = stack[-1] + offsets
        near = near[free[near]]
        if near.size:
            free[near[0]] = False
            stack.append(near[0])
        else:
            stack.pop()
    return None


def shortest_path(grid):
    free, w, offsets, start, end = _setup(grid)
    if not (free[start] and free[end]):
        return None
    parent = np.full(free.size, -1)
    free[start] = False
    wave = np.array([start])
    # only the wave is touched in each round, so the total work is linear
    while wave.size and free[end]:
        dst = (wave[:, None] + offsets).ravel()
        ok = free[dst]
        src, dst = np.repeat(wave, 8)[ok], dst[ok]
        parent[dst] = src
        wave = dst[parent[dst] == src]  # one copy of each new cell
        free[wave] = False
    if free[end]:
        return None
    chain = [end]
    while chain[-1] != start:
        chain.append(parent[chain[-1]])
    return _cells(chain[::-1], w)


def render(grid, route):
    a = np.array(grid, dtype=int)
    if route:
        rr, cc = np.array(route).T
        a[rr, cc] = 2
    return "\n".join(map("".join, GLYPHS[a]))


def save_path(route, filename):
    with open(filename, "w") as f:
        np.savetxt(f, np.array(route, dtype=int).reshape(-1, 2) + 1, fmt="(%d,%d)")
