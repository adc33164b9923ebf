"""The class's marks in the terminal."""

from rich.console import Console
from rich.text import Text

from grader.catalogue import Catalogue
from grader.reports.feedback import failures
from grader.reports.student_view import plain_table, points, verdict_style
from grader.run import Run
from grader.text import clean


def show_class(run: Run, console: Console, words: Catalogue) -> None:
    table = plain_table(words.say("student"), words.say("points"), words.say("lost"), words.say("cause"))
    table.columns[1].justify = "right"
    for mark in run.marks:
        failed = failures(mark.result)
        lost = ", ".join(check for checks, _ in failed for check in checks)
        cause = Text(failed[0][1].findings[0].label, verdict_style(failed[0][1].verdict)) if failed else ""
        table.add_row(clean(mark.student.name, 60), points(mark.score, mark.max_score), lost, cause)
    console.print(table)
