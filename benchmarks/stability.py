"""Marks don't move: grades each program in tests/data/run-time again and again, on idle cores and busy ones.

Those named quadratic-* must lose run_time and nothing else; the others must lose nothing.
"""

import argparse
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import CORES, ROOT, engine, lost, machine

from grader.core.model import Student
from grader.intake.handin import HandIn

# Bursts that also sweep the processor's caches disturb timing more than a steady spin does.
HOG = """import random, time
block = bytearray(32 << 20)
while True:
    until = time.time() + random.random() / 5
    while time.time() < until:
        bytes(block)
    sum(range(random.randrange(5_000_000)))
"""


@contextmanager
def busy(cores: int) -> Iterator[None]:
    hogs = [subprocess.Popen([sys.executable, "-c", HOG]) for _ in range(cores)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def hand_in(folder: Path) -> HandIn:
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    return HandIn(Student(folder.name), lambda: files)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50, help="of each program; half of them on busy cores")
    parser.add_argument("--only", default="*", help="a pattern for the programs' names")
    options = parser.parse_args()
    print(machine())
    folders = sorted(filter(Path.is_dir, (ROOT / "tests/data/run-time").glob(options.only)))
    outcomes = {folder.name: Counter() for folder in folders}
    with engine() as grader:
        for hogs, runs in ((0, options.runs // 2), (CORES, options.runs - options.runs // 2)):
            began, batch = time.monotonic(), folders * runs
            with busy(hogs):
                results = grader.grade_all([hand_in(folder) for folder in batch], CORES)
            for folder, result in zip(batch, results, strict=True):
                outcomes[folder.name][", ".join(lost(result)) or "nothing"] += 1
            print(f"{runs} runs each beside {hogs} busy processes: {time.monotonic() - began:.0f} s")
    for name, counts in outcomes.items():
        print(f"{name:42}", "; ".join(f"lost {checks} in {count}" for checks, count in counts.items()))
    return any(
        set(counts) != {"run_time" if name.startswith("quadratic") else "nothing"}
        for name, counts in outcomes.items()
    )


if __name__ == "__main__":
    sys.exit(main())
