"""No right answer fails: grades the solutions written from the task text alone, on several seeds."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import ROOT, grade_command, machine, verdicts_in

SEEDS = (0, 1, 2, 3)


def main() -> int:
    print(machine())
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        marks = Path(folder, "marks.json")
        for seed in SEEDS:
            arguments = (ROOT / "tests/data/solutions", "--seed", seed, "--json", marks)
            grade_command(*arguments, cache=Path(folder), statuses=(0, 3))
            graded = verdicts_in(marks)
            for name, checks in graded.items():
                failures += [f"{name}, seed {seed}: {c} {v}" for c, v in checks.items() if v != "passed"]
    kinds = Counter("-".join(name.split("-")[:2]) for name in graded)
    print(f"{len(graded)} solutions {dict(kinds)} on {len(SEEDS)} seeds: {len(failures)} checks lost")
    print(*failures, sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
