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
from grader.reports.drawing import draw_expected, draw_given

_WIDTH = 78


class Line(NamedTuple):
    kind: Literal["cause", "detail", "code", "maze", "hint", "command"]
    text: str


def failures(result: Result) -> list[tuple[list[str], CheckResult]]:
    """The failed checks, root cause first. Those that fail for one reason come once, with all their ids."""
    grouped: dict[object, tuple[list[str], CheckResult]] = {}
    for check in result.checks:
        if check.verdict is not Verdict.PASSED:
            last = check.findings[-1] if check.findings else Finding(check.id)
            reason = (last.label, last.place) if last.label == "syntax-error" else repr(check.findings)
            grouped.setdefault(reason, ([], check))[0].append(check.id)
    # What is only not written yet matters less than what is written and wrong.
    return sorted(grouped.values(), key=lambda group: group[1].verdict is Verdict.MISSING)


def notes(result: Result) -> list[Finding]:
    """Without those that a failed check already shows."""
    told = {(finding.label, finding.place) for check in result.checks for finding in check.findings}
    return [note for note in result.notes if not note.place or (note.label, note.place) not in told]


def explain(
    findings: Sequence[Finding], words: Catalogue, path: str = "", with_output: bool = True
) -> Iterator[Line]:
    """The cause, the evidence, one hint and, given the submission's path, the command that replays it."""
    for index, finding in enumerate(findings):
        yield Line("detail" if index else "cause", words.message(finding))
        if place := finding.place:
            yield Line("detail", words.say("at-line", file=place.file, line=place.line))
            yield Line("code", f"    {place.code}")
        if "arguments" in finding.params:
            yield Line("detail", words.say("the-call", **finding.params))
        if finding.picture:
            yield from _mazes(finding.picture, words)
        if finding.output and with_output:
            yield Line("detail", words.say("it-printed"))
            yield from (Line("code", f"  | {line[: _WIDTH - 4]}") for line in finding.output.splitlines()[:5])
    if hint := next(filter(None, map(words.hint, findings)), ""):
        yield Line("hint", words.say("hint", hint=hint))
    if path and (case := next((finding.case for finding in findings if finding.case), "")):
        yield Line("detail", words.say("to-replay"))
        yield Line("command", f"    {replay_command(path, case)}")


def replay_command(path: str, case: str) -> str:
    parts = ["grade", "replay", os.path.join(".", path) if path.startswith("-") else path, case]
    command = subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)
    return clean(command, 1000).replace("\n", "?")


def _mazes(picture: Picture, words: Catalogue) -> Iterator[Line]:
    panels = []
    if picture.given:
        panels.append([words.say("your-path"), *draw_given(picture)])
    panels.append([words.say("expected-path" if picture.expected else "the-maze"), *draw_expected(picture)])
    if picture.given and not picture.expected:
        panels.pop()
    width = max(map(_columns, panels[0])) + 4
    if len(panels) == 2 and 2 * width <= _WIDTH:
        panels = [
            [
                left + " " * (width - _columns(left)) + right
                for left, right in zip_longest(*panels, fillvalue="")
            ]
        ]
    for panel in panels:
        yield from (Line("maze", f"  {line}".rstrip()) for line in ["", *panel])
    yield Line("maze", "")
    rows, columns = picture.size
    if (len(picture.rows), len(picture.rows[0])) != picture.size:
        yield Line(
            "detail",
            words.say("cropped", rows=rows, columns=columns, top=picture.origin[0], left=picture.origin[1]),
        )
    if picture.given and picture.wrong_step is not None:
        yield Line("detail", words.say("legend"))


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
