"""Edits as changes to the characters of a file."""

import ast
from bisect import bisect
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from itertools import accumulate
from typing import Literal, NamedTuple

from grader.languages.python.slips.wire import Label

Located = ast.expr | ast.stmt | ast.arg


class Likelihood(IntEnum):
    """The order in which edits are tried."""

    POINTED_AT = 0  # by an error message
    USUAL = 1
    COMMON = 2
    OCCASIONAL = 3
    RARE = 4


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Change(NamedTuple):
    label: Label
    likelihood: Likelihood
    splices: tuple[Splice, ...]


class Host(NamedTuple):
    """A place that can hold many edits at once, with a switch between them."""

    start: int
    end: int
    kind: Literal["statement", "expression", "gap"]
    line: int  # it runs if this line does
    indent: str = ""
    lead: str = ""  # what puts the statement on a line of its own


class Candidate(NamedTuple):
    change: Change
    text: "Text"
    line: int  # the one to look at
    lines: tuple[int, int]  # the first and last of the top-level statements that must be compiled anew
    host: Host | None = None  # without one, it is compiled by itself

    @property
    def size(self) -> int:
        """How many characters must be compiled for it."""
        if self.host:
            return self.host.end - self.host.start
        return self.text.line_start(self.lines[1] + 1) - self.text.line_start(self.lines[0])

    def is_among(self, lines: Mapping[str, Collection[int]]) -> bool:
        return (self.host.line if self.host else self.line) in lines.get(self.text.file, ())


class Text:
    def __init__(self, file: str, source: str) -> None:
        self.file, self.source = file, source if source.endswith("\n") else source + "\n"
        self.lines = self.source.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def line_start(self, line: int) -> int:
        return self._starts[min(line, len(self.lines)) - 1]

    def line_at(self, offset: int) -> int:
        return bisect(self._starts, offset)

    def indent(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def start(self, node: Located) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Located) -> int:
        return self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def of(self, node: Located) -> str:
        return self.source[self.start(node) : self.end(node)]

    def replacing(self, node: Located, new: str) -> Splice:
        return Splice(self.start(node), self.end(node), new)

    def spliced(self, splices: Iterable[Splice], start: int, end: int) -> str:
        """The source from `start` to `end`, changed. Insertions at one place keep their order."""
        parts = []
        for splice in sorted(splices, key=lambda each: each[:2]):
            parts += [self.source[start : splice.start], splice.text]
            start = splice.end
        return "".join(parts) + self.source[start:end]

    def spliced_lines(self, splices: Iterable[Splice], first: int, last: int) -> str:
        return self.spliced(splices, self.line_start(first), self.line_start(last + 1))

    def _offset(self, line: int, byte: int) -> int:
        text = self.lines[line - 1]
        column = byte if text.isascii() else len(text.encode()[:byte].decode(errors="ignore"))
        return self._starts[line - 1] + column
