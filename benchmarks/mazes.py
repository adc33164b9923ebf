"""Time and memory of `grade generate` and `grade solve` against size, and generation beside mazelib."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import GRADE, machine, seconds

from grader.maze.dice import Dice
from grader.maze.generators import tree_maze

PEERS = {
    "backtracker": "BacktrackingGenerator",
    "prim": "Prims",
    "kruskal": "Kruskal",
    "binary-tree": "BinaryTree",
}
PEER_SECONDS = 60
PEER = """
import time
from mazelib.generate.{name} import {name} as Generator
started = time.perf_counter()
assert Generator({side} // 2, {side} // 2).generate().shape == ({side}, {side})
print(time.perf_counter() - started)
"""


def cost(*arguments: object) -> str:
    """Of the whole command, with its start."""
    started = time.perf_counter()
    process = subprocess.Popen([GRADE, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"grade {arguments} failed")
    return f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss // 1024} MB"


def commands(sides: list[int]) -> None:
    print("| Lab | Size | Generate | Solve and draw |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for lab in ("wall-follower", "eight-way"):
            for side in sides:
                path = Path(folder, f"{lab}-{side}.txt")
                made = cost("generate", "--lab", lab, "--size", side, "--seed", 1, "--out", path)
                print(f"| {lab} | {side} × {side} | {made} | {cost('solve', path)} |", flush=True)


def beside_mazelib(sides: list[int]) -> None:
    print("| Algorithm | Size | Here | mazelib | Ratio |\n|---|---|---|---|---|")
    for algorithm, name in PEERS.items():
        for side in sides:
            own = seconds(partial(tree_maze, algorithm, side, side, Dice(1)))
            command = [sys.executable, "-c", PEER.format(name=name, side=side)]
            try:
                peer = float(subprocess.check_output(command, timeout=PEER_SECONDS))
                theirs = f"{peer:.3f} s | {peer / own:.1f}×"
            except subprocess.TimeoutExpired:
                theirs = f"stopped after {PEER_SECONDS} s | "
            print(f"| {algorithm} | {side} × {side} | {own:.3f} s | {theirs} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=[251, 501, 1001, 2001], help="odd numbers")
    parser.add_argument("--peer-sides", type=int, nargs="+", default=[101, 1001], help="odd numbers")
    options = parser.parse_args()
    print(machine(), end="\n\n")
    commands(options.sides)
    print()
    beside_mazelib(options.peer_sides)


if __name__ == "__main__":
    main()
