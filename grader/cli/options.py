"""The options of every command that runs students' code, and the grader that they describe."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.cli.trust import require_trust
from grader.core.catalogue import LANGUAGES, locale_language
from grader.core.storage import Cache, user_folder
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.intake.discover import discover
from grader.intake.handin import Intake
from grader.sandbox.pool import Sandbox
from grader.settings.assignment import FILE_NAME, Assignment, default_file, read_assignment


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


def assignment_from(options: argparse.Namespace, intake: Intake, plugins: Plugins) -> Assignment:
    file = options.assignment or default_file(hand_in.student.path for hand_in in intake.hand_ins)
    if not file and Path(FILE_NAME).is_file():
        print(f"grade: {plugins.catalogue(options.lang).say('assignment-ignored')}", file=sys.stderr)
    assignment = read_assignment(file, plugins.labs) if file else Assignment()
    return replace(
        assignment,
        lab=options.lab or assignment.lab,
        seed=assignment.seed if options.seed is None else options.seed,
        mazes=(*assignment.mazes, *options.maze),
        adjustments=getattr(options, "adjustments", None) or assignment.adjustments,
    )


def find_hand_ins(paths: Sequence[Path], plugins: Plugins, encoding: str | None = None) -> Intake:
    suffixes = {suffix for language in plugins.languages.values() for suffix in language.suffixes}
    functions = {function for lab in plugins.labs.values() for function in lab.functions}
    return discover(paths, suffixes, functions, encoding)


def make_grader(
    options: argparse.Namespace, paths: Sequence[Path], intake: Intake, plugins: Plugins, sandbox: Sandbox
) -> Grader:
    assignment = assignment_from(options, intake, plugins)
    if not sandbox.confined and not options.trust:
        require_trust(paths, plugins.catalogue(options.lang))
    return Grader(plugins, assignment, sandbox, Cache(None if options.no_cache else user_folder()))
