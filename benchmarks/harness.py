"""What the benchmarks share."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader.core.model import Result, Student, Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.intake.handin import HandIn
from grader.sandbox.pool import Sandbox
from grader.settings.assignment import Assignment

ROOT = Path(__file__).parents[1]
GRADE = str(Path(sys.executable).with_name("grade"))
CORES = len(os.sched_getaffinity(0))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile its modules anew


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text().partition("model name")[2]
    model = info.splitlines()[0].strip(": \t") if info else platform.machine()
    return f"{CORES} cores of {model}, Python {platform.python_version()}"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def grade_command(*arguments: object, cache: Path, statuses=(0, 1), **options) -> None:
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    command = [GRADE, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, **options)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(command)} gave status {done.returncode}:\n{done.stderr}")


def grade_anew(*arguments: object, cache: Path) -> float:
    """Seconds, with no result known. The cases stay cached, as the peers get theirs ready made."""
    for result in cache.glob("*/result-*"):
        result.unlink()
    return seconds(lambda: grade_command(*arguments, cache=cache))


def verdicts_in(json_file: Path) -> dict[str, dict[str, str]]:
    submissions = msgspec.json.decode(json_file.read_bytes())["submissions"]
    return {each["name"]: {check["id"]: check["verdict"] for check in each["checks"]} for each in submissions}


@contextmanager
def engine(**settings) -> Iterator[Grader]:
    """The grader within this process: sandbox on, cache off."""
    with Sandbox(confined=True) as sandbox:
        yield Grader(Plugins(), Assignment(**settings), sandbox, Cache(None))


def grade_sources(grader: Grader, sources: list[str], jobs: int = CORES) -> list[Result]:
    hand_ins = [HandIn(Student(""), lambda source=source: {"maze.py": source.encode()}) for source in sources]
    return grader.grade_all(hand_ins, jobs)


def lost(result: Result) -> list[str]:
    return [check.id for check in result.checks if check.verdict is not Verdict.PASSED]
