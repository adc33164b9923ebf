"""Marks don't move: grades linear and quadratic solutions again and again while every core is kept busy."""

import argparse
import subprocess
import sys
from collections import Counter

from harness import CORES, ROOT, engine, grade_sources, lost, machine

WALL = (ROOT / "submissions/right-plain/maze.py").read_text()
EIGHT = (ROOT / "reference/eight_way/maze.py").read_text()
ROUTE = "def remove_backtracking(walk):\n"
BY_LAST_VISIT = """\
    last = {pos: index for index, pos in enumerate(walk)}
    route = [walk[0]]
    while route[-1] != walk[-1]:
        route.append(walk[last[route[-1]] + 1])
    return route
"""
EACH_CELL = """
linear = shortest_path
def shortest_path(grid):
    seen = []
    for row, line in enumerate(grid):
        for column in range(len(line)):
            if (row, column) not in seen:
                seen.append((row, column))
    return linear(grid)
"""
SOLUTIONS = {
    "linear: plain": WALL,
    "linear: a dict of last visits": WALL.replace(ROUTE, ROUTE + BY_LAST_VISIT),
    "linear: 20 times the work a step": WALL.replace(
        "        walk.append(pos)", "        walk.append(pos); sum(range(900))"
    ),
    "linear: eight-way reference": EIGHT,
    "quadratic: in a list": (ROOT / "submissions/right-but-quadratic/maze.py").read_text(),
    "quadratic: list + list": WALL.replace("        walk.append(pos)", "        walk = walk + [pos]"),
    "quadratic: pop(0)": WALL.replace("for pos in walk:", "while walk:\n        pos = walk.pop(0)"),
    "quadratic: route[:-1]": WALL.replace("route.pop()", "route = route[:-1]"),
    "quadratic: eight-way, seen in a list": EIGHT + EACH_CELL,
}
# Bursts that also sweep the processor's caches disturb timing more than a steady spin does.
HOG = """import random, time
block = bytearray(32 << 20)
while True:
    until = time.time() + random.random() / 5
    while time.time() < until:
        bytes(block)
    sum(range(random.randrange(5_000_000)))
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    runs = parser.parse_args().runs
    print(machine())
    outcomes = {name: Counter() for name in SOLUTIONS}
    hogs = [subprocess.Popen([sys.executable, "-c", HOG]) for _ in range(CORES)]
    try:
        with engine() as grader:
            for _ in range(runs):
                for name, result in zip(
                    SOLUTIONS, grade_sources(grader, list(SOLUTIONS.values())), strict=True
                ):
                    outcomes[name][", ".join(lost(result)) or "nothing"] += 1
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    for name, counts in outcomes.items():
        print(
            f"{name:40}", "; ".join(f"lost {checks} in {count} of {runs}" for checks, count in counts.items())
        )
    right = {name: {"nothing" if name.startswith("linear") else "run_time": runs} for name in SOLUTIONS}
    return outcomes != right


if __name__ == "__main__":
    sys.exit(main())
