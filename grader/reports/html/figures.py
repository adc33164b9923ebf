"""The geometry of a page's figures: the score's strip, a maze with its paths, and run time against size."""

import math
from collections.abc import Sequence

from msgspec import Struct

from grader.core.model import Cell, Picture, Timing
from grader.maze.svg import wall_path
from grader.reports.rows import Row

_PLOT_LEFT, _PLOT_RIGHT, _PLOT_TOP, _PLOT_BOTTOM = 52, 312, 12, 202
_SHORTEST = 1e-6  # seconds; a clock may report 0, which has no logarithm


class StripPart(Struct, frozen=True):
    check: str
    status: str
    start: float  # in percent
    width: float


def strip(rows: Sequence[Row]) -> list[StripPart]:
    """A part for each check, as wide as its weight."""
    whole, start, parts = sum(row.weight for row in rows), 0.0, []
    for row in rows:
        if row.weight:
            width = float(100 * row.weight / whole)
            status = "passed" if row.passed else row.status
            parts.append(StripPart(row.id, status, round(start, 2), round(width, 2)))
            start += width
    return parts


class Panel(Struct, frozen=True):
    kind: str  # "given" or "expected"
    cells: str  # "row,column row,column ...", in the whole maze
    trail: str  # the polyline as far as the step on which the slider starts
    wrong: tuple[int, int] | None  # x and y


class MazeFigure(Struct, frozen=True):
    walls: str
    panels: list[Panel]
    start: int
    last: int


def maze_figure(picture: Picture) -> MazeFigure:
    """x is the column and y the row, both in the whole maze."""
    last = max(len(picture.given), len(picture.expected), 1) - 1
    start = last if picture.wrong_step is None else min(picture.wrong_step, last)
    panels: list[Panel] = []
    for kind, path in (("given", picture.given), ("expected", picture.expected)):
        if path or (kind == "expected" and not panels):
            drawn = [_near(cell, picture) for cell in path[: start + 1]]
            failed = kind == "given" and picture.wrong_step is not None
            cells = " ".join(f"{row},{column}" for row, column in path)
            panels.append(
                Panel(kind, cells, " ".join(f"{x},{y}" for x, y in drawn), drawn[-1] if failed else None)
            )
    return MazeFigure(wall_path(picture.rows), panels, start, last)


def _near(cell: Cell, picture: Picture) -> tuple[int, int]:
    """A step far off the maze is drawn just off its edge."""
    return max(-1, min(cell[1], picture.size[1])), max(-1, min(cell[0], picture.size[0]))


class Curve(Struct, frozen=True):
    function: str
    colour: int
    is_reference: bool
    points: list[tuple[int, int]]

    @property
    def line(self) -> str:
        return "M" + " ".join(f"{x},{y}" for x, y in self.points)

    @property
    def dots(self) -> str:
        return "".join(f"M{x},{y}h0" for x, y in self.points)


class Axes(Struct, frozen=True):
    sizes: tuple[tuple[int, str], ...]  # ticks: where, and the label
    times: tuple[tuple[int, str], ...]
    frame: tuple[int, int, int, int] = (_PLOT_LEFT, _PLOT_RIGHT, _PLOT_TOP, _PLOT_BOTTOM)


class Chart(Struct, frozen=True):
    curves: list[Curve]
    axes: Axes


def time_chart(own: Sequence[Timing], reference: Sequence[Timing]) -> Chart | None:
    """Both axes are logarithmic, so that cost in proportion to size runs parallel to the reference."""
    if not own:
        return None
    functions = list(dict.fromkeys(timing.function for timing in own))
    reference = [timing for timing in reference if timing.function in functions] or reference
    functions = list(dict.fromkeys([*functions, *(timing.function for timing in reference)]))
    sizes = _decades([max(timing.size, 1) for timing in (*own, *reference)])
    times = _decades([max(timing.seconds, _SHORTEST) for timing in (*own, *reference)])

    def x(size: float) -> int:
        return _along(max(size, 1), sizes, _PLOT_LEFT, _PLOT_RIGHT)

    def y(seconds: float) -> int:
        return _along(max(seconds, _SHORTEST), times, _PLOT_BOTTOM, _PLOT_TOP)

    curves = [
        Curve(function, colour % 3, timings is reference, points)
        for colour, function in enumerate(functions)
        for timings in (own, reference)
        if (points := sorted((x(one.size), y(one.seconds)) for one in timings if one.function == function))
    ]
    size_ticks = tuple((x(10**power), _size_label(power)) for power in sizes)
    time_ticks = tuple((y(10**power), _time_label(power)) for power in times)
    return Chart(curves, Axes(size_ticks, time_ticks))


def _size_label(power: int) -> str:
    return f"{10 ** (power - 6)}M" if power >= 6 else f"{10**power:,}".replace(",000", "k")


def _time_label(power: int) -> str:
    unit, step = next(pair for pair in (("s", 0), ("ms", 3), ("µs", 6)) if power + pair[1] >= 0)
    return f"{10 ** (power + step)} {unit}"


def _decades(values: Sequence[float]) -> range:
    low = math.floor(math.log10(min(values)))
    return range(low, max(math.ceil(math.log10(max(values))), low + 1) + 1)


def _along(value: float, decades: range, start: int, end: int) -> int:
    return round(start + (end - start) * (math.log10(value) - decades[0]) / (len(decades) - 1))
