"""The lab, for either hand."""

import re
from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.api.lab import Given, Lab
from grader.api.program import Files
from grader.core.lazy import lazy
from grader.labs.wall_follower import loading, signatures
from grader.labs.wall_follower.checks import CHECKS

_CASES = "grader.labs.wall_follower.cases"


class Options(Struct, frozen=True):
    hand: Annotated[Literal["right", "left"], Meta(description='"right" or "left"')] = "right"


@cache
def wall_follower(hand: Literal["right", "left"] = "right") -> Lab:
    return Lab(
        "wall-follower",
        Path(__file__).parent,
        signatures.SIGNATURES,
        CHECKS,
        seeded_cases=lazy(f"{_CASES}:seeded_cases", hand=hand),
        fixed_cases=lazy(f"{_CASES}:fixed_cases", hand=hand),
        by_language={"cpp": signatures.signatures_in("cpp", hand)},
        given={
            "cpp": Given(alone=("load_maze",), with_stand_ins=("path",), undone=("backtracking-not-removed",))
        },
        reference=partial(_reference, hand),
        read_maze=lazy("grader.maze.files:read_walled"),
        case_for=lazy(f"{_CASES}:case_for", hand=hand),
        write_maze=loading.maze_text,
        tools="grader.labs.wall_follower.tools:WallFollowerTools",
        facts={"hand": hand},
        variant=_variant,
    )


def _variant(tables: Mapping[str, Any]) -> Lab:
    from grader.api.tables import read_options

    return wall_follower(read_options(tables, Options).hand)


def _reference(hand: str) -> Files:
    source = (files("grader.reference") / "wall_follower" / "maze.py").read_bytes()
    if hand == "left":
        turns = {b"turn_right(": b"turn_left(", b"turn_left(": b"turn_right("}
        source = re.sub(rb"(?<!def )turn_(?:right|left)\(", lambda call: turns[call[0]], source)
    return {"maze.py": source}
