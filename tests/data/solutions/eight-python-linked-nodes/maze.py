"""Eight ways through a maze.

The stack and the queue are my own linked ones, as in the lectures.
"""
import io
import random

WALL, OPEN, ROUTE = "■", "□", "☆"
MOVES = ((1, 0), (0, 1), (1, 1), (-1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1))


class Node:
    __slots__ = ("row", "col", "previous", "behind", "untried")

    def __init__(self, row, col, previous=None):
        self.row = row
        self.col = col
        self.previous = previous  # the cell before this one on the route
        self.behind = None        # the next node in the queue
        self.untried = None       # directions left, when backtracking

    def route(self):
        cells = []
        node = self
        while node is not None:
            cells.append((node.row, node.col))
            node = node.previous
        cells.reverse()
        return cells


class Board:
    def __init__(self, grid):
        self.rows = len(grid)
        self.cols = len(grid[0])
        self.blocked = [[value == 1 for value in row] for row in grid]

    def enter(self, row, col, previous=None):
        """A new node for this cell, or None if we may not go there."""
        if row < 0 or col < 0 or row >= self.rows or col >= self.cols:
            return None
        if self.blocked[row][col]:
            return None
        self.blocked[row][col] = True
        return Node(row, col, previous)

    def is_exit(self, node):
        return node.row == self.rows - 1 and node.col == self.cols - 1


def generate_maze(rows, cols):
    """Backtrack at random through an empty grid, and build walls beside that route."""
    grid = [[0] * cols for _ in range(rows)]
    keep = set(_backtrack(grid, _random_moves))
    for row in range(rows):
        for col in range(cols):
            if (row, col) not in keep and random.randrange(5) < 3:
                grid[row][col] = 1
    return grid


def _random_moves():
    # Moves are popped off the end, so the three forward ones are tried first.
    return random.sample(MOVES[3:], 5) + random.sample(MOVES[:3], 3)


def _backtrack(grid, moves):
    board = Board(grid)
    top = board.enter(0, 0)
    while top is not None:
        if board.is_exit(top):
            return top.route()
        if top.untried is None:
            top.untried = moves()
        if top.untried:
            down, right = top.untried.pop()
            top = board.enter(top.row + down, top.col + right, top) or top
        else:
            top = top.previous
    return None


def find_path(grid):
    """Return any route that repeats no cell, or None if the maze is dead."""
    return _backtrack(grid, lambda: list(reversed(MOVES)))


def shortest_path(grid):
    """Return a route with the fewest cells, or None if the maze is dead."""
    board = Board(grid)
    head = tail = board.enter(0, 0)
    while head is not None:
        if board.is_exit(head):
            return head.route()
        for down, right in MOVES:
            node = board.enter(head.row + down, head.col + right, head)
            if node is not None:
                tail.behind = node
                tail = node
        head = head.behind
    return None


def render(grid, route):
    """Return the picture as text, a line per row."""
    marked = set() if route is None else set(route)
    text = io.StringIO()
    for row in range(len(grid)):
        for col in range(len(grid[row])):
            if (row, col) in marked:
                text.write(ROUTE + " ")
            elif grid[row][col] == 1:
                text.write(WALL + " ")
            else:
                text.write(OPEN + " ")
        text.write("\n")
    return text.getvalue()


def save_path(route, filename):
    """Write a line (row,column) for each cell of the route, counted from 1."""
    with open(filename, "w") as route_file:
        for cell in route:
            route_file.write("(" + str(cell[0] + 1) + "," + str(cell[1] + 1) + ")\n")
