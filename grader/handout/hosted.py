"""What the bundles' scripts run on a grading service: `python -m grader.handout.hosted JOB FOLDER LANG`.

Each script has already written a result that says "not graded", which stands if anything here fails.
"""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from grader.cli.ci import CiLog
from grader.core.errors import GraderError, InputError
from grader.core.model import Student, Verdict
from grader.core.storage import Cache, user_folder
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.handout.alone import grade_folder
from grader.reports import classroom50, gradescope, terminal
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import FILE_NAME, read_assignment

_NOBODY = 65534


def run_gradescope(root: Path, lang: str) -> int:
    with _gradescope_grader(root) as grader:
        submitted = ""
        if grader.assignment.late.due:
            submitted = json.loads((root / "submission_metadata.json").read_bytes())["created_at"]
        run = grade_folder(grader, root / "submission", Student("submission", submitted=submitted))
    words = grader.plugins.catalogue(lang)
    gradescope.write(run, root / "results" / "results.json", words)
    terminal.show(run, words)  # with the private cases: only staff see what is printed
    return 0


def try_gradescope(root: Path, lang: str) -> int:
    """While the image is built, so that a fault shows there. It also leaves the C++ driver ready."""
    with _gradescope_grader(root) as grader:
        for starter in (path for lab in grader.labs for path in lab.folder.glob("starter/*")):
            (mark,) = (run := grade_folder(grader, starter, Student(starter.name))).marks
            if any(check.verdict is Verdict.GRADER_ERROR for check in mark.result.checks):
                terminal.show(run, grader.plugins.catalogue(lang))
                return 3
    return 0


@contextmanager
def _gradescope_grader(root: Path) -> Iterator[Grader]:
    plugins = Plugins()
    assignment = read_assignment(root / "source" / FILE_NAME, plugins.labs)
    _shut_out_nobody(root)
    # Without the cache, the reference runs first and proves that this host is fast enough for the limits.
    with Sandbox(can_confine(), _NOBODY) as sandbox:
        sandbox.warm_up()
        yield Grader(plugins, assignment, sandbox, Cache(None))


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

    for path in (root / "source" / FILE_NAME, root / "results", Path(__file__)):
        if can_read(path):
            raise GraderError(f"{path} could not be hidden from students' code")
    for needed in (os.__file__, numpy):
        if not can_read(needed):  # a right program that imports from there would fail
            raise GraderError(f"students' code cannot read {needed}; install Python outside root's home")


def run_classroom50(bundle: Path, lang: str) -> int:
    """In the student's own repository, on a machine that is thrown away, so it may run unconfined."""
    plugins, mine = Plugins(), Path("mine")
    folder, words = mine if mine.is_dir() else Path("."), plugins.catalogue(lang)
    assignment = read_assignment(bundle / FILE_NAME, plugins.labs)
    with CiLog() as log, Sandbox(can_confine()) as sandbox:
        grader = Grader(plugins, assignment, sandbox, Cache(None))
        run = grade_folder(grader, folder, Student("mine", path=str(folder)))
        classroom50.write(run, Path("result.json"), words)
        terminal.show(log.publish(run, words), words)
    return 3 if run.marks[0].score is None else 0  # anything but 0 is recorded as the service's own error


if __name__ == "__main__":
    jobs = {"gradescope": run_gradescope, "try-gradescope": try_gradescope, "classroom50": run_classroom50}
    try:
        sys.exit(jobs[sys.argv[1]](Path(sys.argv[2]), sys.argv[3]))
    except (GraderError, InputError, OSError) as error:
        sys.exit(f"grade: {error}")
