"""What the scripts here share. They run with the Python of the project's own venv."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command: object, cwd: Path, status: int | None = 0, **variables: str) -> str:
    """All that it printed. Ends the script unless it exits with `status`."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if status not in (None, done.returncode):
        sys.exit(f"FAILED {command} exited with {done.returncode}, not {status}:\n{done.stdout}")
    return done.stdout


def grade(*arguments: object, cwd: Path) -> str:
    return run(sys.executable, "-m", "grader", *arguments, cwd=cwd)


def expect(claim: str, holds: object, evidence: object = "") -> None:
    if not holds:
        sys.exit(f"FAILED {claim}\n{evidence}")
    print(f"ok  {claim}", flush=True)


@contextmanager
def workshop() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="maze-trial-") as folder:
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
        yield Path(folder).resolve()


def put_answer(folder: Path, lab: str, language: str) -> None:
    name = lab.replace("-", "_") + ("" if language == "python" else f"_{language}")
    shutil.copytree(ROOT / "reference" / name, folder, dirs_exist_ok=True)
