"""Each check as a test. A kit's pytest.ini loads this; it has no entry point, so other projects never do."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from grader.core.catalogue import LANGUAGES, Catalogue
from grader.core.errors import GraderError, InputError
from grader.core.model import Student, Verdict
from grader.core.storage import Cache, user_folder
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.run import Run
from grader.grading.trust import require_trust
from grader.handout.alone import grade_folder
from grader.reports.plain import feedback_text, kit_notice, kit_words, overview
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings import seal

_TESTS = "test_mine.py"
_CLOSING_LINES = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("maze-grader")
    group.addoption("--trust", action="store_true", help="run the code even where it cannot be confined")
    group.addoption("--lang", choices=LANGUAGES, default="en", help="the language of the feedback")


def pytest_configure(config: pytest.Config) -> None:
    """`pytest mine/` and `pytest mine/maze.py` mean the checks, not importing the code into pytest."""
    mine = config.rootpath / "mine"
    for index, argument in enumerate(config.args):
        path = Path(os.path.abspath(config.invocation_params.dir / argument))
        if path.is_relative_to(mine) and not path.name.startswith("test"):
            config.args[index] = str(config.rootpath / _TESTS)


@pytest.fixture(scope="session")
def check(pytestconfig: pytest.Config) -> Callable[[str], None]:
    """Grades mine/ once, and then passes or fails as the named check did."""
    plugins = Plugins()
    words = kit_words(plugins.catalogue(pytestconfig.option.lang))
    try:
        run = _grade(pytestconfig, plugins, words)
    except (InputError, GraderError, OSError) as error:
        pytest.exit(str(error), 2 if isinstance(error, InputError) else 3)
    (mark,) = run.marks
    words = run.words_for(mark, words)
    checks = {each.id: each for each in mark.result.checks}
    pytestconfig.stash[_CLOSING_LINES] = [*overview(mark, words), *kit_notice(run, words)]

    def check(name: str) -> None:
        __tracebackhide__ = True
        if checks[name].passed:
            return
        text = feedback_text(checks[name], words, mark.student.path)
        # Were every check skipped, say for want of a compiler, pytest would end in green.
        if checks[name].verdict is Verdict.NOT_CHECKED and any(c.verdict.graded for c in checks.values()):
            pytest.skip(text)
        pytest.fail(text, pytrace=False)

    return check


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    if lines := config.stash.get(_CLOSING_LINES, []):
        terminalreporter.section("maze-grader")
        terminalreporter.write_line("\n".join(lines))


def _grade(config: pytest.Config, plugins: Plugins, words: Catalogue) -> Run:
    mine = config.rootpath / "mine"
    if not mine.is_dir():
        raise InputError(words.say("pytest-needs-folder", path=mine))
    assignment = seal.sealed_assignment(seal.kit_of(mine))
    confined = can_confine()
    if not confined and not config.option.trust:
        try:
            with _terminal(config):
                require_trust([mine], words)
        except InputError:
            raise InputError(words.say("pytest-needs-trust")) from None
    typed = "mine" if config.invocation_params.dir == config.rootpath else str(mine)
    with Sandbox(confined) as sandbox:
        sandbox.warm_up()
        grader = Grader(plugins, assignment, sandbox, Cache(user_folder()))
        return grade_folder(grader, mine, Student("mine", path=typed)).for_students()


@contextmanager
def _terminal(config: pytest.Config) -> Iterator[None]:
    """Gives the keyboard and screen back for a question."""
    capture = config.pluginmanager.getplugin("capturemanager")
    if capture:
        capture.suspend_global_capture(in_=True)
    try:
        yield
    finally:
        if capture:
            capture.resume_global_capture()
