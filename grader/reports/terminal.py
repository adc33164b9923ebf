"""The terminal: progress while grading, and then one student's report or the class's."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console

from grader.core.catalogue import Catalogue
from grader.grading.run import Run
from grader.reports.student_view import show_student


def console(stderr: bool = False) -> Console:
    """Without markup or emoji codes, so that students' text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress(total: int, words: Catalogue) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(words.say("grading"), total=total)
        yield lambda: bar.advance(task)


def warm_up(words: Catalogue) -> None:
    """Loads the wording, and rich's tables of character widths, while there is time to spare."""
    words.say("")
    cell_len("─☆")


def show(run: Run, words: Catalogue, verbose: bool = False) -> None:
    if run.is_class or len(run.marks) != 1:
        from grader.reports.class_view import show_class

        show_class(run, console(), words)
    else:
        show_student(run, run.marks[0], console(), words, verbose)
