"""The wall-follower checks as every peer runs them: our cases, each once, in the student's own process.

The peers get their cases ready pickled, and set no limits. They have a test per check and, with
MAZE_TEST_PER_CASE, before those a test per case. Run alone, this prints the time in the student's functions.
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
SINGLE_CASES = range(sum(map(len, CASES.values())) if os.environ.get("MAZE_TEST_PER_CASE") else 0)


class Marking:
    """`next_case` runs one case and says whether it passed; `marks` runs all that are left."""

    def __init__(self, path):
        self.path, self.times, self.passed = path, [], {}
        self._cases = self._run()

    def next_case(self):
        return next(self._cases, False)  # a function that failed is not timed

    def marks(self):
        for _ in self._cases:
            pass
        return self.passed

    def _run(self):
        started = time.process_time()
        spec = importlib.util.spec_from_file_location("maze", self.path)
        self.module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        self.times.append(time.process_time() - started)
        marks, held = self.passed, self._held_bytes()
        for name in MOVES:
            marks[name] = yield from self._all_pass(CASES[name])
            if not marks[name]:
                setattr(self.module, name, STAND_INS[name])
        marks["any_size"] = marks["run_time"] = True
        for check in ("load_maze", "path", "duplicates"):
            marks[check] = yield from self._all_pass(CASES[check])
            large = yield from self._all_pass(CASES[check, "large"])
            if not marks[check]:
                continue
            marks["any_size"] &= large
            if rungs := CASES.get((check, "ladder")):
                solved = yield from self._all_pass(rungs)
                marks["any_size"] &= solved
                low, _, high = self.times[-3:]
                marks["run_time"] &= not solved or high < 64 * low
        yield from self._all_pass(CASES["memory"])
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
            right &= (passed := value == expected)
            yield passed
        return right

    def _held_bytes(self):
        return sum(map(sys.getsizeof, vars(self.module).values()))


@functools.cache
def once():
    return Marking("maze.py")


if __name__ == "__main__":
    (marking := Marking(sys.argv[1])).marks()
    print(sum(marking.times))
