"""Writing the reports that were asked for."""

import argparse
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.grading.hookspecs import Report
from grader.grading.run import Run
from grader.settings.assignment import FILE_NAME, Assignment


def input_files(options: argparse.Namespace, assignment: Assignment) -> set[str]:
    """The real paths of the files that a run reads."""
    named = (options.assignment, options.roster, options.sheet, *options.paths)
    inputs = (*named, FILE_NAME, *assignment.mazes, assignment.adjustments, assignment.roster)
    return {os.path.realpath(path) for path in inputs if path and os.path.isfile(path)}


def refuse_overwriting(inputs: Iterable[str], targets: Iterable[Path]) -> None:
    taken = set(inputs)
    for target in targets:
        if (place := os.path.realpath(target)) in taken:
            raise InputError(f"{target}: this run reads or writes that file already. Choose another name.")
        taken.add(place)


def write_reports(graded: Run, targets: Mapping[Report, Path], words: Catalogue) -> list[str]:
    """Writes all that can be written, and returns what went wrong with the rest."""
    faults = []
    for report, path in sorted(targets.items(), key=lambda target: target[1] == Path("-")):
        try:
            report.write(graded, path, words)
        except InputError as error:
            faults.append(str(error))
    return faults
