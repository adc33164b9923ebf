"""The maze as a graph: Kruskal builds it, DFS and Dijkstra solve it."""

import itertools
import math
import random
from collections import defaultdict

SYMBOLS = {0: "□", 1: "■"}


def build_graph(grid):
    """Map every open cell to the list of its open neighbours."""
    graph = {(r, c): [] for r, row in enumerate(grid) for c, v in enumerate(row) if not v}
    for r, c in graph:
        for other in ((r + 1, c + 1), (r + 1, c), (r, c + 1), (r + 1, c - 1)):
            if other in graph:
                graph[r, c].append(other)
                graph[other].append((r, c))
    return graph, (0, 0), (len(grid) - 1, len(grid[0]) - 1)


class DisjointSets:
    def __init__(self, items):
        self.up = {item: item for item in items}

    def find(self, x):
        while self.up[x] != x:
            self.up[x] = self.up[self.up[x]]
            x = self.up[x]
        return x

    def union(self, a, b):
        self.up[self.find(a)] = self.find(b)


def generate_maze(rows, cols):
    """Knock out walls in random order until entrance and exit are connected."""
    cells = list(itertools.product(range(rows), range(cols)))
    source, target = cells[0], cells[-1]
    sets = DisjointSets(cells)
    grid = [[1] * cols for _ in range(rows)]

    def knock_out(r, c):
        grid[r][c] = 0
        for i, j in itertools.product((r - 1, r, r + 1), (c - 1, c, c + 1)):
            if 0 <= i < rows and 0 <= j < cols and grid[i][j] == 0:
                sets.union((r, c), (i, j))

    knock_out(*source)
    knock_out(*target)
    random.shuffle(cells)
    while sets.find(source) != sets.find(target):
        knock_out(*cells.pop())
    for cell in cells:  # a few more, so that even tiny mazes vary
        if random.random() < 0.15:
            knock_out(*cell)
    return grid


def find_path(grid):
    """Backtrack, using up each adjacency list as its edges are tried."""
    graph, source, target = build_graph(grid)
    if source not in graph or target not in graph:
        return None
    path, seen = [source], {source}
    while path and path[-1] != target:
        edges = graph[path[-1]]
        if not edges:
            path.pop()
        elif (v := edges.pop()) not in seen:
            seen.add(v)
            path.append(v)
    return path or None


def shortest_path(grid):
    """Dijkstra with a bucket queue (Dial), which keeps it linear."""
    graph, source, target = build_graph(grid)
    if source not in graph or target not in graph:
        return None
    dist = dict.fromkeys(graph, math.inf)
    dist[source] = 0
    prev = {}
    buckets = defaultdict(list, {0: [source]})
    d = 0
    while buckets:
        for u in buckets.pop(d):
            for v in graph[u]:
                if d + 1 < dist[v]:
                    dist[v], prev[v] = d + 1, u
                    buckets[d + 1].append(v)
        d += 1
    if dist[target] == math.inf:
        return None
    path = [target]
    while path[-1] != source:
        path.append(prev[path[-1]])
    return list(reversed(path))


def render(grid, route):
    cells = {(r, c): SYMBOLS[v] for r, row in enumerate(grid) for c, v in enumerate(row)}
    cells.update(dict.fromkeys(route or (), "☆"))
    return "".join(
        "".join(cells[r, c] for c in range(len(row))) + "\n" for r, row in enumerate(grid)
    )


def save_path(route, filename):
    with open(filename, "w") as handle:
        handle.writelines(f"({r + 1},{c + 1})\n" for r, c in route)
