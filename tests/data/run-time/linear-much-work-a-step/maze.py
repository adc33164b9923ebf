DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3


def turn_right(heading):
    return (heading + 1) % 4


def turn_left(heading):
    return (heading + 3) % 4


def wheres_ahead(pos, heading, width):
    return pos + [width, -1, -width, 1][heading]


def move_forward(pos, heading, width):
    return wheres_ahead(pos, heading, width)


def load_maze(filename):
    with open(filename) as f:
        words = f.read().split()
    return "".join(words[2:]), int(words[0]), int(words[1])


def walk_maze(cells, width, height):
    pos = 0
    while cells[pos] == "#":
        pos += 1
    heading = DOWN
    walk = []
    while pos // width != height - 1:
        walk.append(pos)
        sum(range(300))
        if cells[wheres_ahead(pos, turn_right(heading), width)] != "#":
            heading = turn_right(heading)
            pos = move_forward(pos, heading, width)
        elif cells[wheres_ahead(pos, heading, width)] != "#":
            pos = move_forward(pos, heading, width)
        else:
            heading = turn_left(heading)
    walk.append(pos)
    return walk


def remove_backtracking(walk):
    route = []
    for pos in walk:
        if len(route) >= 1 and pos == route[-1]:
            continue
        if len(route) >= 2 and pos == route[-2]:
            route.pop()
        else:
            route.append(pos)
    return route
