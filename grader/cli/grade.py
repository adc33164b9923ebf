"""`grade PATH...`"""

import argparse
from collections.abc import Callable, Collection
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path

from grader import __version__
from grader.cli.ci import CiLog
from grader.cli.marking import Marking, add_marking_options
from grader.cli.outputs import unless_the_reader_left
from grader.core.errors import InputError
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.run import Run, mark
from grader.intake.handin import Intake
from grader.sandbox.pool import Sandbox
from grader.settings.late import Late


def run(arguments: list[str], plugins: Plugins, sandbox: Sandbox) -> int:
    options = _parser(plugins).parse_intermixed_args(arguments)
    piped = any(vars(options)[name] == Path("-") for name in plugins.reports)
    with CiLog(piped) as log:
        marking = Marking(options, plugins, sandbox)
        if options.watch:
            from grader.cli.watch import watch

            return watch(
                options,
                marking.targets,
                plugins,
                lambda saved: grade_intake(marking.grader, saved, 1, options.only),
            )
        graded = marking.grade()
        _write_and_show(graded, marking, options, log, piped)
    return exit_status(graded, options.fail_under)


def _write_and_show(
    graded: Run, marking: Marking, options: argparse.Namespace, log: CiLog, piped: bool
) -> None:
    """Every file is written before anything is printed, since the reader of a pipe may leave."""
    from grader.reports import terminal

    words, moves = marking.words, None
    if graded.is_class:
        from grader.gradebook.history import History

        history = History(marking.grader.cache, options.paths, graded.marks)
        moves = history.moves()
        history.save()
    filled, faults = marking.write(graded)
    shown = log.publish(graded, words)
    with unless_the_reader_left():
        if not piped:
            terminal.show(shown, words)
        if moves or filled:
            from grader.reports.class_view import show_filled, show_moves

            screen = terminal.console(stderr=piped)
            if moves:
                show_moves(graded, moves, screen, words)
            if filled and marking.sheet:
                show_filled(filled, marking.sheet, screen, words)
    if faults:
        raise InputError("\n".join(faults))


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

        adjuster = Adjuster(settings, students, known, whole_class, grader.cache)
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
        hand_ins=intake.hand_ins,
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
    add_marking_options(parser, plugins)
    add("--verbose", action="store_true", help="show every check and group of mazes, not only what failed")
    add("--watch", action="store_true", help="grade again on every save, and show what changed")
    add("--only", action="append", default=[], metavar="CHECK", help="mark only this check; may be repeated")
    add(
        "--fail-under",
        type=_points,
        metavar="POINTS",
        help="the pass mark; default for one submission: full marks",
    )
    add("--version", action="version", version=f"maze-grader {__version__}")
    return parser


def _points(text: str) -> Decimal:
    with suppress(InvalidOperation):
        if Decimal(text).is_finite():
            return Decimal(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of points")
