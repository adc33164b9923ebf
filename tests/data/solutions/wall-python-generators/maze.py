"""Follow the wall, lazily. Cells are complex numbers, so a right turn is * 1j."""
import sys
from functools import partial
from itertools import chain, count, filterfalse, groupby, islice, pairwise, takewhile

DOWN, LEFT, UP, RIGHT = range(4)
COMPASS = 1j, -1 + 0j, -1j, 1 + 0j


def _turn(by, heading):
    return COMPASS.index(COMPASS[heading] * by)


turn_right = partial(_turn, 1j)
turn_left = partial(_turn, -1j)


def _flat(width, z):
    return int(z.imag) * width + int(z.real)


def wheres_ahead(pos, heading, width):
    return pos + _flat(width, COMPASS[heading])


move_forward = wheres_ahead


def load_maze(filename):
    with open(filename, encoding="utf-8") as lines:
        runs = ("".join(run) for _, run in groupby(chain.from_iterable(lines), str.isdigit))
        width, height = map(int, islice(filter(str.isdigit, runs), 2))
        return "".join(filterfalse(str.isspace, chain.from_iterable(runs))), width, height


def _wander(floor, z, facing=1j):
    """Yield the cells along the wall for ever (turns on the spot yield nothing)."""
    while True:
        yield z
        facing = next(d for d in (facing * 1j, facing, facing * -1j, -facing) if z + d in floor)
        z += facing


def walk_maze(cells, width, height):
    """The walk, leaving out the repeats, as the handout allows."""
    floor = {complex(i % width, i // width) for i, c in enumerate(cells) if c != "#"}
    start, goal = (
        next(z for z in islice(count(y * 1j), width) if z in floor) for y in (0, height - 1)
    )
    trail = chain(takewhile(lambda z: z != goal, _wander(floor, start)), [goal])
    return list(map(partial(_flat, width), trail))


def _follow(links, here, end):
    while here != end:
        yield here
        here = links[here]
    yield end


def remove_backtracking(walk):
    # later pairs overwrite earlier ones, so only the final way out of a cell survives
    return list(_follow(dict(pairwise(walk)), walk[0], walk[-1])) if walk else []


def report(filename):
    cells, width, height = load_maze(filename)
    walk = walk_maze(cells, width, height)
    route = remove_backtracking(walk)
    yield from ("Current position: ({},{})".format(*divmod(p, width)) for p in route)
    yield f"total steps:{len(walk)}"
    yield f"directory steps:{len(route)}"
    yield "Maze solved"


if __name__ == "__main__":
    print(*chain.from_iterable(map(report, sys.argv[1:] or ["maze1.txt"])), sep="\n")
