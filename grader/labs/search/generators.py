"""Seeded grids, and how a grid becomes a maze within a lab's bounds."""

from collections.abc import Collection

from grader.core.model import Cell
from grader.labs.search import solver
from grader.labs.search.bounds import Bounds
from grader.labs.search.routes import Maze
from grader.maze.dice import Dice
from grader.maze.generators import ALGORITHMS, AS_TEXT
from grader.maze.grid import OPEN, WALL, Grid


def scattered_grid(rows: int, columns: int, percent: int, dice: Dice) -> Grid:
    """Walls by chance alone, but for open corners. There may be no route."""
    is_open = dice.rolls(rows * columns, 100) >= percent
    is_open[0] = is_open[-1] = True
    return Grid(columns, rows, is_open.tobytes().translate(AS_TEXT).decode())


def carved(algorithm: str, rows: int, columns: int, dice: Dice) -> Grid:
    """Corridors without loops. Where a side is even, a passage leads from the last room to the corner."""
    width = columns + 2
    whole = ALGORITHMS[algorithm](width, rows + 2, dice).translate(AS_TEXT).decode()
    grid = Grid.from_rows([whole[row * width + 1 : (row + 1) * width - 1] for row in range(1, rows + 1)])
    last_room_row = (rows - 1) // 2 * 2
    return _with(grid, OPEN, [(last_room_row, columns - 1), (rows - 1, columns - 1)])


def marked(rows: list[str], moves: int) -> Maze:
    """From rows with an S and a G."""
    text, width = "".join(rows), len(rows[0])
    grid = Grid(width, len(rows), text.replace("S", OPEN).replace("G", OPEN))
    return Maze(grid, divmod(text.index("S"), width), (divmod(text.index("G"), width),), moves)


def with_ends(grid: Grid, bounds: Bounds, dice: Dice) -> Maze | None:
    """Where the ends may lie anywhere, they are drawn from the open cells, the goal from the farther half."""
    maze = Maze.cornered(grid, bounds.moves)
    cells = sorted(solver.open_cells(maze))
    if bounds.start != "corner":
        maze = maze._replace(start=cells[dice.roll(len(cells))])
    if bounds.goal == "corner":
        return placed(maze, bounds)
    cells.sort(key=lambda cell: abs(cell[0] - maze.start[0]) + abs(cell[1] - maze.start[1]))
    far = cells[len(cells) // 2 :]
    return placed(maze._replace(goals=(far[dice.roll(len(far))],)), bounds)


def placed(maze: Maze, bounds: Bounds) -> Maze | None:
    """The maze grown to the smallest size and framed, as far as the bounds ask; None if they rule it out."""
    grid, (goal,) = maze.grid, maze.goals
    rows, columns = bounds.fitted((grid.height, grid.width))
    in_corner = goal == (grid.height - 1, grid.width - 1)
    if rows < grid.height or columns < grid.width or (bounds.ends_differ and maze.start == goal):
        return None
    if (bounds.start == "corner" and maze.start != (0, 0)) or (bounds.goal == "corner" and not in_corner):
        return None
    if not bounds.walls_on_ends and not (grid.is_open(*maze.start) and grid.is_open(*goal)):
        return None
    grown = Grid.from_rows(
        [row.ljust(columns, WALL) for row in grid.rows()] + [WALL * columns] * (rows - grid.height)
    )
    if in_corner and bounds.goal != "anywhere":
        down = [(row, goal[1]) for row in range(goal[0] + 1, rows)]
        along = [(rows - 1, column) for column in range(goal[1] + 1, columns)]
        grown, goal = _with(grown, OPEN, down + along), (rows - 1, columns - 1)
    maze = maze._replace(grid=grown, goals=(goal,))
    return _framed(maze, bounds) if bounds.frame else maze


def _framed(maze: Maze, bounds: Bounds) -> Maze | None:
    inner = maze.grid
    edge = [WALL * (inner.width + 2)]
    grid = Grid.from_rows(edge + [WALL + row + WALL for row in inner.rows()] + edge)
    start, (row, column) = (
        (maze.start[0] + 1, maze.start[1] + 1),
        (maze.goals[0][0] + 1, maze.goals[0][1] + 1),
    )
    beside = [(row + 1, column), (row, column + 1), (row - 1, column), (row, column - 1)]
    doors = [(r, c) for r, c in beside if r in (0, grid.height - 1) or c in (0, grid.width - 1)]
    if doors and (bounds.goal == "border" or (bounds.goal == "anywhere-or-border" and (row + column) % 2)):
        return Maze(_with(grid, OPEN, doors[:1]), start, (doors[0],), maze.moves)
    return None if bounds.goal == "border" else Maze(grid, start, ((row, column),), maze.moves)


def blocked(maze: Maze | None, dice: Dice) -> Maze | None:
    """Made dead by walls across its routes, in their second half, so that a search has work to do."""
    while maze and (route := solver.shortest(maze)):
        late = route[max(1, len(route) // 2) : -1]
        if not late:
            return None
        maze = maze._replace(grid=_with(maze.grid, WALL, [late[dice.roll(len(late))]]))
    return maze


def dead_twin(maze: Maze | None, dice: Dice) -> Maze | None:
    """With an even number of new walls, or the count of a corridor's cells would tell the two apart."""
    twin = blocked(maze, dice)
    if not maze or not twin or (twin.grid.cells.count(WALL) - maze.grid.cells.count(WALL)) % 2 == 0:
        return twin
    beyond = sorted(solver.open_cells(twin) - solver.search(twin).keys() - set(twin.goals))
    return twin._replace(grid=_with(twin.grid, WALL, [beyond[dice.roll(len(beyond))]])) if beyond else twin


def _with(grid: Grid, symbol: str, cells: Collection[Cell]) -> Grid:
    changed = list(grid.cells)
    for row, column in cells:
        changed[row * grid.width + column] = symbol
    return Grid(grid.width, grid.height, "".join(changed))
