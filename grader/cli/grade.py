"""`grade PATH...`"""

import argparse
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path

from grader import __version__
from grader.cli.marking import Marking, add_marking_options
from grader.core.errors import InputError
from grader.grading.plugins import Plugins
from grader.grading.run import Run, highest_score
from grader.maze.errors import maze_errors_in
from grader.reports.ci_log import CiLog
from grader.sandbox.pool import Sandbox


def run(arguments: list[str], plugins: Plugins, sandbox: Sandbox) -> int:
    options = _parser(plugins).parse_intermixed_args(arguments)
    piped = any(vars(options)[name] == Path("-") for name in plugins.reports)
    with CiLog(piped) as log, maze_errors_in(options.lang):
        marking = Marking(options, plugins, sandbox)
        if options.watch:
            from grader.cli.watch import watch

            return watch(options, marking)
        graded = marking.grade()
        _write_and_show(graded, marking, options, log, piped)
    return exit_status(graded, options.fail_under)


def _write_and_show(
    graded: Run, marking: Marking, options: argparse.Namespace, log: CiLog, piped: bool
) -> None:
    """Every file is written before anything is printed, so that no reader of the output can hold one up."""
    from grader.reports import terminal

    words, moves = marking.words, None
    if graded.is_class:
        from grader.gradebook.history import History

        history = History(marking.grader.cache, options.paths, graded.marks)
        moves = history.moves()
        history.save()
    filled, faults = marking.write(graded)
    shown = log.publish(graded, words)
    if not piped:
        terminal.show(shown, words, options.verbose)
    if moves or filled:
        from grader.reports.class_view import show_filled, show_moves

        screen = terminal.console(stderr=piped)
        if moves:
            show_moves(graded, moves, screen, words)
        if filled and marking.sheet:
            show_filled(filled, marking.sheet, screen, words)
    if faults:
        raise InputError("\n".join(faults))


def exit_status(graded: Run, fail_under: Decimal | None) -> int:
    """Manual points that are still to be given count against nobody."""
    scores = [highest_score(mark) for mark in graded.marks]
    if None in scores:
        return 3
    if fail_under is None and graded.is_class:
        return 0
    pass_mark = graded.assignment.pass_mark if fail_under is None else fail_under
    for mark, score in zip(graded.marks, scores, strict=True):
        if (score or 0) < (mark.max_score if pass_mark is None else pass_mark):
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
