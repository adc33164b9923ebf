# Cells are numbered r * cols + c. The shortest route is searched from both ends.
import random as rnd

GLYPH = str.maketrans("012", "□■☆")


def flat(g):
    return bytearray(v for row in g for v in row), len(g), len(g[0])


def nbrs(p, h, w):
    r, c = divmod(p, w)
    xs = [0] + [1] * (c < w - 1) + [-1] * (c > 0)
    ys = [0] + [w] * (r < h - 1) + [-w] * (r > 0)
    return [p + y + x for y in ys for x in xs if x or y]


def generate_maze(rows, cols):
    # sweep the rows; whenever one would cut the maze in two, repair it
    g, live = [], [0]
    for r in range(rows):
        row = [int(rnd.random() < .38) for _ in range(cols)]
        p = 0 if r == 0 else min(cols - 1, max(0, rnd.choice(live) + rnd.randint(-1, 1)))
        end = cols - 1 if r == rows - 1 else min(cols - 1, p + rnd.randint(0, 2 * cols // rows))
        row[p:end + 1] = [0] * (end + 1 - p)
        while end + 1 < cols and not row[end + 1]:
            end += 1
        live = range(p, end + 1)
        g.append(row)
    return g


def find_path(grid):
    a, h, w = flat(grid)
    path, todo = [], [(0, 0)]  # (cell, depth)
    while todo:
        p, depth = todo.pop()
        if a[p]:
            continue
        a[p] = 1
        path[depth:] = [p]  # back up to where this choice was made
        if p == h * w - 1:
            return [divmod(q, w) for q in path]
        todo += [(q, depth + 1) for q in nbrs(p, h, w) if not a[q]]


def chain(back, p):
    while p is not None:
        yield p
        p = back[p]


def shortest_path(grid):
    a, h, w = flat(grid)
    last = h * w - 1
    if a[0] or a[last]:
        return None
    if last == 0:
        return [(0, 0)]
    back = {0: None}, {last: None}
    edge = [[0], [last]]
    while all(edge):
        s = len(edge[1]) < len(edge[0])  # grow the smaller side by a whole ring
        ring = []
        for p in edge[s]:
            for q in nbrs(p, h, w):
                if a[q] or q in back[s]:
                    continue
                back[s][q] = p
                if q in back[not s]:
                    path = [*chain(back[0], q)][::-1] + [*chain(back[1], q)][1:]
                    return [divmod(x, w) for x in path]
                ring.append(q)
        edge[s] = ring


def render(grid, route):
    a, h, w = flat(grid)
    for r, c in route or ():
        a[r * w + c] = 2
    s = "".join(map(str, a)).translate(GLYPH)
    return "\n".join(s[i:i + w] for i in range(0, h * w, w))


def save_path(route, filename):
    with open(filename, "wb") as f:
        f.write(b"".join(b"(%d,%d)\n" % (r + 1, c + 1) for r, c in route))
