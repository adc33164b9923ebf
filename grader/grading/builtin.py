"""The built-in plugins, offered through the same hooks as any other."""

from grader import hookimpl
from grader.api.lab import Lab
from grader.core.lazy import lazy
from grader.grading.hookspecs import Command, Report
from grader.labs.eight_way.lab import eight_way
from grader.labs.search.lab import SEARCH
from grader.labs.wall_follower.lab import wall_follower
from grader.languages.base import Language
from grader.languages.cpp.language import Cpp
from grader.languages.python.language import Python
from grader.settings.seal import IS_KIT


@hookimpl
def grader_labs() -> list[Lab]:
    return [
        wall_follower(),
        eight_way(),
        SEARCH,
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
        Report("json", "FILE", "all results; - is standard output", lazy("grader.reports.json_result:write")),
        Report("csv", "FILE", "a row of marks per student", lazy("grader.reports.csv_table:write")),
        Report("junit", "FILE", "a test per check, for GitLab CI", lazy("grader.reports.junit:write")),
        Report("gradescope", "FILE", "Gradescope's results.json", lazy("grader.reports.gradescope:write")),
        Report("classroom50", "FILE", "Classroom 50's result.json", lazy("grader.reports.classroom50:write")),
        Report(
            "html",
            "DIR",
            "a page per student, and the class's index",
            lazy("grader.reports.html.site:write"),
        ),
        Report(
            "moodle-feedback",
            "ZIP",
            "the students' pages, to upload to Moodle",
            lazy("grader.reports.html.site:write_moodle"),
        ),
    ]


@hookimpl
def grader_commands() -> list[Command]:
    review = Command(
        "review", "mark a class in the browser: read, comment, decide", lazy("grader.cli.review:run")
    )
    return [
        *([] if IS_KIT else [review]),
        Command("replay", "run one case again and show what the code prints", lazy("grader.cli.replay:run")),
        Command("handout", "write a kit for students, without the solution", lazy("grader.cli.handout:run")),
        Command(
            "autograder",
            "write a Gradescope or Classroom 50 bundle",
            lazy("grader.cli.handout:run_autograder"),
        ),
        Command("solve", "solve a maze file and draw the route", lazy("grader.cli.solve:run")),
        Command("generate", "write seeded maze files", lazy("grader.cli.generate:run")),
        Command("menu", "the eight-way lab's console program", lazy("grader.labs.eight_way.menu:run")),
    ]
