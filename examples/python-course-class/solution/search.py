from collections import deque


def bfs(maze):
    parents = {maze.start: None}
    frontier = deque([maze.start])
    while frontier and maze.goal not in parents:
        cell = frontier.popleft()
        for neighbour in maze.neighbours(cell):
            if neighbour not in parents:
                parents[neighbour] = cell
                frontier.append(neighbour)
    if maze.goal not in parents:
        return []
    path = [maze.goal]
    while path[-1] != maze.start:
        path.append(parents[path[-1]])
    path.reverse()
    return path
