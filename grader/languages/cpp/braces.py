"""Where functions end when their braces do not pair. A parser cannot tell, but the indentation can."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from grader.languages.cpp.syntax import Span

# At the left margin: a function's head, up to its brace or, without one, its first statement; or a type.
_START = re.compile(
    r"""^(?!(?:if|else|for|while|do|switch|case|return|catch)\b)
        (?P<head>[A-Za-z_][^\n;{}()=]{0,200}[ *&>:][\w~]{1,80}\ {0,8}\([^;{}]{0,600}?
            (?:(?=\{)|\)\ *+\n(?:[ \t]*+\n)*+[ \t]++(?=[^\s:{])))
       |^(?:struct|class|enum|typedef|template|namespace|using)\b""",
    re.MULTILINE | re.VERBOSE,
)
_BRACE = re.compile("[{}]")
_CLOSING_AT_MARGIN = re.compile(r"^\}(?![^\n]{0,80};)", re.MULTILINE)
_AT_MARGIN = re.compile(r"\n\S")
_LABEL = re.compile(r"(?:case\b|default\b|\w+\s*:(?!:))")


class Body(Struct, frozen=True):
    span: Span
    is_unbalanced: bool


def bodies(text: str) -> Iterator[Body]:
    """Of the functions that start at the left margin."""
    all_pair = text.count("{") == text.count("}")
    starts = list(_START.finditer(text))
    for found, following in pairwise([*starts, None]):
        if found and found["head"]:
            start, limit = found.end(), following.start() if following else len(text)
            pairs = text.count("{", start, limit) == text.count("}", start, limit)
            if (pairs or all_pair) and (end := _matching_end(text, start, limit)):
                yield Body((start, end), False)
            elif not all_pair and (last := _indented_end(text, start, limit)) > start + 1:
                yield Body((start, last), True)


def _matching_end(text: str, start: int, limit: int) -> int | None:
    depth = 0
    for brace in _BRACE.finditer(text, start, limit) if text[start] == "{" else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return None


def _indented_end(text: str, start: int, limit: int) -> int:
    if closings := list(_CLOSING_AT_MARGIN.finditer(text, start, limit)):
        return closings[-1].end()
    outside = _AT_MARGIN.search(text, start, limit)
    return start + len(text[start : outside.start() if outside else limit].rstrip())


def indentation(line: str) -> int:
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip())


def first_disagreement(lines: list[str]) -> int:
    """The index of the first line whose indentation disagrees with the braces before it, or their count."""
    # The indentation at each open brace, and whether it holds indented code.
    opened: list[tuple[int, bool]] = []
    statement_indent, continues = 0, False
    for index, line in enumerate(lines):
        if not (code := line.strip()):
            continue
        indent = indentation(line)
        if _disagrees(code, indent, opened):
            return index
        if not continues or code[0] == "{":
            statement_indent = indent
        continues = code.endswith((",", "&&", "||", "(")) and code.count("{") == 0 and "(" in code
        for brace in _BRACE.findall(code):
            if brace == "{":
                opened.append((statement_indent, not code.startswith(("namespace", "extern"))))
            elif opened:
                opened.pop()
            else:
                return index
    return len(lines)


def _disagrees(code: str, indent: int, opened: list[tuple[int, bool]]) -> bool:
    if not opened:
        return False
    outer, holds_indented = opened[-1]
    if code[0] == "}":
        return indent != outer
    return holds_indented and indent <= outer and not _LABEL.match(code)
