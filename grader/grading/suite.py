"""All the cases for one lab under one assignment."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Case
from grader.core.errors import InputError
from grader.core.model import Result
from grader.maze.grid import Grid

PUBLIC_SEED = 0


class Suite(Struct, frozen=True):
    cases: list[Case]
    reference: Result | None = None  # the model solution, graded like any submission


def read_mazes(lab: Lab, paths: Sequence[str]) -> dict[str, Grid]:
    try:
        return {path: lab.read_maze(Path(path)) for path in paths}
    except InputError as error:
        raise InputError(f"{error} (read as a maze of {lab.name}; --lab chooses the lab)") from error
    except NotImplementedError:
        raise InputError(f"{paths[0]}: the lab {lab.name} takes no maze files") from None


def build_cases(lab: Lab, seed: int, mazes: Mapping[str, Grid]) -> list[Case]:
    """The public cases always run, so that a failure can nearly always be shown on one of them."""
    cases = [*lab.fixed_cases(), *lab.seeded_cases(PUBLIC_SEED)]
    if seed != PUBLIC_SEED:
        cases += [replace(case, id=f"{case.id}@{seed}", private=True) for case in lab.seeded_cases(seed)]
    cases += [own_case(lab, path, grid) for path, grid in mazes.items()]
    # Just as they will come back from the cache, so that a first run and a second cannot differ.
    return msgspec.msgpack.decode(msgspec.msgpack.encode(cases), type=list[Case])


def own_case(lab: Lab, path: str, grid: Grid) -> Case:
    try:
        return replace(lab.case_for(path, grid), group="extra", private=True)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def frozen_path(lab: Lab) -> Path:
    """A student's kit has no reference; it has the public suite here instead, as JSON."""
    return lab.folder / "frozen.json"


def read_frozen(lab: Lab, seed: int, mazes: Mapping[str, Grid]) -> Suite:
    if seed != PUBLIC_SEED or mazes:
        raise InputError(
            "this student kit holds answers for the public mazes only, not for other seeds or mazes"
        )
    return msgspec.json.decode(frozen_path(lab).read_bytes(), type=Suite)
