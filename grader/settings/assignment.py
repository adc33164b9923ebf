"""The instructor's settings for one assignment."""

import dataclasses
import os
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.api.lab import Lab
from grader.api.program import Limits
from grader.core.errors import InputError
from grader.settings.late import Late

FILE_NAME = "grader.toml"
LAB_TABLES = ("names", "options", "maze", "checks")  # only the lab knows what they may hold


def settings_file(named: Path | None) -> Path | None:
    """The one that the user named, or else the current folder's."""
    return named or (Path(FILE_NAME) if os.path.isfile(FILE_NAME) else None)


class Assignment(Struct, frozen=True, omit_defaults=True):
    lab: str | None = None
    seed: int = 0  # any but 0 is the instructor's secret
    weights: dict[str, Decimal] = {}  # only those that differ from the lab's own
    mazes: tuple[str, ...] = ()
    limits: Limits = Limits()
    pass_mark: Decimal | None = None
    late: Late = Late()
    adjustments: str | None = None  # a CSV file of manual marks
    roster: str | None = None  # a CSV file that maps usernames and groups to people
    near_miss: Decimal = Decimal("0.5")  # the share of a check's points
    manual: dict[str, Decimal] = {}  # checks whose points a person gives
    public_mazes: tuple[str, ...] = ()
    # The course's own code, by the path that each file has in a submission.
    starter: dict[str, bytes] = {}
    support: dict[str, bytes] = {}
    solution: dict[str, bytes] = {}
    names: dict[str, Any] = {}
    options: dict[str, Any] = {}
    maze: dict[str, Any] = {}
    checks: dict[str, Any] = {}
    # The rest cannot be set in grader.toml.
    file: str = ""  # that the settings were read from
    sources: tuple[str, ...] = ()  # where the course's code was found
    kit: str = ""  # the wheel or folder that holds a kit's cases

    @property
    def lab_tables(self) -> dict[str, dict[str, Any]]:
        return {name: getattr(self, name) for name in LAB_TABLES}

    def points(self, lab: Lab) -> dict[str, Decimal]:
        """What each of the configured lab's checks is worth."""
        return {check: Decimal(self.weights.get(check, own)) for check, own in lab.weights.items()}

    def labs(self, installed: Mapping[str, Lab]) -> dict[str, Lab]:
        """Those that a hand-in may be for, as these settings make them."""
        if self.lab and self.lab not in installed:
            raise InputError(f"the lab {self.lab} is not installed.")
        if self.lab:
            labs = [installed[self.lab].configured(self.lab_tables)]
        else:  # a lab that is only described has no checks until it is named
            labs = [lab for lab in installed.values() if lab.checks]
        return {lab.name: dataclasses.replace(lab, support=frozenset(self.support)) for lab in labs}
