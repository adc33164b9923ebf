"""All the cases for one lab under one assignment."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.api.lab import Given, Lab
from grader.api.program import Case
from grader.core.errors import InputError
from grader.core.model import Result
from grader.maze.grid import Grid
from grader.settings import seal
from grader.settings.assignment import Assignment

PUBLIC_SEED = 0
_PACKED = "packed as msgpack"


class Suite(Struct, frozen=True):
    cases: list[Case]
    reference: Result | None = None  # the model solution, graded like any submission
    given: dict[str, Given] = {}  # what the course's starter passes, by its language


def read_mazes(lab: Lab, paths: Sequence[str]) -> dict[str, Grid]:
    try:
        return {path: lab.read_maze(Path(path)) for path in paths}
    except InputError as error:
        raise InputError(f"{error} (read as a maze of {lab.name}; --lab chooses the lab)") from error
    except NotImplementedError:
        raise InputError(f"{paths[0]}: the lab {lab.name} takes no maze files") from None


def build_cases(lab: Lab, assignment: Assignment, public_only: bool = False) -> list[Case]:
    """The public cases always run, so that a failure can nearly always be shown on one of them."""
    cases = [*lab.fixed_cases(), *(replace(case, draw=1) for case in lab.seeded_cases(PUBLIC_SEED))]
    cases += _course_cases(lab, assignment.public_mazes)
    if not public_only:
        # The largest rungs are slow to load, and only those of the other seed are climbed.
        cases = [case for case in cases if not (case.draw and case.group == "reserve")]
        cases += _unpublished_cases(lab, assignment.seed)
        cases += [own_case(lab, path, grid) for path, grid in read_mazes(lab, assignment.mazes).items()]
    return cases


def as_if_cached(cases: list[Case]) -> list[Case]:
    """Just as they will come back from the cache, so that a first run and a second cannot differ."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(cases), type=list[Case])


def _course_cases(lab: Lab, paths: Sequence[str]) -> list[Case]:
    """Each is named as the kit's file is, and not by the path on the instructor's disk."""
    cases: dict[str, Case] = {}
    for path, grid in read_mazes(lab, paths).items():
        name = f"mazes/{Path(path).name}"
        if name in cases:
            raise InputError(f"public_mazes: two files are both named {Path(path).name}.")
        cases[name] = replace(own_case(lab, path, grid), id=name, private=False)
    return list(cases.values())


def _unpublished_cases(lab: Lab, seed: int) -> Iterator[Case]:
    """No kit holds these, so a table of a kit's answers fails them."""
    from grader.reference import UNPUBLISHED_SEED

    is_private = seed != PUBLIC_SEED
    for case in lab.seeded_cases(seed if is_private else UNPUBLISHED_SEED):
        yield replace(case, id=f"{case.id}@{seed if is_private else 'final'}", private=is_private, draw=2)


def own_case(lab: Lab, path: str, grid: Grid) -> Case:
    try:
        return replace(lab.case_for(path, grid), group="extra", private=True)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def freeze(suite: Suite) -> bytes:
    """As JSON, for a student's kit, which has no reference to make the suite from."""
    cases = [
        case
        if _survives_json(case.key)
        else replace(case, key={_PACKED: msgspec.msgpack.encode(case.key).hex()})
        for case in suite.cases
    ]
    return msgspec.json.encode(replace(suite, cases=cases))


def _survives_json(key: object) -> bool:
    """An answer may be a dictionary by number or by cell, bytes, or infinite."""
    try:
        return bool(msgspec.json.decode(msgspec.json.encode(key)) == key)
    except TypeError:
        return False


def frozen_suite(assignment: Assignment) -> Suite:
    suite = msgspec.json.decode(seal.read_sealed(Path(assignment.kit), seal.CASES), type=Suite)
    cases = [
        replace(case, key=msgspec.msgpack.decode(bytes.fromhex(case.key[_PACKED])))
        if _PACKED in case.key
        else case
        for case in suite.cases
    ]
    return replace(suite, cases=cases)
