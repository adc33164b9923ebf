"""A picture as SVG, a unit per cell. Its parts have the classes ground, walls, given and expected."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from grader.core.model import Cell, Picture

_STYLE = (
    ".ground{fill:#fff}.walls{fill:#263238;shape-rendering:crispEdges}"
    ".given,.expected{fill:none;stroke-width:.4;stroke-linecap:round;stroke-linejoin:round}"
    ".given{stroke:#ffb74d}.expected{stroke:#1976d2}"
)


def svg(picture: Picture) -> str:
    rows, columns = len(picture.rows), len(picture.rows[0])
    scale = max(2, min(24, 1200 // max(rows, columns)))
    paths = {"given": picture.given, "expected": picture.expected}
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {columns} {rows}" '
        f'width="{columns * scale}" height="{rows * scale}"><style>{_STYLE}</style>'
        f'<rect class="ground" width="{columns}" height="{rows}"/>'
        f'<path class="walls" d="{wall_path(picture.rows)}"/>'
        + "".join(
            f'<path class="{name}" d="{_trail(path, picture.origin)}"/>'
            for name, path in paths.items()
            if path
        )
        + "</svg>\n"
    )


def wall_path(rows: Sequence[str]) -> str:
    """The outline of the walls, a rectangle for each run of them in a row."""
    runs = ((y, run.start(), len(run[0])) for y, row in enumerate(rows) for run in re.finditer("#+", row))
    return "".join(f"M{x} {y}h{length}v1h-{length}z" for y, x, length in runs)


def _trail(path: Sequence[Cell], origin: Cell) -> str:
    """A line through the cells' centres, with equal steps merged."""
    steps = ((after[1] - before[1], after[0] - before[0]) for before, after in pairwise(path))
    runs = ((x, y, len(list(run))) for (x, y), run in groupby(steps))
    start = f"M{path[0][1] - origin[1] + 0.5} {path[0][0] - origin[0] + 0.5}h0"
    return start + "".join(f"l{x * length} {y * length}" for x, y, length in runs)
