"""From the command line to marks and files: what `grade` and `grade review` share."""

import argparse
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.cli.options import add_grading_options, prepare
from grader.cli.outputs import input_files, refuse_overwriting, write_reports
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.gradebook.marking import grade_intake
from grader.grading.plugins import Plugins
from grader.grading.run import Run
from grader.intake.handin import HandIn, Intake, Unreadable
from grader.sandbox import cores
from grader.sandbox.pool import Sandbox

if TYPE_CHECKING:
    from grader.gradebook.sheets import Filled, Sheet


def add_marking_options(parser: argparse.ArgumentParser, plugins: Plugins) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a submission, or a folder or zip of them")
    add_grading_options(parser, plugins)
    add("--jobs", type=_positive, default=len(cores.usable()), metavar="N", help="default: every core")
    for name, report in plugins.reports.items():
        add(f"--{name}", dest=name, type=Path, metavar=report.metavar, help=report.help)
    add = parser.add_argument_group("for a class").add_argument
    add("--adjustments", metavar="FILE", help="a CSV of manual marks and penalties, each with a reason")
    add("--roster", metavar="FILE", help="a CSV of people, with their usernames and groups")
    add("--sheet", type=Path, metavar="FILE", help="fill in this Canvas or Moodle sheet, as FILE-filled.csv")
    add("--column", metavar="TITLE", help="the sheet's column to fill, if it has several")
    add("--similarity", action="store_true", help="list pairs that share code, as advice only")
    add("--encoding", metavar="NAME", help="of the names in a zip that does not say, such as gbk")
    add("--treat-as", choices=("class", "submission"), help="what each path is; default: recognised")
    parser.set_defaults(only=[])


class Marking:
    """One run. Making it reads every input, so that what is wrong with one costs no waiting."""

    def __init__(self, options: argparse.Namespace, plugins: Plugins, sandbox: Sandbox) -> None:
        self._options = options
        self.words = plugins.catalogue(options.lang)
        self.targets = {
            report: path for name, report in plugins.reports.items() if (path := vars(options)[name])
        }
        self.grader, self.intake = prepare(options, options.paths, plugins, sandbox)
        if not self.intake.is_class:
            _require_readable(self.intake.hand_ins[0], options.paths[0], self.words)
        self.whole_class = self.intake.whole_class
        self.sheet = _read_sheet(options)
        inputs = input_files(options, self.grader.assignment)
        outputs = [*self.targets.values(), *([self.sheet.target] if self.sheet else [])]
        refuse_overwriting(inputs, outputs)
        self.intake = _without_own_files(self.intake, {*inputs, *map(os.path.realpath, outputs)})
        self._identify_students()

    def _identify_students(self) -> None:
        options, assignment = self._options, self.grader.assignment
        if self.sheet:
            from grader.gradebook.enrolment import with_sheet

            self.intake = with_sheet(self.intake, self.sheet, assignment.late)
        if roster := options.roster or assignment.roster:
            from grader.gradebook.people import with_roster

            self.intake = with_roster(self.intake, Path(roster))
        if vars(options)["moodle-feedback"] and not (self.sheet and self.sheet.lms == "moodle"):
            _refuse_teams(self.intake)

    def grade(self, adjusted: bool = True) -> Run:
        """The marks are in the order of `intake.hand_ins`."""
        options = self._options
        with _meanwhile(len(self.intake.hand_ins), self.words, self.grader.sandbox) as advance:
            graded = grade_intake(self.grader, self.intake, options.jobs, options.only, advance, adjusted)
        if options.similarity:
            from grader.gradebook.similarity import compare

            graded = replace(graded, similar=compare(graded, self.grader))
        given = (f"--{name}={value}" for name in ("assignment", "lab") if (value := vars(options)[name]))
        return replace(graded, settings_options=tuple(given))

    def write(self, graded: Run) -> "tuple[Filled | None, list[str]]":
        """Writes the sheet and the reports. One that is open in Excel is a fault, and costs no other."""
        filled, faults = None, []
        if self.sheet:
            from grader.gradebook.sheets import fill

            try:
                filled = fill(self.sheet, graded.marks)
            except InputError as error:
                faults.append(str(error))
        return filled, faults + write_reports(graded, self.targets, self.words)


def _require_readable(hand_in: HandIn, path: Path, words: Catalogue) -> None:
    try:
        hand_in.read()
    except Unreadable as problem:  # it may be a whole download, cut short
        raise InputError(f"{path}: {words.message(problem.finding)} {words.hint(problem.finding)}") from None


def _without_own_files(intake: Intake, own: set[str]) -> Intake:
    """What this run reads or writes is not passed over, and the name of a private maze is no news."""
    others = (one for one in intake.passed_over if os.path.realpath(str(one.params["file"])) not in own)
    return replace(intake, passed_over=tuple(others))


def _refuse_teams(intake: Intake) -> None:
    from grader.gradebook.enrolment import possible_team

    if team := possible_team(intake):
        raise InputError(
            f"--moodle-feedback: {team.name} may be a team, whose page Moodle could give to another student. "
            "Add the grading worksheet with --sheet FILE, so that each member gets their own."
        )


def _read_sheet(options: argparse.Namespace) -> "Sheet | None":
    if options.column and not options.sheet:
        raise InputError("--column names a column of a grade sheet. Add --sheet FILE.")
    if not options.sheet:
        return None
    if options.only:
        raise InputError("--sheet takes whole marks, so it does not go with --only.")
    from grader.gradebook.sheets import read_sheet

    return read_sheet(options.sheet, options.column)


@contextmanager
def _meanwhile(students: int, words: Catalogue, sandbox: Sandbox) -> Iterator[Callable[[], object]]:
    """Shows a class's progress. For one student, imports the report while their code runs."""
    if students > 1:
        from grader.reports.terminal import progress

        with progress(students, words) as advance:
            yield advance
        return

    def load() -> None:
        sandbox.in_use.wait()  # until then, this thread would only hold up the other
        with suppress(Exception):  # the main thread does the same later, and then says what is wrong
            import_module("grader.reports.terminal").warm_up(words)

    loader = threading.Thread(target=load)
    loader.start()
    try:
        yield lambda: None
    finally:
        sandbox.in_use.set()
        loader.join()


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
