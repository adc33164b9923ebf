"""An edit as whole lines, for the judge to make and the instructor to read."""

import re
import sys
from collections.abc import Sequence
from types import CodeType

from grader.languages.python.slips.edits import Candidate, Splice, Text
from grader.languages.python.slips.wire import Shown
from grader.languages.python.statements import compiled

_DEFINITION = re.compile(r"\s*def\s+(\w+)")


def shown(candidate: Candidate) -> Shown:
    change, text, line, _, _ = candidate
    start, end = min(each.start for each in change.splices), max(each.end for each in change.splices)
    first, last = text.line_at(start), text.line_at(end)
    if (
        change.label != "slip-indentation"
        and end == text.line_start(last)
        and _is_whole_lines(change.splices)
    ):
        last -= 1
    new = text.spliced_lines(change.splices, first, last)
    if change.label == "slip-function-name":
        return Shown(text.file, first, last, new, change.label, line, new.split()[0])
    if (
        change.label == "slip-surplus-statement"
        and new.strip() == "pass"
        and _can_do_without(text, first, last)
    ):
        new = ""
    mended = text.spliced(change.splices, 0, len(text.source)).split("\n")
    return Shown(text.file, first, last, new, change.label, line, _function_at(mended, first))


def _is_whole_lines(splices: Sequence[Splice]) -> bool:
    return all(not splice.text or splice.text.endswith("\n") for splice in splices)


def _can_do_without(text: Text, first: int, last: int) -> bool:
    """The lines are not all that their block holds."""
    rest = "\n".join(text.lines[: first - 1] + text.lines[last:])
    return isinstance(compiled(rest, text.file), CodeType)


def _function_at(lines: Sequence[str], line: int) -> str:
    """The outermost that the line lies in."""
    name, depth = "", sys.maxsize
    for text in reversed(lines[:line]):
        indent = len(text) - len(text.lstrip())
        if text.strip()[:1] not in ("", "#", ")") and indent < depth:
            depth = indent
            if found := _DEFINITION.match(text):
                name = found[1]
    return name
