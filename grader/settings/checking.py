"""Whether settings that could be read also make sense, for their lab and for each other."""

import os
import re
from collections.abc import Mapping
from decimal import Decimal

from msgspec.structs import asdict, replace

from grader.api.lab import Lab
from grader.core.errors import InputError
from grader.core.text import spelling, suggestion
from grader.settings.assignment import Assignment

_LARGEST_NUMBER = 10**6
_TAKEN_NAMES = ("total", "late", "comment", "reviewed")  # they mean something else in the adjustments


def checked(assignment: Assignment, installed: Mapping[str, Lab]) -> Assignment:
    """With the lab and the checks spelt as we spell them."""
    assignment = replace(assignment, lab=_lab_of(assignment, installed))
    labs = list(assignment.labs(installed).values())
    checks = list(dict.fromkeys(check for lab in labs for check in lab.weights))
    assignment = replace(assignment, weights=_weights(assignment.weights, checks))
    _require_ranges(assignment)
    _require_free_names(assignment, checks)
    _require_secrets_apart(assignment)
    if (matching := labs[0].matches) and not assignment.solution:
        raise InputError(
            f'checks.{matching[0]}: must = "match" needs your answer, as in solution = "solution/".'
        )
    automatic = max(sum(assignment.points(lab).values()) for lab in labs)
    if not automatic:
        raise InputError("weights: they are all 0.")
    total = automatic + sum(assignment.manual.values())
    if (assignment.pass_mark or 0) > total:
        raise InputError(f"pass_mark is {assignment.pass_mark}, but the points add up to {total}.")
    return assignment


def _lab_of(assignment: Assignment, installed: Mapping[str, Lab]) -> str | None:
    """Settings that are for one lab only must show which. Others leave it to each hand-in."""
    if assignment.lab is not None:
        if name := spelling(assignment.lab, installed):
            return name
        raise InputError(f"lab: there is no lab {assignment.lab}. {suggestion(assignment.lab, installed)}")
    code = b"\n".join((assignment.solution or assignment.starter).values())
    if not code and not any(assignment.lab_tables.values()):
        return None
    fitting: dict[str, Lab] = {}
    refusals = []
    for name in installed:
        try:
            fitting |= replace(assignment, lab=name).labs(installed)
        except InputError as error:
            refusals.append(f"For {name}: {error}")
    signs = {name: lab.recognise(code) for name, lab in fitting.items()}
    likeliest = [name for name in fitting if signs[name] == max(signs.values())]
    if len(likeliest) == 1:
        return likeliest[0]
    advice = f'lab must be set for these settings, as in lab = "{next(iter(installed))}".'
    raise InputError("\n".join([advice, *([] if fitting else refusals)]))


def _weights(typed: Mapping[str, Decimal], checks: list[str]) -> dict[str, Decimal]:
    weights = {}
    for key, points in typed.items():
        if not (check := spelling(key, checks)):
            raise InputError(f"unknown key weights.{key}. {suggestion(key, checks)}")
        if check in weights:
            raise InputError(f"weights.{check} is set twice.")
        weights[check] = points
    return weights


def _require_ranges(assignment: Assignment) -> None:
    for key, limit in asdict(assignment.limits).items():
        if not 0 < limit <= _LARGEST_NUMBER:
            raise InputError(f"limits.{key} must be above 0 and at most {_LARGEST_NUMBER:,}, not {limit}.")
    tables = {"weights.": assignment.weights, "manual.": assignment.manual}
    points = {prefix + key: value for prefix, table in tables.items() for key, value in table.items()}
    for key, number in (points | {"pass_mark": assignment.pass_mark}).items():
        if number is not None and not _is_within(number, _LARGEST_NUMBER):
            raise InputError(f"{key} must be 0 or more and at most {_LARGEST_NUMBER:,}, not {number}.")
    if not _is_within(assignment.near_miss, 1) or assignment.near_miss == 1:
        raise InputError(
            f"near_miss must be a share from 0 to below 1, such as 0.5, not {assignment.near_miss}."
        )
    if not 0 <= assignment.seed < 2**63:
        raise InputError(f"seed must be from 0 to {2**63 - 1}.")


def _is_within(number: Decimal, most: int) -> bool:
    return number.is_finite() and 0 <= number <= most


def _require_free_names(assignment: Assignment, automatic: list[str]) -> None:
    for name in assignment.checks:
        if spelling(name, _TAKEN_NAMES):
            raise InputError(
                f"checks.{name}: {name} means something else in adjustments. Choose another name."
            )
    taken = [*_TAKEN_NAMES, *automatic]
    for name in assignment.manual:
        if not re.fullmatch(r"\w[\w -]{0,39}", name):
            raise InputError(f"manual.{name}: a name is up to 40 letters, digits, spaces, - and _.")
        if other := spelling(name, taken):
            raise InputError(f"manual.{name}: the name {other} is taken. Choose another.")
        taken.append(name)


def _require_secrets_apart(assignment: Assignment) -> None:
    public = set(map(os.path.realpath, assignment.public_mazes))
    for path in assignment.mazes:
        if os.path.realpath(path) in public:
            raise InputError(f"mazes: {path} is among public_mazes too. Keep it in one of the two.")
    for key in ("starter", "support"):
        given = getattr(assignment, key)
        if assignment.solution and set(assignment.solution.values()) <= set(given.values()):
            raise InputError(f"{key} holds all of solution, and would give it out. Keep them apart.")
