"""`grade handout DIR` and `grade autograder SERVICE PATH`"""

import argparse
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import randbelow

from msgspec.structs import replace

from grader.core.catalogue import LANGUAGES, locale_language
from grader.core.errors import InputError
from grader.core.storage import Cache, user_folder, write_whole
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.stubs import SUFFIXES
from grader.grading.suite import PUBLIC_SEED
from grader.handout import bundles
from grader.handout.wheel import zipped
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import FILE_NAME, Assignment, settings_file
from grader.settings.reading import read_assignment

_NOBODYS_WORK = {".git", ".DS_Store", "Thumbs.db", "desktop.ini"}


def run(arguments: list[str], plugins: Plugins) -> int:
    parser = argparse.ArgumentParser(
        prog="grade handout", description="Write an assignment repository that checks itself."
    )
    parser.add_argument("path", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--language",
        choices=dict.fromkeys([*plugins.languages, *SUFFIXES]),
        help="of the starter; default: that of your starter or solution, else python",
    )
    options, assignment = _parse(parser, arguments, plugins)
    _require_empty(options.path)
    with _grader(plugins, assignment) as grader:
        language = _language(grader, options.language)
        _write_folder(options.path, bundles.kit(grader, language, options.lang))
    print(f"{options.path}: the kit for {assignment.lab} in {language}. Students start at its README.md.")
    return 0


def _language(grader: Grader, wanted: str | None) -> str:
    settings = grader.assignment
    code = settings.starter or settings.solution
    if not (recognised := grader.recognise(code)):
        named = {Path(signature.file).suffix for signature in grader.labs[0].signatures}
        return wanted or next((name for name, suffix in SUFFIXES.items() if suffix in named), "python")
    suffixes = {Path(name).suffix.lower() for name in code}
    own = "c" if suffixes & set(recognised[1].suffixes) - {".h"} == {".c"} else recognised[1].name
    if settings.starter and wanted not in (None, own):
        raise InputError(f"--language {wanted}: the starter in {settings.file} is in {own}.")
    return wanted or own


def run_autograder(arguments: list[str], plugins: Plugins) -> int:
    parser = argparse.ArgumentParser(
        prog="grade autograder", description="Write what a grading service runs."
    )
    parser.add_argument("service", choices=("gradescope", "classroom50"))
    parser.add_argument("path", type=Path, metavar="PATH", help="a new zip for Gradescope, else a new folder")
    options, assignment = _parse(parser, arguments, plugins)
    write = _write_gradescope if options.service == "gradescope" else _write_classroom50
    write(options.path, options.lang, plugins, assignment)
    if assignment.manual:
        print(f"It leaves out the manual checks: {', '.join(assignment.manual)}.")
    return 0


def _write_classroom50(folder: Path, lang: str, plugins: Plugins, assignment: Assignment) -> None:
    _require_empty(folder)
    with _grader(plugins, assignment) as grader:
        _write_folder(folder, bundles.classroom50_bundle(grader, lang))
    print(f"{folder}: commit it as CLASSROOM/autograders/ASSIGNMENT/ in the configuration repository.")
    print("Students can read it, so it marks on the public mazes only. Regrade for final marks.")


def _write_gradescope(path: Path, lang: str, plugins: Plugins, assignment: Assignment) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: already exists. Remove it, or choose another name.")
    if assignment.seed == PUBLIC_SEED:  # students can submit again, so no maze that marks may be shown
        assignment = replace(assignment, seed=1 + randbelow(10**12))
    with _grader(plugins, assignment) as grader:
        write_whole(path, zipped(bundles.gradescope_bundle(grader, lang)))
    print(f"{path}: upload it to Gradescope. It holds the solution, so keep it from students.")
    print(f"It grades {assignment.lab} with the private seed {assignment.seed}.")
    if assignment.adjustments:
        print(f"It does not apply {assignment.adjustments}.")


@contextmanager
def _grader(plugins: Plugins, assignment: Assignment) -> Iterator[Grader]:
    with Sandbox(can_confine()) as sandbox:  # only the reference and the instructor's own code run
        grader = Grader(plugins, assignment, sandbox, Cache(user_folder()))
        grader.try_solution()
        yield grader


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
    file = settings_file(options.assignment)
    if not file:
        return options, Assignment(options.lab or first)
    own = read_assignment(file, plugins.labs).lab
    if own and options.lab not in (None, own):
        raise InputError(f"{file}: it is for the lab {own}, not for --lab {options.lab}.")
    # Again, now that it is known which lab its weights and pass mark must fit.
    return options, read_assignment(file, plugins.labs, options.lab or own or first)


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
