"""The instructor's part of `grade`: the grade sheet, similarity, and whose marks moved."""

import argparse

from msgspec.structs import replace
from rich.console import Console

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.gradebook import similarity
from grader.gradebook.history import History
from grader.gradebook.sheets import fill, read_sheet
from grader.grading.grader import Grader
from grader.grading.run import Run
from grader.intake.handin import Intake
from grader.reports.class_view import show_filled, show_moves


class Desk:
    """Made before grading, so that what is wrong with the options costs no waiting."""

    def __init__(self, options: argparse.Namespace, intake: Intake, grader: Grader) -> None:
        self._options, self._intake, self._grader = options, intake, grader
        if options.sheet and options.only:
            raise InputError("--sheet takes whole marks, so it does not go with --only.")
        if options.column and not options.sheet:
            raise InputError("--column names a column of a grade sheet. Add --sheet FILE.")
        self._sheet = read_sheet(options.sheet, options.column) if options.sheet else None
        if options.similarity:
            similarity.require_library()

    def compared(self, graded: Run) -> Run:
        if not self._options.similarity:
            return graded
        return replace(
            graded, similar=similarity.compare(graded.marks, self._intake.hand_ins, self._grader.plugins)
        )

    def finish(self, graded: Run, console: Console, words: Catalogue) -> None:
        if graded.is_class:
            history = History(self._grader.cache, self._options.paths, graded.marks)
            if moves := history.moves():
                show_moves(graded, moves, console, words)
            history.save()
        if self._sheet:
            show_filled(fill(self._sheet, graded.marks), self._sheet, console, words)
