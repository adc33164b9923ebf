"""A lean Gradescope autograder for examples/python-shortest, on the calls that we make."""

import importlib
import itertools
import os
import pickle
import sys
import time
import unittest

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

sys.path.insert(0, os.getcwd())
solve = importlib.import_module("puzzle").solve_puzzle
with open(os.environ["MAZE_CASES"], "rb") as file:
    ROUTES, LADDER = pickle.load(file)


def is_right(maze, start, goal, length):
    try:
        answer = solve([list(row) for row in maze], start, goal)
    except Exception:
        return False
    if not length or not answer:
        return answer is None and not length
    cells = answer[0] if isinstance(answer, tuple) else answer
    steps = (abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in itertools.pairwise(cells))
    is_legal = set(steps) <= {1} and all(maze[row][column] != "#" for row, column in cells)
    return is_legal and (cells[0], cells[-1], len(cells)) == (start, goal, length)


class Checks(unittest.TestCase):
    @weight(80)
    def test_route(self):
        """route"""
        self.assertTrue(all([is_right(*case) for case in ROUTES]))  # noqa: C419 (every case is run)

    @weight(20)
    def test_speed(self):
        """speed"""
        costs = []
        for case in LADDER:
            started = time.process_time()
            self.assertTrue(is_right(*case))
            costs.append((time.process_time() - started) / len(case[0]) / len(case[0][0]))
        self.assertLess(costs[-1], 8 * min(costs))


JSONTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))
