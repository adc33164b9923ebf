"""Writes a class of distinct Python submissions: mixed styles, and one in three with a mistake."""

import random
from pathlib import Path

TURNS = [
    "def turn_right(heading):\n    return (heading + 1) % 4\n\n\n"
    "def turn_left(heading):\n    return (heading + 3) % 4",
    "def turn_right(heading):\n    return [LEFT, UP, RIGHT, DOWN][heading]\n\n\n"
    "def turn_left(heading):\n    return [RIGHT, DOWN, LEFT, UP][heading]",
    "def turn_right(heading):\n    if heading == RIGHT:\n        return DOWN\n    return heading + 1\n\n\n"
    "def turn_left(heading):\n    if heading == DOWN:\n        return RIGHT\n    return heading - 1",
]
STEPS = [
    "    return pos + (width, -1, -width, 1)[heading]",
    "    if heading == DOWN:\n        return pos + width\n"
    "    elif heading == UP:\n        return pos - width\n"
    "    elif heading == LEFT:\n        return pos - 1\n    else:\n        return pos + 1",
]
LOADS = ['"".join(words[2:])', "[cell for word in words[2:] for cell in word]"]
RECORDS = [
    "walk.append(pos)",
    "walk += [pos]",
    "if not walk or walk[-1] != pos:\n            walk.append(pos)",
]
TEMPLATE = '''"""Lab 3, submission {number}."""

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3


{turns}


def wheres_ahead(pos, heading, width):
{step}


def move_forward(pos, heading, width):
    return wheres_ahead(pos, heading, width)


def load_maze(filename):
    with open(filename) as file:
        words = file.read().split()
    return {cells}, int(words[0]), int(words[1])


def walk_maze(cells, width, height):
    pos = 0
    while cells[pos] == "#":
        pos += 1
    heading = DOWN
    walk = []
    while pos // width < height - 1:
        {record}
        right = turn_right(heading)
        if cells[wheres_ahead(pos, right, width)] != "#":
            heading = right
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
        if route and route[-1] == pos:
            continue
        if len(route) > 1 and route[-2] == pos:
            route.pop()
        else:
            route.append(pos)
    return route
'''
# (how many in a hundred, old, new). None loops or fails at import: the peers could not mark those.
MISTAKES = [
    (5, "def turn_left(heading):\n", "def turn_left(heading):\n    return turn_right(heading)\n"),
    (3, "int(words[0]), int(words[1])", "int(words[1]), int(words[0])"),
    (4, "    walk.append(pos)\n    return walk", "    return walk"),
    (5, "    return route", "    return list(dict.fromkeys(walk))"),
    (4, "route.pop()", "continue"),
    (5, "< height - 1:", "< height - 1 and len(walk) < 400:"),
    (
        3,
        "def remove_backtracking(walk):\n",
        "solved = []\n\n\ndef remove_backtracking(walk):\n    solved.append(walk)\n",
    ),
    (4, "        if len(route) > 1 and route[-2] == pos:", "        if pos in route:"),
]


def write_class(folder: Path, size: int, seed: int = 1) -> list[Path]:
    chance = random.Random(seed)
    edits = [(old, new) for share, old, new in MISTAKES for _ in range(share)]
    edits += [("", "")] * (100 - len(edits))
    chance.shuffle(edits)
    students = []
    for number in range(size):
        parts = {"turns": TURNS, "step": STEPS, "cells": LOADS, "record": RECORDS}
        source = TEMPLATE.format(number=number, **{name: chance.choice(part) for name, part in parts.items()})
        source = source.replace(*edits[number % 100]).replace(
            "pos", chance.choice(("pos", "here", "at", "place"))
        )
        students.append(folder / f"student{number:04}")
        students[-1].mkdir(parents=True)
        (students[-1] / "maze.py").write_text(source, "utf-8")
    return students
