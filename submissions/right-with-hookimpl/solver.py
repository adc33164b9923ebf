from itertools import groupby

import grader
from compass import Heading


class Solver:
    @grader.hookimpl
    def turn_right(self, heading):
        return Heading(heading).turned(1)

    @grader.hookimpl
    def turn_left(self, heading):
        return Heading(heading).turned(-1)

    @grader.hookimpl
    def wheres_ahead(self, width, heading, pos):
        return pos + Heading(heading).offset(width)

    @grader.hookimpl(specname="move_forward")
    def step(self, pos, heading, width):
        return self.wheres_ahead(width, heading, pos)

    @grader.hookimpl
    def load_maze(self, filename):
        with open(filename) as file:
            width, height, rest = file.read().split(maxsplit=2)
        return [cell for cell in rest if not cell.isspace()], int(width), int(height)

    @grader.hookimpl
    def walk_maze(self, cells, width, height):
        pos, heading = next(i for i, cell in enumerate(cells) if cell != "#"), Heading.DOWN
        yield pos
        while pos < width * (height - 1):
            heading = self.turn_right(heading)
            while cells[self.step(pos, heading, width)] == "#":
                heading = self.turn_left(heading)
            pos = self.step(pos, heading, width)
            yield pos

    @grader.hookimpl
    def remove_backtracking(self, walk):
        route = []
        for pos, _ in groupby(walk):
            if route[-2:-1] == [pos]:
                route.pop()
            else:
                route.append(pos)
        return tuple(route)
