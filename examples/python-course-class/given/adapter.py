"""What the grader calls. It builds the course's object, and hands it to the student's function."""

from course_maze import Maze
from search import bfs


def run_bfs(rows):
    return bfs(Maze(rows))
