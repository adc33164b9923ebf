# STUB
from grader.maze.grid import Grid


def read_walled(p):
    w, h, *r = p.read_text().split()
    return Grid(int(w), int(h), "".join(r))
