from enum import IntEnum


class Heading(IntEnum):
    DOWN, LEFT, UP, RIGHT = range(4)

    def turned(self, quarters):
        return Heading((self + quarters) % 4)

    def offset(self, width):
        return (width, -1, -width, 1)[self]
