def bfs(maze):
    """Return the cells of a shortest route from maze.start to maze.goal, or [] if there is none.

    `maze` is a Maze from course_maze.py.
    """
    raise NotImplementedError
