"""Findings as lines of text, for the terminal and for every format that shows plain text."""

import os
import shlex
import subprocess
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from grader.core.catalogue import Catalogue
from grader.core.model import CheckResult, Finding, Picture, Result, Verdict
from grader.core.text import clean
from grader.engine.charges import UNREADABLE
from grader.reports.drawing import draw_expected, draw_given, narrowed

_WIDTH, _GAP = 78, 4


class Line(NamedTuple):
    kind: Literal["cause", "detail", "code", "maze", "hint", "command"]
    text: str


def failures(result: Result) -> list[tuple[list[str], CheckResult]]:
    """The failed checks, root cause first. Those that fail for one reason come once, with all their ids."""
    grouped: dict[object, tuple[list[str], CheckResult]] = {}
    for check in result.checks:
        if not check.passed:
            errors = [each.place for each in check.findings if each.label in UNREADABLE]
            reason = check.status, repr(errors or check.findings)
            grouped.setdefault(reason, ([], check))[0].append(check.id)
    # What is only not written yet matters less than what is written and wrong.
    return sorted(grouped.values(), key=lambda group: group[1].verdict is Verdict.MISSING)


def notes(result: Result) -> list[Finding]:
    """Without those that a failed check already shows."""
    told = {(finding.label, finding.place) for check in result.checks for finding in check.findings}
    return [note for note in result.notes if not note.place or (note.label, note.place) not in told]


def explain(
    findings: Sequence[Finding],
    words: Catalogue,
    path: str = "",
    with_output: bool = True,
    picture_rows: int | None = None,
    options: Sequence[str] = (),
) -> Iterator[Line]:
    """The cause, the evidence, one hint and, given the submission's path, the command that replays it.

    With `picture_rows` it is brief: at most so many rows of a maze, and little of what was printed.
    """
    shown_places = set()
    for index, finding in enumerate(findings):
        yield Line("detail" if index else "cause", words.message(finding))
        if (place := finding.place) and place not in shown_places:
            shown_places.add(place)
            where = words.say("at-line", file=place.file, line=place.line)
            yield Line("code", f"  {where} {place.code}".rstrip())
        yield from _input(finding, words, picture_rows)
        if finding.output and with_output:
            yield Line("detail", words.say("it-printed"))
            printed = finding.output.splitlines()
            shown = [line[: _WIDTH - 8] for line in printed[: 2 if picture_rows else 5]]
            if len(shown) < len(printed):
                shown[-1] += " ..."
            yield from (Line("code", f"  | {line}") for line in shown)
    if hint := next(filter(None, map(words.hint, findings)), ""):
        yield Line("hint", words.say("hint", hint=hint))
    if path and (case := next((finding.case for finding in findings if finding.case), "")):
        yield Line("command", words.say("to-replay", command=replay_command(path, case, options)))


def _input(finding: Finding, words: Catalogue, picture_rows: int | None) -> Iterator[Line]:
    if "arguments" in finding.params:
        yield Line("detail", words.say("the-call", **finding.params))
    if finding.picture:
        if "start_at" in finding.params:
            yield Line("detail", words.say("the-ends", **finding.params))
        picture = narrowed(finding.picture, picture_rows) if picture_rows else finding.picture
        yield from _mazes(picture, words)


def replay_command(path: str, case: str, options: Sequence[str] = ()) -> str:
    parts = ["grade", "replay", os.path.join(".", path) if path.startswith("-") else path, case, *options]
    command = subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)
    return clean(command, 1000).replace("\n", "?")


def _mazes(picture: Picture, words: Catalogue) -> Iterator[Line]:
    panels = []
    if picture.given:
        panels.append([words.say("your-path"), *draw_given(picture)])
    if picture.expected or not picture.given:
        panels.append(
            [words.say("expected-path" if picture.expected else "the-maze"), *draw_expected(picture)]
        )
    captions = words.say("legend").split("\n") if picture.given and picture.wrong_step is not None else []
    if (len(picture.rows), len(picture.rows[0])) != picture.size:
        captions.append(words.say("cropped", rows=picture.size[0], columns=picture.size[1]))
    drawn = _side_by_side(panels) or [line for panel in panels for line in panel]
    lines = _side_by_side([drawn, ["", *captions]]) or [*drawn, *filter(None, [" ".join(captions)])]
    yield from (Line("maze", f"  {line}".rstrip()) for line in lines)


def _side_by_side(panels: Sequence[Sequence[str]]) -> list[str]:
    """Empty if they do not fit."""
    widths = [max(map(_columns, panel)) + _GAP for panel in panels]
    if sum(widths) - _GAP > _WIDTH:
        return []
    return [
        "".join(
            part + " " * (width - _columns(part)) for part, width in zip(parts, widths, strict=True)
        ).rstrip()
        for parts in zip_longest(*panels, fillvalue="")
    ]


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
