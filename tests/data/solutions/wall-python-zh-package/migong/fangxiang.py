"""方向：全部查表"""
DOWN, LEFT, UP, RIGHT = range(4)

YOU = {DOWN: LEFT, LEFT: UP, UP: RIGHT, RIGHT: DOWN}
ZUO = {v: k for k, v in YOU.items()}
PIANYI = {DOWN: (1, 0), LEFT: (0, -1), UP: (-1, 0), RIGHT: (0, 1)}


def turn_right(heading):
    return YOU[heading]


def turn_left(heading):
    return ZUO[heading]


def wheres_ahead(pos, heading, width):
    hang, lie = PIANYI[heading]
    return pos + hang * width + lie


def move_forward(pos, heading, width):
    return wheres_ahead(pos, heading, width)
