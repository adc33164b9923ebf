"""`--html` and `--moodle-feedback`: which pages there are, and what their files are called."""

import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Student
from grader.core.storage import digest, replacing, write_whole
from grader.grading.run import Run
from grader.intake.tree import REPORT_MARKER, REPORTS
from grader.reports.html.pages import Pages

_RESERVED = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d|")  # ours, and Windows'


def write(run: Run, folder: Path, words: Catalogue) -> None:
    _prepare(folder)
    pages, public = Pages(words), run.for_students()
    files = page_names([mark.student for mark in run.marks])
    for mark, file in zip(public.marks, files, strict=True):
        _update(folder / file, pages.student(public, mark))
    if run.is_class:
        _update(folder / "index.html", pages.index(run, files))


def _prepare(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: --html needs a folder, and this is a file")
    with suppress(OSError):
        for draft in folder.glob(".*.part"):  # left by a run that was killed
            if draft.name.startswith(f".{REPORT_MARKER}.") or ".html." in draft.name:
                draft.unlink()
    if all(path.name.endswith(REPORTS) and path.is_file() for path in folder.glob("*")):
        write_whole(folder / REPORT_MARKER, b"")


def _update(path: Path, page: bytes) -> None:
    """An unchanged page keeps its date, so that a synced folder sends only what moved."""
    with suppress(OSError):
        if path.read_bytes() == page:
            return
    write_whole(path, page)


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
    pages, public = Pages(words), run.for_students()
    marks = [mark for mark in public.marks if mark.student.lms == "moodle" and mark.student.id]
    if not marks:
        raise InputError(f"{path}: not written, since no hand-in came from a Moodle download")
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            zipfile.ZipInfo(REPORT_MARKER), b""
        )  # Moodle passes over names that start with a dot
        for mark in marks:
            name = re.sub(r"[\W_]+", " ", mark.student.name).strip() or "Participant"
            entry = zipfile.ZipInfo(f"{name}_{mark.student.id}_assignsubmission_file/feedback.html")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, pages.student(public, mark), zipfile.ZIP_DEFLATED)
