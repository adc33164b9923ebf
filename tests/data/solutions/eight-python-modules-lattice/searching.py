"""The two searches. Both use up a set of the cells not yet visited."""

COMPASS = {
    "N": (-1, 0), "NE": (-1, 1), "E": (0, 1), "SE": (1, 1),
    "S": (1, 0), "SW": (1, -1), "W": (0, -1), "NW": (-1, -1),
}


class Explorer:
    def __init__(self, grid):
        self.goal = (len(grid) - 1, len(grid[0]) - 1)
        self.unvisited = {
            (r, c) for r, row in enumerate(grid) for c, wall in enumerate(row) if not wall
        }

    def claim(self, cell):
        """Visit the cell if that is possible, and say whether it was."""
        if cell in self.unvisited:
            self.unvisited.remove(cell)
            return True
        return False

    def backtrack(self, trail):
        if trail[-1] == self.goal:
            return True
        r, c = trail[-1]
        for dr, dc in COMPASS.values():
            if self.claim((r + dr, c + dc)):
                trail.append((r + dr, c + dc))
                if self.backtrack(trail):
                    return True
                del trail[-1]
        return False

    def next_level(self, level):
        """Map each cell one step beyond this level to the cell it came from."""
        return {
            (r + dr, c + dc): (r, c)
            for r, c in level
            for dr, dc in COMPASS.values()
            if self.claim((r + dr, c + dc))
        }


def find_path(grid):
    explorer = Explorer(grid)
    trail = [(0, 0)]
    if explorer.claim((0, 0)) and explorer.backtrack(trail):
        return trail
    return []


def shortest_path(grid):
    explorer = Explorer(grid)
    if not explorer.claim((0, 0)):
        return []
    levels = [{(0, 0): None}]
    while explorer.goal not in levels[-1]:
        levels.append(explorer.next_level(levels[-1]))
        if not levels[-1]:
            return []
    route, cell = [], explorer.goal
    for level in reversed(levels):
        route.append(cell)
        cell = level[cell]
    route.reverse()
    return route
