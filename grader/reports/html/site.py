"""`--html` and `--moodle-feedback`: which pages there are, what they are called, and which have changed.

Every page starts with a stamp of its name and of all that it shows. A page whose stamp is current is neither
rendered nor written, so it keeps its date. A file with the stamp of its own name is ours to delete.
"""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Mark, Student
from grader.core.storage import digest, replacing, write_whole
from grader.grading.run import Run
from grader.intake.tree import REPORT_MARKER, REPORTS

if TYPE_CHECKING:
    from grader.reports.html.pages import Pages

_INDEX = "index.html"
_RESERVED = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d|")  # ours, and Windows'
_STAMP = re.compile(rb"<!-- maze-grader ([0-9a-f]+ [0-9a-f]+) -->")


class _Site:
    def __init__(self, run: Run, words: Catalogue) -> None:
        self.public, self._words = run.for_students(), words
        wording = [folder / "messages" for folder in run.lab_folders.values()]
        self._common = digest(run.version, words.lang, _last_change([Path(__file__).parents[1], *wording]))

    @cached_property
    def pages(self) -> "Pages":
        from grader.reports.html.pages import Pages  # slower to import than a class is to regrade

        return Pages(self._words)

    def stamp(self, name: str, *shown: object) -> str:
        return f"{_name_id(name)} {digest(self._common, *shown)}"


def _last_change(folders: Sequence[Path]) -> int:
    files = (
        os.path.join(place, name)
        for folder in folders
        for place, _, names in os.walk(folder)
        for name in names
        if not name.endswith(".pyc")
    )
    return max(os.stat(file).st_mtime_ns for file in files)


def _name_id(name: str) -> str:
    return digest(name.casefold().encode(errors="replace"))[:8]


def _untimed(mark: Mark) -> object:
    """Measuring the same code again is no reason for a new page."""
    counts = [(one.group, one.check, one.passed, one.run, one.total) for one in mark.result.tallies]
    return replace(mark, result=replace(mark.result, tallies=(), timings=())), counts


def write(run: Run, folder: Path, words: Catalogue) -> None:
    site = _Site(run, words)
    stamps = _our_pages(folder)
    files = page_names([mark.student for mark in run.marks])
    if run.is_class:
        # First, since where case is ignored an old name may be a new one too.
        for stale in stamps.keys() - {*files, _INDEX}:
            _delete(folder / stale)
    for index, (mark, file) in enumerate(zip(site.public.marks, files, strict=True)):
        if (stamp := site.stamp(file, _untimed(mark))) != stamps.get(file):
            write_whole(folder / file, site.pages.student(site.public, index, stamp))
    if run.is_class:
        marks = [digest(_untimed(mark)) for mark in run.marks]
        settings = (run.assignment.pass_mark, bool(run.assignment.seed), bool(run.assignment.mazes))
        stamp = site.stamp(_INDEX, marks, settings, run.similar, run.passed_over)
        if stamp != stamps.get(_INDEX):
            write_whole(folder / _INDEX, site.pages.index(run, files, stamp))


def _our_pages(folder: Path) -> dict[str, str]:
    """Their stamps, by name. It also marks a folder that holds only reports, and clears up after a kill."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: --html needs a folder, and this is a file")
    try:
        entries = list(os.scandir(folder)) if folder.exists() else []
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from error
    stamps = {}
    for entry in entries:
        if re.fullmatch(rf"\.(.*\.html|{REPORT_MARKER})\.[0-9a-f]+\.part", entry.name):
            _delete(Path(entry.path))
        elif entry.name.endswith(".html") and entry.is_file() and (stamp := _stamp_of(entry)):
            stamps[entry.name] = stamp
    visible = [entry for entry in entries if not entry.name.startswith(".")]
    only_reports = all(entry.name.endswith(REPORTS) and entry.is_file() for entry in visible)
    if only_reports and not (folder / REPORT_MARKER).exists():
        write_whole(folder / REPORT_MARKER, b"")
    return stamps


def _stamp_of(page: os.DirEntry[str]) -> str:
    """Empty for anyone else's file, and for a copy of a page under another name."""
    with suppress(OSError), open(page, "rb", buffering=0) as file:
        found = _STAMP.search(file.read(120))
        if found and (stamp := found[1].decode()).startswith(_name_id(page.name)):
            return stamp
    return ""


def _delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: is out of date, but cannot be deleted: {error.strerror}") from error


def page_names(students: Sequence[Student]) -> list[str]:
    """Safe on every system, and distinct even where letter case is ignored."""
    stems = [_slug(one.name if one.id in one.name else f"{one.name[:40]}-{one.id}") for one in students]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}-{digest(student.path, student.name, student.id)[:8]}.html".lstrip("-")
        if counts[stem.casefold()] > 1 or _RESERVED.fullmatch(stem.casefold())
        else f"{stem}.html"
        for stem, student in zip(stems, students, strict=True)
    ]


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")[:55]


def write_moodle(run: Run, path: Path, words: Catalogue) -> None:
    """Moodle finds each student by the number in a folder's name, as in its own download."""
    site = _Site(run, words)
    wanted = {}
    for index, mark in enumerate(site.public.marks):
        if mark.student.lms == "moodle" and mark.student.id:
            name = re.sub(r"[\W_]+", " ", mark.student.name).strip() or "Participant"
            file = f"{name}_{mark.student.id}_assignsubmission_file/feedback.html"
            wanted[file] = index, site.stamp(file, _untimed(mark))
    if not wanted:
        raise InputError(f"{path}: not written, since no hand-in came from a Moodle download")
    with ExitStack() as files:
        old, stamps = _old_zip(path, files)
        if stamps == {file: stamp for file, (_, stamp) in wanted.items()}:
            return
        with replacing(path) as target, zipfile.ZipFile(target, "w") as archive:
            archive.writestr(zipfile.ZipInfo(REPORT_MARKER), b"")  # Moodle skips names that start with a dot
            for file, (index, stamp) in wanted.items():
                entry = zipfile.ZipInfo(file)
                entry.external_attr, entry.comment = 0o644 << 16, stamp.encode()
                if old and stamps.get(file) == stamp:
                    page = old.read(file)
                else:
                    page = site.pages.student(site.public, index, stamp)
                archive.writestr(entry, page, zipfile.ZIP_DEFLATED)
            files.close()  # Windows cannot replace a file that is open


def _old_zip(path: Path, files: ExitStack) -> tuple[zipfile.ZipFile | None, dict[str, str]]:
    """The last run's, with the stamp of each page."""
    with suppress(OSError, zipfile.BadZipFile):
        if path.is_file():
            old = files.enter_context(zipfile.ZipFile(path))
            pages = (entry for entry in old.infolist() if entry.filename != REPORT_MARKER)
            return old, {entry.filename: entry.comment.decode(errors="replace") for entry in pages}
    return None, {}
