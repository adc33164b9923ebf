"""The right answers. A student's kit does not hold this file."""

from collections.abc import Callable, Iterator, Sequence

from grader.core.model import Cell
from grader.labs.search.routes import Maze
from grader.maze.grid import COMPASS, STEPS, WALL

# Whether a step (down, right) is taken, given how many of the two cells beside it are walls.
Rule = Callable[[int, int, int], bool]


def open_cells(maze: Maze) -> set[Cell]:
    return {divmod(at, maze.grid.width) for at, cell in enumerate(maze.grid.cells) if cell != WALL}


def search(maze: Maze, rule: Rule | None = None) -> dict[Cell, Cell]:
    """Each cell that can be reached, the nearest first, with the one that it is reached from."""
    cells = open_cells(maze)
    came_from = {maze.start: maze.start} if maze.start in cells else {}
    queue = list(came_from)
    for row, column in queue:
        for down, right in STEPS[maze.moves]:
            cell = row + down, column + right
            if cell not in cells or cell in came_from:
                continue
            if not rule or rule(down, right, len({(cell[0], column), (row, cell[1])} - cells)):
                came_from[cell] = row, column
                queue.append(cell)
    return came_from


def shortest(maze: Maze, rule: Rule | None = None) -> list[Cell] | None:
    came_from = search(maze, rule)
    route = [cell for cell in came_from if cell in maze.goals][:1]
    while route and route[-1] != maze.start:
        route.append(came_from[route[-1]])
    return route[::-1] or None


def links(maze: Maze) -> dict[Cell, int]:
    """How many ways lead out of each cell that can be reached."""
    reached = search(maze).keys()
    return {cell: len(reached & maze.around(cell)) for cell in reached}


def loops(maze: Maze) -> int:
    ways = links(maze)
    return sum(ways.values()) // 2 - len(ways) + 1


def depth_first(maze: Maze, order: Sequence[str]) -> tuple[list[Cell], list[Cell] | None]:
    """The cells in the order of their first visit, and the route that is left on the stack."""
    unseen = open_cells(maze)
    stack = [maze.start] if maze.start in unseen else []
    visits = list(stack)
    unseen.discard(maze.start)
    while stack and stack[-1] not in maze.goals:
        row, column = stack[-1]
        onward = ((row + COMPASS[point][0], column + COMPASS[point][1]) for point in order)
        if cell := next((cell for cell in onward if cell in unseen), None):
            unseen.remove(cell)
            stack.append(cell)
            visits.append(cell)
        else:
            stack.pop()
    return visits, stack or None


def length_by_stack(maze: Maze, steps: Sequence[Cell]) -> int:
    """Of the route that breadth-first search finds when its queue is mistaken for a stack; 0 for none."""
    unseen, stack = open_cells(maze) - {maze.start}, [(maze.start, 1)]
    while stack:
        (row, column), length = stack.pop()
        if (row, column) in maze.goals:
            return length
        for down, right in steps:
            if (cell := (row + down, column + right)) in unseen:
                unseen.remove(cell)
                stack.append((cell, length + 1))
    return 0


def along_the_wall(maze: Maze, hand: str) -> Iterator[Cell]:
    """For a live maze without loops, from a dead end, so that the first heading does not matter."""
    cells, steps = open_cells(maze), STEPS[4]
    turns = (1, 0, -1, 2) if hand == "right" else (-1, 0, 1, 2)
    (row, column), heading = maze.start, 0
    yield row, column
    while (row, column) not in maze.goals:
        headings = ((heading + turn) % 4 for turn in turns)
        heading = next(each for each in headings if (row + steps[each][0], column + steps[each][1]) in cells)
        row, column = row + steps[heading][0], column + steps[heading][1]
        yield row, column
