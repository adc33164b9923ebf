"""`grade PATH...`"""

import argparse
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal, InvalidOperation
from importlib import import_module
from pathlib import Path

from grader import __version__
from grader.cli.ci import CiLog
from grader.cli.options import add_grading_options, find_hand_ins, make_grader
from grader.cli.outputs import refuse_overwriting, write_reports
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.grading.grader import Grader
from grader.grading.hookspecs import Report
from grader.grading.plugins import Plugins
from grader.grading.run import Run, mark
from grader.intake.handin import Intake, Unreadable
from grader.sandbox import cores
from grader.sandbox.pool import Sandbox
from grader.settings.late import Late


def run(arguments: list[str], plugins: Plugins, sandbox: Sandbox) -> int:
    options = _parser(plugins).parse_intermixed_args(arguments)
    targets = {report: path for name, report in plugins.reports.items() if (path := vars(options)[name])}
    with CiLog(piped=Path("-") in targets.values()) as log:
        return _run(options, targets, plugins, sandbox, log)


def _run(
    options: argparse.Namespace,
    targets: Mapping[Report, Path],
    plugins: Plugins,
    sandbox: Sandbox,
    log: CiLog,
) -> int:
    words = plugins.catalogue(options.lang)
    intake = find_hand_ins(options.paths, plugins, options.encoding)
    if not intake.is_class:
        try:
            intake.hand_ins[0].read()
        except Unreadable as problem:  # it may be a whole download, cut short
            message, hint = words.message(problem.finding), words.hint(problem.finding)
            raise InputError(f"{options.paths[0]}: {message} {hint}") from None
    grader = make_grader(options, options.paths, intake, plugins, sandbox)
    refuse_overwriting(options, grader.assignment, targets.values())
    if options.watch:
        from grader.cli.watch import watch

        return watch(options, targets, plugins, lambda saved: grade_intake(grader, saved, 1, options.only))
    desk = None
    if intake.is_class or options.sheet or options.similarity:
        from grader.cli.desk import Desk

        desk = Desk(options, intake, grader)
    with _meanwhile(len(intake.hand_ins), words, sandbox) as advance:
        whole_class = intake.is_class and len(options.paths) == 1
        graded = grade_intake(grader, intake, options.jobs, options.only, advance, whole_class)
    from grader.reports import terminal

    if desk:
        graded = desk.compared(graded)
    # One file that is open in Excel must not cost the others.
    faults = write_reports(graded, targets, words)
    piped = Path("-") in targets.values()
    shown = log.publish(graded, words)
    if not piped:
        terminal.show(shown, words)
    if desk:
        desk.finish(graded, terminal.console(stderr=piped), words)
    if faults:
        raise InputError("\n".join(faults))
    return exit_status(graded, options.fail_under)


@contextmanager
def _meanwhile(students: int, words: Catalogue, sandbox: Sandbox) -> Iterator[Callable[[], object]]:
    """Shows a class's progress. For one student, imports the report while their code runs."""
    if students > 1:
        from grader.reports.terminal import progress

        with progress(students, words) as advance:
            yield advance
    else:

        def load() -> None:
            sandbox.in_use.wait()  # until then, this thread would only hold up the other
            import_module("grader.reports.terminal").warm_up(words)

        (loader := threading.Thread(target=load)).start()
        try:
            yield lambda: None
        finally:
            sandbox.in_use.set()
            loader.join()


def grade_intake(
    grader: Grader,
    intake: Intake,
    jobs: int = 1,
    only: Collection[str] = (),
    on_done: Callable[[], object] = lambda: None,
    whole_class: bool = False,
) -> Run:
    """For the `whole_class`, an adjustment for somebody who is not in it is an error."""
    known = [check for lab in grader.labs for check in lab.weights]
    if unknown := [check for check in only if check not in known]:
        raise InputError(f"--only {unknown[0]}: no such check; there are {', '.join(dict.fromkeys(known))}")
    students, settings = [hand_in.student for hand_in in intake.hand_ins], grader.assignment
    adjuster = None
    # Adjustments are to a whole mark, so they do not apply to a part of it.
    if not only and (settings.adjustments or settings.late != Late()):
        from grader.gradebook.adjusting import Adjuster

        adjuster = Adjuster(settings, students, known, whole_class)
    results = grader.grade_all(intake.hand_ins, jobs, on_done)
    labs = grader.plugins.labs
    marks = [
        mark(student, result, labs[result.lab], settings, only)
        for student, result in zip(students, results, strict=True)
    ]
    if adjuster:
        marks = adjuster.apply(marks)
    if only and not any(each.weights for each in marks):
        raise InputError(f"--only {', '.join(only)}: the lab {results[0].lab} has no such check")
    folders = {name: lab.folder for name, lab in labs.items()}
    return Run(
        marks,
        grader.assignment,
        intake.is_class,
        grader.references(results),
        folders,
        grader.sandbox.confined,
    )


def exit_status(graded: Run, fail_under: Decimal | None) -> int:
    if any(each.score is None for each in graded.marks):
        return 3
    if fail_under is None and graded.is_class:
        return 0
    for each in graded.marks:
        passing = next(p for p in (fail_under, graded.assignment.pass_mark, each.max_score) if p is not None)
        if (each.score or 0) < passing:
            return 1
    return 0


def _parser(plugins: Plugins) -> argparse.ArgumentParser:
    commands = "".join(f"\n  grade {name:<12}{command.help}" for name, command in plugins.commands.items())
    parser = argparse.ArgumentParser(
        prog="grade",
        usage="grade PATH... [options]",
        description="Grade maze labs.",
        epilog=f"other commands, each with its own --help:{commands}\n\n"
        "exit status: 0 graded, 1 under the pass mark, 2 bad usage or input,\n"
        "3 something went ungraded through no fault of a student",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a submission, or a folder or zip of them")
    add_grading_options(parser, plugins)
    add("--watch", action="store_true", help="grade again on every save, and show what changed")
    add("--jobs", type=_positive, default=len(cores.usable()), metavar="N", help="default: every core")
    add("--only", action="append", default=[], metavar="CHECK", help="mark only this check; may be repeated")
    add(
        "--fail-under",
        type=_points,
        metavar="POINTS",
        help="the pass mark; default for one submission: full marks",
    )
    for name, report in plugins.reports.items():
        add(f"--{name}", dest=name, type=Path, metavar=report.metavar, help=report.help)
    add("--version", action="version", version=f"maze-grader {__version__}")
    add = parser.add_argument_group("for a class").add_argument
    add("--adjustments", metavar="FILE", help="a CSV of manual marks and penalties, each with a reason")
    add("--sheet", type=Path, metavar="FILE", help="fill in this Canvas or Moodle sheet, as FILE-filled.csv")
    add("--column", metavar="TITLE", help="the sheet's column to fill, if it has several")
    add("--similarity", action="store_true", help="list pairs that share code, as advice only")
    add("--encoding", metavar="NAME", help="of the names in a zip that does not say, such as gbk")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _points(text: str) -> Decimal:
    with suppress(InvalidOperation):
        if Decimal(text).is_finite():
            return Decimal(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of points")
