"""`grade PATH --watch`: grade again on every save, with the cases loaded and the sandbox warm."""

import argparse
import os
from collections.abc import Collection, Iterator
from pathlib import Path

import watchfiles
from rich.text import Text

from grader.cli.marking import Marking
from grader.cli.options import find_hand_ins
from grader.cli.outputs import write_reports
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Mark
from grader.core.text import clean
from grader.gradebook.marking import grade_intake
from grader.grading.plugins import Plugins
from grader.intake.handin import Intake, Unreadable
from grader.reports import terminal
from grader.reports.plain import kit_words
from grader.reports.rows import points

_QUIET_MS = 10  # after a change, so that an editor has finished writing
_LOOK_MS = 1000  # without one: shared drives and replaced folders send no events


def watch(options: argparse.Namespace, marking: Marking) -> int:
    targets, plugins = marking.targets, marking.grader.plugins
    path, *others = options.paths
    if others or options.sheet or options.similarity or Path("-") in targets.values():
        raise InputError(
            "--watch takes one submission, and does not go with --sheet, --similarity or --json -."
        )
    words, screen = kit_words(plugins.catalogue(options.lang)), terminal.console()
    last: Mark | None = None
    written = {target.name for target in targets.values()}
    for saved in _versions(path, options.treat_as, plugins, words, written):
        try:
            if isinstance(saved, InputError):
                raise saved
            graded = grade_intake(marking.grader, saved, only=options.only)
            screen.clear()
            terminal.show(graded, words, options.verbose)
            if last:
                screen.print("", *changes(last, graded.marks[0], words), sep="\n")
            last = graded.marks[0]
            if faults := write_reports(graded, targets, words):
                raise InputError("\n".join(faults))
        except InputError as error:
            if not last:
                raise
            screen.print(Text(clean(str(error), 2000), "yellow"), soft_wrap=True)
        screen.print(Text(f"\n{words.say('watching', path=clean(str(path)))}", "dim"), soft_wrap=True)
    return 0


def changes(before: Mark, after: Mark, words: Catalogue) -> list[Text]:
    was, now = (
        {check.id: check.passed for check in mark.result.checks if check.verdict.graded}
        for mark in (before, after)
    )
    better = [check for check in now if check in was and now[check] and not was[check]]
    worse = [check for check in now if check in was and was[check] and not now[check]]
    lines = []
    if better:
        lines.append(Text(words.say("got-better", checks=", ".join(better)), "bold green"))
    if worse:
        lines.append(Text(words.say("got-worse", checks=", ".join(worse)), "bold red"))
    scores = {"before": points(before.score, before.max_score), "after": points(after.score, after.max_score)}
    moved = lines or before.score != after.score
    return [*lines, Text(words.say("score-moved" if moved else "score-same", **scores), "bold")]


def _versions(
    path: Path, treat_as: str | None, plugins: Plugins, words: Catalogue, written: Collection[str]
) -> Iterator[Intake | InputError]:
    """The submission as it is now and each time that it differs, or why it cannot be read."""
    seen: object = None
    for _ in _moments(path):
        try:
            intake = find_hand_ins([path], plugins, treat_as=treat_as)
            if intake.is_class:
                raise InputError(f"{path}: --watch takes one submission, but this holds several.")
            files = intake.hand_ins[0].read()
        except (InputError, Unreadable) as error:
            problem = (
                f"{path}: {words.message(error.finding)}" if isinstance(error, Unreadable) else str(error)
            )
            if problem != seen:
                seen = problem
                yield InputError(problem)
            continue
        # A report that is written into the folder must not count as a save.
        own = {name: text for name, text in files.items() if name.rpartition("/")[2] not in written}
        if own != seen:
            seen = own
            yield intake


def _moments(path: Path) -> Iterator[object]:
    """Now, and whenever there may be something new."""
    folder = os.path.abspath(path if path.is_dir() else path.parent)
    events = watchfiles.watch(
        folder,
        step=_QUIET_MS,
        rust_timeout=_LOOK_MS,
        yield_on_timeout=True,
        recursive=path.is_dir(),
        ignore_permission_denied=True,
    )
    yield None
    yield from events
