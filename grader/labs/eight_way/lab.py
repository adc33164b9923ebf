"""The lab, with eight moves or four, and up to any size."""

from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.api.lab import Lab
from grader.api.program import Files
from grader.core.lazy import lazy
from grader.labs.eight_way import signatures
from grader.labs.eight_way.checks import CHECKS
from grader.labs.eight_way.grids import LARGEST_SIDE, digit_lines
from grader.labs.search.bounds import Bounds
from grader.maze.grid import Grid

_CASES = "grader.labs.eight_way.cases"


class Options(Struct, frozen=True):
    moves: Annotated[Literal[4, 8], Meta(description="4 or 8")] = 8
    # Below 20, run time could not be told from the fixed cost of a call.
    largest: Annotated[int, Meta(ge=20, le=150, description="a whole number from 20 to 150")] = LARGEST_SIDE


@cache
def eight_way(moves: Literal[4, 8] = 8, largest: int = LARGEST_SIDE) -> Lab:
    bounds = Bounds(moves, largest=(largest, largest), walls_on_ends=True)
    return Lab(
        "eight-way",
        Path(__file__).parent,
        signatures.SIGNATURES,
        CHECKS,
        seeded_cases=lazy(f"{_CASES}:seeded_cases", bounds=bounds),
        fixed_cases=lazy(f"{_CASES}:fixed_cases", bounds=bounds),
        by_language={"cpp": signatures.signatures_in("cpp", moves)},
        reference=partial(_reference, moves),
        read_maze=lazy("grader.maze.files:read_digits"),
        case_for=lazy(f"{_CASES}:case_for", bounds=bounds),
        write_maze=_maze_text,
        signs=("☆", "▲", "无解"),  # a console program has no fixed names
        recursion_limit=max(10_000, 4 * largest**2),  # a route through every cell, at four frames a cell
        tools="grader.labs.eight_way.tools:EightWayTools",
        facts={"moves": moves, "largest": largest},
        variant=_variant,
    )


def _variant(tables: Mapping[str, Any]) -> Lab:
    from grader.api.tables import read_options

    options = read_options(tables, Options)
    return eight_way(options.moves, options.largest)


def _reference(moves: int) -> Files:
    source = (files("grader.reference") / "eight_way" / "maze.py").read_bytes()
    return {"maze.py": source if moves == 8 else source + b"\nSTEPS = STEPS[::2]\n"}


def _maze_text(grid: Grid) -> str:
    return "".join(f"{line}\n" for line in [f"{grid.height} {grid.width}", *digit_lines(grid)])
