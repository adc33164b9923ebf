"""The course's maze. Cells are (row, column)."""


class Maze:
    def __init__(self, rows):
        self._rows = rows
        self.start = self._find("P")
        self.goal = self._find(".")

    def _find(self, symbol):
        return next((row, line.index(symbol)) for row, line in enumerate(self._rows) if symbol in line)

    def neighbours(self, cell):
        """The open cells above, below and beside `cell`."""
        row, column = cell
        around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        return [each for each in around if self._is_open(*each)]

    def _is_open(self, row, column):
        inside = 0 <= row < len(self._rows) and 0 <= column < len(self._rows[0])
        return inside and self._rows[row][column] != "%"
