"""One student's report in the terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.core.catalogue import Catalogue
from grader.core.model import Mark, Result, Tally, Timing, Verdict
from grader.core.text import clean
from grader.grading.run import Run, number
from grader.reports.feedback import Line, explain, failures, notes

_LINE_STYLES = {"cause": "bold", "code": "cyan", "hint": "green", "command": "cyan"}


def verdict_style(verdict: Verdict) -> str:
    return "green" if verdict is Verdict.PASSED else "red" if verdict.graded else "yellow"


def plain_table(*headings: str) -> Table:
    return Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def points(score: Decimal | None, most: Decimal) -> str:
    return f"{'-' if score is None else number(score)}/{number(most)}"


def show_student(run: Run, mark: Mark, console: Console, words: Catalogue) -> None:
    words, result = run.words_for(mark, words), mark.result
    style = "yellow" if mark.score is None else "green" if mark.score == mark.max_score else "red"
    name = clean(mark.student.name, 60)
    console.print(Text.assemble((f"{name}: ", "bold"), (points(mark.score, mark.max_score), f"bold {style}")))
    if result.files:
        files = clean(", ".join(result.files))
        console.print(words.say("graded-files", lab=result.lab, language=result.language, files=files))
    if mark.score is None:
        known = {check: score for check, score in mark.scores.items() if score is not None}
        most = sum((mark.weights[check] for check in known), Decimal(0))
        console.print(words.say("partly-graded", points=points(sum(known.values(), Decimal(0)), most)))
    console.print("", _checks(mark, words), sep="\n")
    if any(tally.run for tally in result.tallies):
        console.print("", _groups(result, run.references.get(result.lab), words), sep="\n")
    if any(finding.label == "cost-grows-too-fast" for check in result.checks for finding in check.findings):
        console.print("", _growth(result, run.references.get(result.lab), words), sep="\n")
    for index, (checks, check) in enumerate(failures(result)):
        if not index:
            console.print(Text(f"\n{words.say('first-failure', checks=', '.join(checks))}", "bold red"))
            _print(console, explain(check.findings, words, mark.student.path))
            continue
        if index == 1:
            console.print(Text(f"\n{words.say('other-failures')}", "bold"))
        console.print(
            Text.assemble((f"{', '.join(checks)}: ", "red"), *map(words.message, check.findings[:1]))
        )
    for note in notes(result):
        lines = list(explain([note], words))
        _print(console, [Line("detail", f"\n{words.say('note', note=lines[0].text)}"), *lines[1:]])


def _print(console: Console, lines: Iterable[Line]) -> None:
    for line in lines:
        text = Text(line.text, _LINE_STYLES.get(line.kind, ""))
        if line.kind == "maze":
            for pattern, style in (
                (r"#|\d", "dim"),
                (r"(?<!\w)[<>^vo/\\](?!\w)", "bold cyan"),
                (r"\bX\b", "bold reverse red"),
            ):
                text.highlight_regex(pattern, style)
        console.print(text, soft_wrap=line.kind in ("maze", "command"))


def _checks(mark: Mark, words: Catalogue) -> Table:
    table = plain_table(words.say("check"), words.say("points"), words.say("verdict"))
    table.columns[1].justify = "right"
    for check in mark.result.checks:
        verdict = Text(words.say(f"verdict-{check.verdict}"), verdict_style(check.verdict))
        table.add_row(check.id, points(mark.scores[check.id], mark.weights[check.id]), verdict)
    return table


def _groups(result: Result, reference: Result | None, words: Catalogue) -> Table:
    checks = list(dict.fromkeys(tally.check for tally in result.tallies))
    table = plain_table(
        words.say("mazes"), *(words.say(f"column-{c}").removeprefix("column-") for c in checks)
    )
    for heading in ("your-time", "reference-time"):
        table.add_column(words.say(heading), justify="right")
    by_group: dict[str, dict[str, Tally]] = {}
    for tally in result.tallies:
        by_group.setdefault(tally.group, {})[tally.check] = tally
    # Single mazes that have names come first.
    for group in sorted(by_group, key=lambda group: (0, group) if group[-1:].isdigit() else (1, "")):
        row = by_group[group]
        complete = [tally for tally in row.values() if tally.run == tally.total]
        timed = {tally.check for tally in complete}
        others = [
            t for t in (reference.tallies if reference else ()) if t.group == group and t.check in timed
        ]
        cells = (_tally(row.get(check), words) for check in checks)
        table.add_row(
            words.say(f"group-{group}").removeprefix("group-"), *cells, _time(complete), _time(others)
        )
    return table


def _growth(result: Result, reference: Result | None, words: Catalogue) -> Table:
    table = plain_table("")
    for heading in ("work", "your-time", "reference-time"):
        table.add_column(words.say(heading), justify="right")
    for function, timings in groupby(result.timings, lambda timing: timing.function):
        for timing in list(timings)[-3:]:
            others = reference.timings if reference else ()
            same = [other for other in others if (other.function, other.size) == (function, timing.size)]
            table.add_row(function, f"{timing.size:,}", _time([timing]), _time(same))
    return table


def _tally(tally: Tally | None, words: Catalogue) -> Text:
    if not tally or not tally.run:
        return Text(words.say("not-run") if tally else "", "dim")
    wrong = tally.run - tally.passed
    label = ("not-right" if wrong else "right") + ("-on" if tally.total > 1 else "")
    return Text(words.say(label, wrong=wrong, run=tally.run), "red" if wrong else "green")


def _time(parts: Sequence[Tally | Timing]) -> str:
    return f"{sum(part.seconds for part in parts) * 1000:.1f} ms" if parts else ""
