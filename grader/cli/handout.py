"""`grade handout DIR` and `grade autograder SERVICE PATH`"""

import argparse
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from secrets import randbelow

from msgspec.structs import replace

from grader.core.catalogue import LANGUAGES, locale_language
from grader.core.errors import InputError
from grader.core.storage import write_whole
from grader.grading.plugins import Plugins
from grader.grading.suite import PUBLIC_SEED, build_cases, read_mazes
from grader.handout import bundles
from grader.handout.wheel import zipped
from grader.maze.tools import needing_reference
from grader.settings.assignment import FILE_NAME, Assignment, read_assignment

_NOBODYS_WORK = {".git", ".DS_Store", "Thumbs.db", "desktop.ini"}


def run(arguments: list[str], plugins: Plugins) -> int:
    parser = argparse.ArgumentParser(
        prog="grade handout", description="Write an assignment repository that checks itself."
    )
    parser.add_argument("path", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--language",
        choices=plugins.languages,
        default=next(iter(plugins.languages)),
        help="default: %(default)s",
    )
    options, assignment = _parse(parser, arguments, plugins)
    lab = plugins.labs[assignment.lab or ""]
    _require_empty(options.path)
    _write_folder(options.path, bundles.kit(plugins, lab, options.language, options.lang, assignment))
    print(f"{options.path}: the kit for {lab.name} in {options.language}. Students start at its README.md.")
    if assignment.seed == PUBLIC_SEED:
        print("It holds the answers to the public mazes, so give final marks with a private --seed.")
    return 0


def run_autograder(arguments: list[str], plugins: Plugins) -> int:
    parser = argparse.ArgumentParser(
        prog="grade autograder", description="Write what a grading service runs."
    )
    parser.add_argument("service", choices=("gradescope", "classroom50"))
    parser.add_argument("path", type=Path, metavar="PATH", help="a new zip for Gradescope, else a new folder")
    options, assignment = _parse(parser, arguments, plugins)
    if options.service == "classroom50":
        _require_empty(options.path)
        _write_folder(options.path, bundles.classroom50_bundle(plugins, options.lang, assignment))
        print(
            f"{options.path}: commit it as CLASSROOM/autograders/ASSIGNMENT/ in the configuration repository."
        )
        print("Students can read it, so it marks on the public mazes only. Regrade for final marks.")
        return 0
    if os.path.lexists(options.path):
        raise InputError(f"{options.path}: already exists. Remove it, or choose another name.")
    if assignment.seed == PUBLIC_SEED:  # whose answers every student has
        assignment = replace(assignment, seed=1 + randbelow(10**12))
    lab = plugins.labs[assignment.lab or ""]
    with needing_reference():
        build_cases(lab, PUBLIC_SEED, read_mazes(lab, assignment.mazes))  # a bad maze must show here
        write_whole(options.path, zipped(bundles.gradescope_bundle(plugins, options.lang, assignment)))
    print(f"{options.path}: upload it to Gradescope. It holds the solution, so keep it from students.")
    print(f"It grades {lab.name} with the private seed {assignment.seed}.")
    if assignment.adjustments:
        print(f"It does not apply {assignment.adjustments}.")
    return 0


def _parse(
    parser: argparse.ArgumentParser, arguments: list[str], plugins: Plugins
) -> tuple[argparse.Namespace, Assignment]:
    first = next(iter(plugins.labs))
    add = parser.add_argument
    add("--lab", choices=plugins.labs, help=f"default: the assignment's, else {first}")
    add(
        "--assignment",
        type=Path,
        metavar="FILE",
        help=f"default: {FILE_NAME} in this folder, if there is one",
    )
    add(
        "--lang",
        choices=LANGUAGES,
        default=locale_language(),
        help="what students read; default: the locale's",
    )
    options = parser.parse_args(arguments)
    file = options.assignment or (Path(FILE_NAME) if os.path.isfile(FILE_NAME) else None)
    assignment = read_assignment(file, plugins.labs) if file else Assignment()
    lab = plugins.labs[options.lab or assignment.lab or first]
    bundles.require_built_in(lab)
    if assignment.lab not in (None, lab.name):
        raise InputError(f"{file}: it is for the lab {assignment.lab}, not for --lab {lab.name}.")
    if file:  # again, now that it is known which lab its weights and pass mark must fit
        assignment = read_assignment(file, {lab.name: lab})
    return options, replace(assignment, lab=lab.name)


def _require_empty(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder}: this is not a folder.")
    if folder.is_dir() and (held := sorted(set(os.listdir(folder)) - _NOBODYS_WORK)):
        raise InputError(f"{folder}: it already holds {held[0]}. Name a new or empty folder.")


def _write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All of the files or none, so that a failed try does not stand in the next one's way."""
    try:
        for name, content in files.items():
            write_whole(folder / name, content)
    except BaseException:
        for name in files:
            with suppress(OSError):
                (folder / name).unlink(missing_ok=True)
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
        raise
