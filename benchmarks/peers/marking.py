"""The wall-follower checks as every peer runs them: our cases, each once, in the student's own process.

The peers get their cases ready pickled, and set no limits. They have a test per check.
Run alone, this prints the time in the student's functions.
"""

import functools
import importlib.util
import itertools
import os
import pickle
import sys
import time

MOVES = ["turn_right", "turn_left", "wheres_ahead", "move_forward"]
CHECKS = [*MOVES, "load_maze", "path", "duplicates", "any_size", "memory", "run_time"]
STAND_INS = {
    "turn_right": lambda heading: (heading + 1) % 4,
    "turn_left": lambda heading: (heading - 1) % 4,
    "wheres_ahead": lambda pos, heading, width: pos + (width, -1, -width, 1)[heading],
    "move_forward": lambda pos, heading, width: pos + (width, -1, -width, 1)[heading],
}


with open(os.environ["MAZE_CASES"], "rb") as file:
    CASES = pickle.load(file)


class Marking:
    def __init__(self, path):
        self.path, self.times, self.passed = path, [], {}
        self._run()

    def marks(self):
        return self.passed

    def _run(self):
        started = time.process_time()
        spec = importlib.util.spec_from_file_location("maze", self.path)
        self.module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        self.times.append(time.process_time() - started)
        marks, held = self.passed, self._held_bytes()
        for name in MOVES:
            marks[name] = self._all_pass(CASES[name])
            if not marks[name]:
                setattr(self.module, name, STAND_INS[name])
        marks["any_size"] = marks["run_time"] = True
        for check in ("load_maze", "path", "duplicates"):
            marks[check] = self._all_pass(CASES[check])
            large = self._all_pass(CASES[check, "large"])
            if not marks[check]:
                continue
            marks["any_size"] &= large
            for shape in ("tall", "wide") if check != "load_maze" else ():
                solved = self._all_pass(CASES[check, shape])
                marks["any_size"] &= solved
                low, high = self.times[-2:]  # eight times the size
                marks["run_time"] &= not solved or high < 26 * low
        self._all_pass(CASES["memory"])
        marks["memory"] = self._held_bytes() - held < 1000
        for check in ("any_size", "memory", "run_time"):
            marks[check] &= marks["path"]

    def _all_pass(self, calls):
        right = True
        for function, args, expected in calls:
            started = time.process_time()
            try:
                value = getattr(self.module, function)(*args)
            except Exception:
                value = None
            self.times.append(time.process_time() - started)
            if function == "load_maze" and value:
                value = ("".join(value[0]), *value[1:])
            if function == "walk_maze" and value and value != expected:
                value, expected = ([at for at, _ in itertools.groupby(path)] for path in (value, expected))
            right &= value == expected
        return right

    def _held_bytes(self):
        return sum(map(sys.getsizeof, vars(self.module).values()))


@functools.cache
def once():
    return Marking("maze.py")


if __name__ == "__main__":
    print(sum(Marking(sys.argv[1]).times))
