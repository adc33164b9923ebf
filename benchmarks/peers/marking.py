"""The wall-follower checks as every peer runs them: our cases, each once, in the student's own process.

This is kind to the peers. They get ten tests rather than one per case, cases ready pickled, and no limits.
Run alone, it prints the time that the student's own functions took.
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


class Student:
    def __init__(self, path):
        started = time.process_time()
        spec = importlib.util.spec_from_file_location("maze", path)
        self.module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        self.own_seconds = time.process_time() - started
        self.times = []

    def passes(self, calls):
        results = []
        for function, args, expected in calls:
            started = time.process_time()
            try:
                value = getattr(self.module, function)(*args)
            except Exception:
                value = None
            self.times.append(time.process_time() - started)
            self.own_seconds += self.times[-1]
            if function == "load_maze" and value:
                value = ("".join(value[0]), *value[1:])
            if function == "walk_maze" and value and value != expected:
                value, expected = ([at for at, _ in itertools.groupby(path)] for path in (value, expected))
            results.append(value == expected)
        return results

    def held_bytes(self):
        return sum(map(sys.getsizeof, vars(self.module).values()))


@functools.cache
def mark(path):
    """Whether each check passed, and the seconds spent in the student's code."""
    with open(os.environ["MAZE_CASES"], "rb") as file:
        cases = pickle.load(file)
    student, marks = Student(path), {}
    held = student.held_bytes()
    for name in MOVES:
        marks[name] = all(student.passes(cases[name]))
        if not marks[name]:
            setattr(student.module, name, STAND_INS[name])
    marks["any_size"] = marks["run_time"] = True
    for check in ("load_maze", "path", "duplicates"):
        marks[check] = all(student.passes(cases[check]))
        large = all(student.passes(cases[check, "large"]))
        if not marks[check]:
            continue
        marks["any_size"] &= large
        if rungs := cases.get((check, "ladder")):
            solved = student.passes(rungs)
            marks["any_size"] &= all(solved)
            low, _, high = student.times[-3:]
            marks["run_time"] &= not all(solved) or high < 64 * low
    student.passes(cases["memory"])
    marks["memory"] = student.held_bytes() - held < 1000
    for check in ("any_size", "memory", "run_time"):
        marks[check] &= marks["path"]
    return marks, student.own_seconds


if __name__ == "__main__":
    print(mark(sys.argv[1])[1])
