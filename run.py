"""Sets up .venv on first use, then runs: `test [pytest options]`, `lint`, or `grade ARGUMENTS`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TASKS = {
    "grade": [["grade"]],
    "test": [["pytest", "-q", "-n", "auto"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def set_up(extras: str) -> None:
    stamp, wanted = ROOT / ".venv" / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print("Setting up .venv ...", file=sys.stderr)
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
        if subprocess.call([PROGRAMS / "python", "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT):
            sys.exit("The installation failed; pip says why above.")
        stamp.write_bytes(wanted)


def main() -> int:
    task, *arguments = sys.argv[1:] or [""]
    if task not in TASKS or sys.version_info < (3, 11):
        sys.exit(f"{__doc__}\nIt needs Python 3.11 or later.")
    set_up("" if task == "grade" else "[dev]")
    folder = None if task == "grade" else ROOT
    for program, *options in TASKS[task]:
        if status := subprocess.call([PROGRAMS / program, *options, *arguments], cwd=folder):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
