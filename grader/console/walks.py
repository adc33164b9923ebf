"""The walk and the route in what a program printed.

A tiny maze can be read in several ways, so a program's way of printing is learned once, on sample mazes,
and then held to on all of them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any, NamedTuple

from msgspec import Struct

from grader.api.program import Case
from grader.console.marks import Marks, possible_marks
from grader.console.notation import BARE_PAIRS, MARKED_PAIRS, Notation, notations_in
from grader.console.paths import Path, count_steps, ends_of, forwards, split, without_repeats

Sample = tuple[str, Case]

_OFF_THE_GRID = -1
_NUMBER = re.compile(r"\d{1,9}")
# A path's likeness is the share of its moves that are steps, and a little for each end that it has.
_FOR_AN_END = 1 / 8
_LEAST_LIKENESS, _FULL_LIKENESS = 0.6, 1 + 2 * _FOR_AN_END


class Column(Enum):
    """Which positions of each line are read. A walk and its shorter route may stand side by side."""

    ALL = (None, None)
    LAST = (-1, None)
    FIRST = (None, 1)
    AFTER_FIRST = (1, None)
    BEFORE_LAST = (None, -1)

    def find(self, pattern: re.Pattern[str], text: str) -> list[Any]:
        if self is Column.ALL:
            return pattern.findall(text)
        part = slice(*self.value)
        return [found for line in text.split("\n") for found in pattern.findall(line)[part]]


_SHORT_COLUMNS = (Column.AFTER_FIRST, Column.BEFORE_LAST)


class Coordinates(Struct, frozen=True):
    """Positions as a row and a column."""

    notation: Notation = Notation()
    column: Column = Column.ALL

    def paths(self, text: str, case: Case) -> list[Path]:
        width, cells = case.grid.width, self.notation.cells(self.column.find(self.notation.pattern, text))
        return split([r * width + c if 0 <= c < width else _OFF_THE_GRID for r, c in cells], case)


class Numbers(Struct, frozen=True):
    """Positions as one number each."""

    column: Column
    besides: re.Pattern[str] | None = None  # the coordinates that are printed too

    def paths(self, text: str, case: Case) -> list[Path]:
        text = self.besides.sub(" ", text) if self.besides else text
        return split(list(map(int, self.column.find(_NUMBER, _without_totals(text)))), case)


Reader = Coordinates | Numbers | Marks


def _without_totals(text: str) -> str:
    """A path has three positions at the least, on one line or on lines that are worded alike."""
    lines = [line for line in text.split("\n") if _NUMBER.search(line)]
    wordings = ["".join(_NUMBER.sub("0", line).split()) for line in lines]
    if len(lines) > 1 and wordings[0].endswith(wordings[1]):
        wordings[0] = wordings[1]  # the first may follow a prompt
    usual = {wording for wording, count in Counter(wordings).items() if count * wording.count("0") >= 3}
    for wording in [each for each in usual if each.count("0") == 2]:  # of two columns, one ends sooner
        usual |= {wording.replace("0", "", 1), "".join(wording.rsplit("0", 1))}
    return "\n".join(line for line, wording in zip(lines, wordings, strict=True) if wording in usual)


class Printed(NamedTuple):
    """Both run from the entrance, and both are empty if no path was printed."""

    walk: Path  # the first whole path
    route: Path  # the last, unless the program is known to print the route first


class WalkStyle(Struct, frozen=True):
    """How one program prints."""

    walk: Reader = Coordinates()
    route: Reader = Coordinates()
    backwards: bool = False  # the route is printed from the exit
    route_comes_first: bool = False

    def read(self, text: str, case: Case) -> Printed:
        walks = self.walk.paths(text, case)
        routes = walks if self.route == self.walk else self.route.paths(text, case)
        if not walks and not routes:
            return Printed([], [])
        walk, route = (walks or routes)[0], (routes or walks)[0 if self.route_comes_first else -1]
        return Printed(forwards(walk, case), forwards(route, case))


def _readers(samples: Sequence[Sample]) -> Iterator[Reader]:
    """The likeliest first."""
    text = "\n".join(text for text, _ in samples)
    marked = list(notations_in(text, MARKED_PAIRS))
    yield from map(Coordinates, marked)
    patterns = list(dict.fromkeys(notation.pattern for notation in marked))
    in_columns = [pattern for pattern in (*patterns, _NUMBER) if _has_two_columns(text, pattern)]
    for column in (*_SHORT_COLUMNS, Column.FIRST, Column.LAST):
        yield from (Coordinates(each, column) for each in marked if each.pattern in in_columns)
        if _NUMBER in in_columns:
            yield Numbers(column)
    yield from possible_marks(samples)
    yield from map(Coordinates, notations_in(text, BARE_PAIRS))
    for besides in (None, *patterns):
        yield from (Numbers(column, besides) for column in (Column.LAST, Column.ALL))


def _has_two_columns(text: str, pattern: re.Pattern[str]) -> bool:
    counts = Counter(len(pattern.findall(line)) for line in text.split("\n"))
    return min(counts[1], counts[2]) >= 3


def _likeness(path: Path, case: Case) -> float:
    path = without_repeats(path)
    ends = {path[0], path[-1]}.intersection(ends_of(case))
    return count_steps(path, case) / max(len(path) - 1, 3) + len(ends) * _FOR_AN_END


class _Fit(NamedTuple):
    """How well one reader suits the samples."""

    reader: Reader
    as_walk: float
    as_route: tuple[int, float]  # on how many it gives the right route, and the likeness
    backwards: bool
    route_comes_first: bool


def _fit(reader: Reader, samples: Sequence[Sample]) -> _Fit:
    read = [(paths, case) for text, case in samples if (paths := reader.paths(text, case))]

    def count_right(index: int) -> int:
        return sum(forwards(paths[index], case) == case.key["route"] for paths, case in read)

    def likeness(index: int) -> float:
        return sum(_likeness(paths[index], case) for paths, case in read) / len(samples)

    index = 0 if count_right(0) > count_right(-1) else -1
    backwards = any(paths[index] == case.key["route"][::-1] for paths, case in read)
    is_short = not isinstance(reader, Marks) and reader.column in _SHORT_COLUMNS
    as_walk = 0 if is_short else likeness(0)
    return _Fit(reader, as_walk, (count_right(index), likeness(index)), backwards, index == 0)


def learn_style(samples: Sequence[Sample]) -> WalkStyle | None:
    """The way of reading under which the output is most like a path, if it is like one at all."""
    if not samples:
        return None
    walk: _Fit | None = None
    route: _Fit | None = None
    # Of two that are as good the first is kept: a picture of the walk says less than its list.
    for fit in (_fit(reader, samples) for reader in _readers(samples)):
        if fit.as_walk > (walk.as_walk if walk else _LEAST_LIKENESS):
            walk = fit
        if fit.as_route > (route.as_route if route else (0, _LEAST_LIKENESS)):
            route = fit
        if walk and route and walk.as_walk >= _FULL_LIKENESS and route.as_route[0] == len(samples):
            break
    walk, route = walk or route, route or walk
    if not walk or not route:
        return None
    return WalkStyle(walk.reader, route.reader, route.backwards, route.route_comes_first)
