"""The right-hand walk, on a graph of the open cells."""
import compass


def build_graph(cells, width):
    """Map each open position to {heading: neighbouring open position}."""
    graph = {}
    for pos, cell in enumerate(cells):
        if cell == "#":
            continue
        graph[pos] = {}
        if pos - width in graph:
            graph[pos][compass.UP] = pos - width
            graph[pos - width][compass.DOWN] = pos
        if pos % width and pos - 1 in graph:
            graph[pos][compass.LEFT] = pos - 1
            graph[pos - 1][compass.RIGHT] = pos
    return graph


def walk_maze(cells, width, height):
    """Return every recorded position, turns on the spot included."""
    graph = build_graph(cells, width)
    pos, goal = min(graph), max(graph)
    heading = compass.DOWN
    walk = [pos]
    while pos != goal:
        doors = graph[pos]
        for choice in (compass.turn_right(heading), heading):
            if choice in doors:
                pos, heading = doors[choice], choice
                break
        else:
            heading = compass.turn_left(heading)
        walk.append(pos)
    return walk
