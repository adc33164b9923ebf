"""The class in the terminal: every student's mark, and then what they add up to."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from grader.core.catalogue import Catalogue
from grader.core.model import Mark, Student
from grader.grading.run import Likeness, Run, number, so_far
from grader.reports.rows import class_words, one_line, points
from grader.reports.summary import Summary, distinct_names, flags, summarise
from grader.settings.late import Late

if TYPE_CHECKING:
    from grader.gradebook.history import Moves
    from grader.gradebook.sheets import Filled, Sheet

_BAR = 30
_MOST_MISTAKES, _MOST_NAMES, _MOST_ROWS = 8, 6, 20
_NARROWEST_CAUSE = 30


def show_class(run: Run, console: Console, words: Catalogue) -> None:
    said = class_words(words)
    summary = summarise(run, words)
    _marks(run, summary, console, said)
    figures = (f"{said.say(f'figure-{name}')} {figure}" for name, figure in summary.figures.items())
    _heading(console, "   ".join(figures))
    _bars(summary, console, said)
    _mistakes(summary, console, said)
    if summary.slips:
        _heading(console, said.say("class-slips"))
        _some(console, said, [["  " + summary.names[index], edit] for index, edit in summary.slips])
    if run.similar is not None:
        _heading(console, said.say("class-similar" if run.similar else "class-none-similar"))
        _some(console, said, [_pair(pair, summary.names, said) for pair in run.similar], right=[0])
    if run.passed_over:
        _heading(console, said.say("class-passed-over", count=len(run.passed_over)), "bold yellow")
        _some(console, said, [["  " + one_line(said.message(finding))] for finding in run.passed_over])
    _warnings(run, summary, console, said)
    if summary.review:
        _heading(console, said.say("class-review"), "bold yellow")
        _columns(console, [["  " + summary.names[index], why] for index, why in summary.review.items()])


def _marks(run: Run, summary: Summary, console: Console, words: Catalogue) -> None:
    rows = [[words.say("student"), words.say("points"), ""]]
    for mark, name in zip(run.marks, summary.names, strict=True):
        remarks = [words.say(flag) for flag in flags(mark)]
        if mark.score is None and (known := so_far(mark).score) is not None:
            remarks.insert(0, words.say("so-far", points=number(known)))
        rows.append([name, points(mark.score, mark.max_score), ", ".join(remarks)])
    taken = sum(max(map(cell_len, column)) + 2 for column in zip(*rows, strict=True))
    room = max(console.width - taken, _NARROWEST_CAUSE)
    for row, cause in zip(rows, [words.say("cause"), *summary.causes], strict=True):
        row.append(cause if cell_len(cause) <= room else set_cell_size(cause, room - 3) + "...")
    _columns(console, rows, ["bold", *map(_style, run.marks)], right=[1])


def _pair(pair: Likeness, names: Sequence[str], words: Catalogue) -> list[str]:
    other = words.say("class-reference") if pair.second is None else names[pair.second]
    remark = words.say("class-identical") if pair.identical else ""
    return [f"  {pair.percent}%", names[pair.first], other, remark]


def _warnings(run: Run, summary: Summary, console: Console, words: Catalogue) -> None:
    late = run.assignment.late
    unknown = [mark for mark in run.marks if not _lateness_is_known(mark.student, late)]
    if unknown and (late.penalty or late.per_day):
        _heading(console, words.say("class-lateness-unknown", count=len(unknown)), "yellow")
    if waiting := summary.figures.get("unmarked"):
        checks = ", ".join(run.assignment.manual)
        _heading(console, words.say("class-unmarked", count=waiting, checks=checks), "yellow")


def _lateness_is_known(student: Student, late: Late) -> bool:
    return bool(
        student.lms == "canvas" or student.late or student.overdue or (late.due and student.submitted)
    )


def _some(
    console: Console, words: Catalogue, rows: Sequence[Sequence[str]], right: Sequence[int] = ()
) -> None:
    _columns(console, rows[:_MOST_ROWS], right=right)
    if len(rows) > _MOST_ROWS:
        console.print("  " + words.say("class-more", count=len(rows) - _MOST_ROWS))


def _style(mark: Mark) -> str:
    if mark.score is None:
        return "yellow"
    return "green" if mark.score >= mark.max_score else ""


def _bars(summary: Summary, console: Console, words: Catalogue) -> None:
    block = "#" if console.options.ascii_only or console.legacy_windows else "█"
    tallest = max(count for _, count in summary.bands) or 1
    _heading(console, words.say("class-spread"))
    bands = [
        [f"  {band}%", str(count), block * math.ceil(_BAR * count / tallest)] for band, count in summary.bands
    ]
    _columns(console, bands[::-1], right=[0, 1])
    _heading(console, words.say("class-rates"))
    rates = [
        [
            f"  {rate.check}",
            f"{rate.passed}/{rate.graded}",
            f"{rate.percent}%",
            block * (_BAR * rate.percent // 100),
        ]
        for rate in summary.rates
    ]
    _columns(console, rates, right=[1, 2])


def _mistakes(summary: Summary, console: Console, words: Catalogue) -> None:
    if summary.mistakes:
        _heading(console, words.say("class-mistakes"))
    for mistake in summary.mistakes[:_MOST_MISTAKES]:
        names = [summary.names[index] for index in mistake.students[:_MOST_NAMES]]
        if len(mistake.students) > _MOST_NAMES:
            names.append("...")
        console.print(Text.assemble(f"{len(mistake.students):5}  ", (mistake.check, "red")))
        for line, style in ((mistake.text, ""), (", ".join(names), "dim")):
            for part in Text(line, style).wrap(console, max(console.width - 7, 20)):
                console.print(Text(" " * 7) + part, soft_wrap=True)
    if len(summary.mistakes) > _MOST_MISTAKES:
        console.print(" " * 7 + words.say("class-more", count=len(summary.mistakes) - _MOST_MISTAKES))


def show_moves(run: Run, moves: "Moves", console: Console, words: Catalogue) -> None:
    words = class_words(words)
    _heading(console, words.say("moves-some" if moves.moved else "moves-none", count=len(moves.moved)))
    students = [mark.student for mark in run.marks]
    names = dict(zip(students, distinct_names(students), strict=True))
    rows = [
        [f"  {names[mark.student]}", _score(before), "->", _score(mark.score)] for mark, before in moves.moved
    ]
    _columns(console, rows, right=[1, 3])
    _listed(console, words, "moves-new", [names[mark.student] for mark in moves.new])


def _score(score: Decimal | None) -> str:
    return "-" if score is None else str(number(score))


def show_filled(filled: "Filled", sheet: "Sheet", console: Console, words: Catalogue) -> None:
    words = class_words(words)
    column = sheet.table.cell(sheet.table.header, sheet.column)
    _heading(
        console,
        one_line(words.say("sheet-filled", count=filled.count, column=column, file=sheet.target), 1000),
    )
    if filled.out_of:
        console.print("  " + words.say("sheet-scale", points=number(filled.out_of)))
    for kind in ("unmatched", "absent", "ungraded", "excused", "replaced"):
        _listed(console, words, f"sheet-{kind}", getattr(filled, kind))


def _listed(console: Console, words: Catalogue, label: str, names: Sequence[str]) -> None:
    if names:
        console.print(Text("  " + words.say(label, count=len(names)), "yellow"))
        _columns(console, [["    " + one_line(name)] for name in names])


def _heading(console: Console, text: str, style: str = "bold") -> None:
    console.print(Text(f"\n{text}", style))


def _columns(
    console: Console, rows: Sequence[Sequence[str]], styles: Iterable[str] = (), right: Sequence[int] = ()
) -> None:
    """rich's own Table takes longer over a large class than regrading it does."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    segments, style = [], iter(styles)
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (gaps[at] + cell if at in right else cell + gaps[at] for at, cell in enumerate(row))
        segments += [Segment("  ".join(cells).rstrip(), Style.parse(next(style, ""))), Segment.line()]
    console.print(Segments(segments), crop=False, end="")
