"""What the bundles' scripts run on a grading service: `python -m grader.handout.hosted JOB FOLDER LANG`.

Each script has already written a result that says "not graded", which stands if anything here fails.
"""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import GraderError, InputError
from grader.core.model import Student, Verdict
from grader.core.storage import Cache, user_folder
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.starters import starter_files
from grader.handout.alone import grade_folder
from grader.handout.bundles import STAFF_SETTINGS
from grader.reports import classroom50, gradescope, terminal
from grader.reports.ci_log import CiLog
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings import seal
from grader.settings.assignment import Assignment

_NOBODY = 65534


class _Dates(Struct):
    due_date: datetime | None = None


class _User(Struct):
    assignment: _Dates | None = None


class _Metadata(Struct):
    """What we use of Gradescope's submission_metadata.json."""

    created_at: str
    assignment: _Dates | None = None
    users: list[_User] = []


def with_extension(assignment: Assignment, metadata: bytes) -> tuple[Assignment, str]:
    """The settings for this submission, and when it was made. A group has its members' longest extension."""
    sent = msgspec.json.decode(metadata, type=_Metadata)
    usual = sent.assignment and sent.assignment.due_date
    own = [user.assignment.due_date for user in sent.users if user.assignment]
    due = max(date for date in (assignment.late.due, *(date for date in own if date != usual)) if date)
    return replace(assignment, late=replace(assignment.late, due=due)), sent.created_at


def run_gradescope(root: Path, lang: str) -> int:
    assignment, submitted = read_staff_settings(root / "source"), ""
    if assignment.late.due:
        assignment, submitted = with_extension(assignment, (root / "submission_metadata.json").read_bytes())
    with _gradescope_grader(root, assignment) as grader:
        run = grade_folder(grader, root / "submission", Student("submission", submitted=submitted))
    words = grader.plugins.catalogue(lang)
    gradescope.write(run, root / "results" / "results.json", words)
    terminal.show(run, words)  # with the private cases: only staff see what is printed
    return 0


def try_gradescope(root: Path, lang: str) -> int:
    """While the image is built, so that a fault shows there. It also leaves the C++ driver ready."""
    with _gradescope_grader(root, read_staff_settings(root / "source")) as grader:
        grader.try_solution()
        for language in grader.plugins.languages:
            for check in grader.grade_files(starter_files(grader.labs[0], language)).checks:
                if check.verdict is Verdict.GRADER_ERROR:
                    raise GraderError(grader.plugins.catalogue(lang).message(check.findings[0]))
    return 0


def read_staff_settings(source: Path) -> Assignment:
    sent = msgspec.json.decode((source / STAFF_SETTINGS).read_bytes(), type=Assignment)
    return replace(
        sent,
        mazes=tuple(str(source / name) for name in sent.mazes),
        public_mazes=tuple(str(source / name) for name in sent.public_mazes),
    )


@contextmanager
def _gradescope_grader(root: Path, assignment: Assignment) -> Iterator[Grader]:
    _shut_out_nobody(root)
    # Without the cache, the reference runs first and proves that this host is fast enough for the limits.
    with Sandbox(can_confine(), _NOBODY) as sandbox:
        sandbox.warm_up()
        yield Grader(Plugins(), assignment, sandbox, Cache(None))


def _shut_out_nobody(root: Path) -> None:
    """File modes do Landlock's work: of all that is installed, students' code can read numpy alone."""
    if sys.platform != "linux" or os.geteuid() or sys.prefix == sys.base_prefix:
        raise GraderError("on Gradescope the grader starts as root, in the venv that setup.sh made for it")
    numpy = Path(getattr(find_spec("numpy"), "origin", ""))
    packages = Path(sysconfig.get_path("purelib"))
    secret = [root, *(path for path in packages.iterdir() if not path.name.startswith("numpy"))]
    for path in secret:
        path.chmod(0o700)
    packages.chmod(0o711)
    user_folder().mkdir(0o755, parents=True, exist_ok=True)  # it holds the C++ driver and nothing else

    def can_read(path: Path | str) -> bool:
        return not subprocess.call(["test", "-r", path], user=_NOBODY, group=_NOBODY, extra_groups=[])

    for path in (root / "source" / STAFF_SETTINGS, root / "results", Path(__file__)):
        if can_read(path):
            raise GraderError(f"{path} could not be hidden from students' code")
    for needed in (os.__file__, numpy):
        if not can_read(needed):  # a right program that imports from there would fail
            raise GraderError(f"students' code cannot read {needed}; install Python outside root's home")


def run_classroom50(checkout: Path, lang: str) -> int:
    """In the student's own repository, on a machine that is thrown away, so it may run unconfined."""
    plugins, mine = Plugins(), checkout / "mine"
    folder, words = mine if mine.is_dir() else checkout, plugins.catalogue(lang)
    with CiLog() as log, Sandbox(can_confine()) as sandbox:
        grader = Grader(plugins, seal.sealed_assignment(), sandbox, Cache(None))
        run = grade_folder(grader, folder, Student("mine", path=str(folder)))
        classroom50.write(run, checkout / "result.json", words)
        terminal.show(log.publish(run, words), words)
    return 3 if run.marks[0].score is None else 0  # anything but 0 is recorded as the service's own error


if __name__ == "__main__":
    jobs = {"gradescope": run_gradescope, "try-gradescope": try_gradescope, "classroom50": run_classroom50}
    try:
        sys.exit(jobs[sys.argv[1]](Path(sys.argv[2]), sys.argv[3]))
    except (GraderError, InputError, OSError, msgspec.DecodeError) as error:
        sys.exit(f"grade: {error}")
