"""Helpers that many test files share."""

import subprocess
import sys
from pathlib import Path

from grader.core.model import Verdict

ROOT = Path(__file__).parents[1]
SUBMISSIONS = ROOT / "submissions"
RIGHT = (SUBMISSIONS / "right-plain" / "maze.py").read_text("utf-8")
SOLVER_CHECKS = {"path", "any_size", "memory", "run_time"}


def edited(source, *old_and_new):
    for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def with_body(function, body, source=RIGHT):
    """`source` with `body` put first in one function, so that a `return` in it replaces the rest."""
    start = source.index(":\n", source.index(f"def {function}(")) + 2
    return source[:start] + "".join(f"    {line}\n" for line in body.splitlines()) + source[start:]


def lost(result):
    return {check.id for check in result.checks if check.verdict is not Verdict.PASSED}


def check_of(result, name):
    return next(check for check in result.checks if check.id == name)


def labels(result, name):
    return [finding.label for finding in check_of(result, name).findings]


def run_grade(*arguments, **options):
    """The command in a process of its own."""
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
