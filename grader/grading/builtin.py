"""The built-in plugins, offered through the same hooks as any other."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from grader import hookimpl
from grader.api.lab import Lab
from grader.grading.hookspecs import Command, Report
from grader.labs.eight_way.lab import EightWay
from grader.labs.wall_follower.lab import WallFollower
from grader.languages.base import Language
from grader.languages.cpp.language import Cpp
from grader.languages.python.language import Python
from grader.settings.seal import IS_KIT


def _late(name: str) -> Callable[..., Any]:
    """Imported only when it is used, so that `grade mine/` does not pay for it."""
    return lambda *args: resolve_name(name)(*args)


@hookimpl
def grader_labs() -> list[Lab]:
    return [
        WallFollower(),
        EightWay(),
    ]


@hookimpl
def grader_languages() -> list[Language]:
    return [
        Python(),
        Cpp(),
    ]


@hookimpl
def grader_reports() -> list[Report]:
    return [
        Report(
            "json", "FILE", "all results; - is standard output", _late("grader.reports.json_result:write")
        ),
        Report("csv", "FILE", "a row of marks per student", _late("grader.reports.csv_table:write")),
        Report("junit", "FILE", "a test per check, for GitLab CI", _late("grader.reports.junit:write")),
        Report("gradescope", "FILE", "Gradescope's results.json", _late("grader.reports.gradescope:write")),
        Report(
            "classroom50", "FILE", "Classroom 50's result.json", _late("grader.reports.classroom50:write")
        ),
        Report(
            "html",
            "DIR",
            "a page per student, and the class's index",
            _late("grader.reports.html.site:write"),
        ),
        Report(
            "moodle-feedback",
            "ZIP",
            "the students' pages, to upload to Moodle",
            _late("grader.reports.html.site:write_moodle"),
        ),
    ]


@hookimpl
def grader_commands() -> list[Command]:
    review = Command(
        "review", "mark a class in the browser: read, comment, decide", _late("grader.cli.review:run")
    )
    return [
        *([] if IS_KIT else [review]),
        Command("replay", "run one case again and show what the code prints", _late("grader.cli.replay:run")),
        Command("handout", "write a kit for students, without the solution", _late("grader.cli.handout:run")),
        Command(
            "autograder",
            "write a Gradescope or Classroom 50 bundle",
            _late("grader.cli.handout:run_autograder"),
        ),
        Command("solve", "solve a maze file and draw the route", _late("grader.cli.solve:run")),
        Command("generate", "write seeded maze files", _late("grader.cli.generate:run")),
        Command("menu", "the eight-way lab's console program", _late("grader.labs.eight_way.menu:run")),
    ]
