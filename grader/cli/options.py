"""The options of every command that runs students' code, and the grader that they describe."""

import argparse
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.catalogue import LANGUAGES, locale_language
from grader.core.errors import InputError
from grader.core.storage import Cache, user_folder
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.trust import require_trust
from grader.intake.discover import discover
from grader.intake.handin import Intake
from grader.sandbox.pool import Sandbox
from grader.settings import provenance, seal
from grader.settings.assignment import Assignment, settings_file


def add_grading_options(parser: argparse.ArgumentParser, plugins: Plugins) -> None:
    add = parser.add_argument
    add("--lab", choices=plugins.labs, help="default: recognised from the code")
    add(
        "--assignment", type=Path, metavar="FILE", help="default: grader.toml in this folder, if there is one"
    )
    add("--seed", type=int, metavar="N", help="add private mazes made from this seed")
    add("--maze", action="append", default=[], metavar="FILE", help="add a maze of your own; may be repeated")
    add("--no-cache", action="store_true", help="neither use nor keep earlier results")
    add("--trust", action="store_true", help="run the code even where it cannot be confined")
    add("--lang", choices=LANGUAGES, default=locale_language(), help="default: the locale's")


def prepare(
    options: argparse.Namespace, paths: Sequence[Path], plugins: Plugins, sandbox: Sandbox
) -> tuple[Grader, Intake]:
    """The settings come first, since they say by which names a student's work is known."""
    encoding, treat_as = getattr(options, "encoding", None), getattr(options, "treat_as", None)
    assignment = assignment_from(options, paths, plugins)
    configured = plugins.configured(assignment) if assignment.lab else plugins
    intake = find_hand_ins(paths, configured, encoding, treat_as)
    if intake.is_class:
        provenance.remember_class(hand_in.student.path for hand_in in intake.hand_ins)
        if not assignment.adjustments:
            assignment = replace(assignment, adjustments=_adjustments_beside(paths, plugins))
    if not sandbox.confined and not options.trust:
        require_trust(paths, plugins.catalogue(options.lang))
    return Grader(plugins, assignment, sandbox, Cache(None if options.no_cache else user_folder())), intake


def _adjustments_beside(paths: Sequence[Path], plugins: Plugins) -> str | None:
    """Where `grade review` keeps its decisions if no file is named."""
    from grader.gradebook.adjustments import file_beside

    file = file_beside(paths[0])
    return str(file) if os.path.isfile(file) and is_instructors(file, paths, plugins) else None


def assignment_from(options: argparse.Namespace, paths: Sequence[Path], plugins: Plugins) -> Assignment:
    if seal.IS_KIT:
        return _kit_assignment(options, paths[0])
    assignment = _instructors_assignment(options, paths, plugins)
    return replace(
        assignment,
        seed=assignment.seed if options.seed is None else options.seed,
        mazes=(*assignment.mazes, *options.maze),
        adjustments=getattr(options, "adjustments", None) or assignment.adjustments,
    )


def _kit_assignment(options: argparse.Namespace, work: Path) -> Assignment:
    assignment = seal.sealed_assignment(seal.kit_of(work))
    for option in ("assignment", "seed", "maze", "adjustments", "roster", "sheet", "similarity"):
        if getattr(options, option, None):
            raise InputError(
                f"--{option} is for the instructor's grader. A kit has its own settings and mazes."
            )
    if options.lab not in (None, assignment.lab):
        raise InputError(f"--lab {options.lab}: this kit is for the lab {assignment.lab}.")
    return assignment


def _instructors_assignment(
    options: argparse.Namespace, paths: Sequence[Path], plugins: Plugins
) -> Assignment:
    file = settings_file(options.assignment)
    treat_as = getattr(options, "treat_as", None)
    is_class = partial(_is_class, plugins, treat_as=treat_as)
    if not options.assignment and provenance.is_kit(Path()):
        return _defaults("kit-settings-ignored", options, plugins)
    if not file:
        return Assignment(options.lab)
    if not options.assignment and provenance.is_students(Path(), paths, is_class):
        return _defaults("assignment-ignored", options, plugins)
    from grader.settings.reading import read_assignment

    assignment = read_assignment(file, plugins.labs, options.lab)
    if not options.assignment and treat_as != "class":
        provenance.require_naming(assignment, paths, partial(_is_class, plugins.configured(assignment)))
    return assignment


def _defaults(why: str, options: argparse.Namespace, plugins: Plugins) -> Assignment:
    print(f"grade: {plugins.catalogue(options.lang).say(why)}", file=sys.stderr)
    return Assignment(options.lab)


def is_instructors(file: Path, paths: Sequence[Path], plugins: Plugins) -> bool:
    """Whether a file lies outside every hand-in and kit, so that it may be read without being named."""
    return not provenance.is_students(file.parent, paths, partial(_is_class, plugins))


def _is_class(plugins: Plugins, folder: Path, treat_as: str | None = None) -> bool:
    try:
        return find_hand_ins([folder], plugins, treat_as=treat_as).is_class
    except InputError:  # it may be either
        return False


def find_hand_ins(
    paths: Sequence[Path], plugins: Plugins, encoding: str | None = None, treat_as: str | None = None
) -> Intake:
    return discover(paths, plugins.suffixes, plugins.functions, encoding, treat_as)
