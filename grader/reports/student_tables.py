"""The tables of one student's report in the terminal, as lines."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from grader.core.catalogue import Catalogue
from grader.core.model import Finding, Result, Tally, Timing
from grader.core.text import clean, squash
from grader.reports.rows import Row, points

_GAP = 3
_RUNGS_SHOWN = 3
_MOST_NAMED = 3  # single mazes that keep their own row when the rest is folded


def status_style(row: Row) -> str:
    if row.passed:
        return "green"
    return "yellow" if row.score is None or row.score > 0 else "red"


def _table(
    headings: Sequence[str], rows: Iterable[Sequence[Text | str]], numbers: Sequence[int]
) -> list[Text]:
    """The columns in `numbers` are set flush right."""
    cells = [
        [Text(each, "bold") for each in headings],
        *([Text.assemble(each) for each in row] for row in rows),
    ]
    for index, column in enumerate(zip(*cells, strict=True)):
        width = max(cell.cell_len for cell in column)
        for cell in column:
            cell.align("right" if index in numbers else "left", width)
    lines = [Text(" " * _GAP).join(row) for row in cells]
    for line in lines:
        line.rstrip()
    return lines


def checks(rows: Iterable[Row], words: Catalogue) -> list[Text]:
    cells = (
        (row.id, points(row.score, row.weight), Text(words.say(f"verdict-{row.status}"), status_style(row)))
        for row in rows
    )
    return _table([words.say(label) for label in ("check", "points", "verdict")], cells, [1])


def mazes(result: Result, reference: Result | None, words: Catalogue, fold: bool) -> list[Text]:
    """Single mazes that have names come first. With `fold`, all the other groups share one row."""
    if not any(tally.run for tally in result.tallies):
        return []
    columns = list(dict.fromkeys(tally.check for tally in result.tallies))
    groups = list(dict.fromkeys(tally.group for tally in result.tallies))
    named = sorted(group for group in groups if group[-1:].isdigit())[:_MOST_NAMED]
    others = [group for group in groups if group not in named]
    rows = {group: [group] for group in named}
    if fold:
        rows[words.say("other-mazes" if named else "all-mazes")] = others
    else:
        rows |= {words.say(f"group-{group}").removeprefix("group-"): [group] for group in others}

    def row(title: str, members: Sequence[str]) -> list[Text | str]:
        own = [tally for tally in result.tallies if tally.group in members]
        cells = (_tally([tally for tally in own if tally.check == check], words) for check in columns)
        whole = {(tally.group, tally.check): tally for tally in own if tally.run == tally.total}
        same = [
            tally for tally in (reference.tallies if reference else ()) if (tally.group, tally.check) in whole
        ]
        return [clean(title, 30), *cells, _time(list(whole.values())), *([_time(same)] if reference else [])]

    headings = [
        words.say("mazes"),
        *(words.say(f"column-{check}").removeprefix("column-") for check in columns),
    ]
    times = [words.say(label) for label in ("your-time", "reference-time")[: 2 if reference else 1]]
    numbers = range(len(headings), len(headings) + len(times))
    return _table(headings + times, (row(*each) for each in rows.items()), numbers)


def growth(
    result: Result, reference: Result | None, words: Catalogue, findings: Sequence[Finding]
) -> list[Text]:
    """The highest rungs of the functions that are too slow."""
    slow = {squash(str(finding.params.get("function"))) for finding in findings}
    timings = [each for each in result.timings if squash(each.function) in slow] or list(result.timings)
    rows = []
    for timing in sorted(timings, key=lambda each: each.seconds)[-_RUNGS_SHOWN:]:
        others = reference.timings if reference else ()
        same = [each for each in others if (each.function, each.size) == (timing.function, timing.size)]
        rows.append((f"{timing.size:,}", _time([timing]), _time(same[:1])))
    return _table([words.say(label) for label in ("work", "your-time", "reference-time")], rows, range(3))


def _tally(tallies: Sequence[Tally], words: Catalogue) -> Text:
    run = sum(tally.run for tally in tallies)
    if not run:
        return Text(words.say("not-run") if tallies else "", "dim")
    wrong = run - sum(tally.passed for tally in tallies)
    label = ("not-right" if wrong else "right") + ("-on" if sum(tally.total for tally in tallies) > 1 else "")
    return Text(words.say(label, wrong=wrong, run=run), "red" if wrong else "green")


def _time(parts: Sequence[Tally | Timing]) -> str:
    if not parts:
        return ""
    milliseconds = sum(part.seconds for part in parts) * 1000
    return f"{milliseconds:,.{3 if milliseconds < 1 else 1}f} ms"
