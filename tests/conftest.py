import os
import signal
from decimal import Decimal

import hypothesis
import pytest

from grader.core.model import Student
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.intake.handin import HandIn
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
hypothesis.settings.register_profile(
    "fuzz", deadline=None, database=None, max_examples=3000, derandomize=False
)
hypothesis.settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's children would ignore Ctrl-C


@pytest.fixture(scope="session", autouse=True)
def own_cache_and_language(tmp_path_factory):
    """No test reads or fills the user's cache, or depends on their locale or on running in CI."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        patch.setenv("LC_ALL", "C.UTF-8")
        for name in [name for name in os.environ if name.startswith(("GITHUB_", "GITLAB_"))]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def plugins():
    return Plugins()


@pytest.fixture(scope="session")
def grader(plugins):
    """The real engine with default settings, without the result cache."""
    with Sandbox(can_confine()) as sandbox:
        yield Grader(plugins, Assignment(), sandbox, Cache(None))


@pytest.fixture(scope="session")
def without_slips(grader):
    """With the search for slips off, for tests of what a mistake looks like as it stands."""
    return Grader(grader.plugins, Assignment(near_miss=Decimal(0)), grader.sandbox, Cache(None))


@pytest.fixture(scope="session")
def grade(grader):
    """Grades the source of one maze.py, or a dict of files, and gives the Result."""

    def grade(files, using=grader):
        files = files if isinstance(files, dict) else {"maze.py": files}
        encoded = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
        return using.grade_all([HandIn(Student("student"), lambda: encoded)])[0]

    return grade
