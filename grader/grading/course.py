"""The course's own code in grading: its support files, and the instructor's solution."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Case, Files
from grader.core.catalogue import Catalogue
from grader.core.model import CheckResult, Doubt, Finding, Result
from grader.core.text import source_text

_LARGEST_SHOWN = 40 * 40  # cells


def without_support(files: Files, support: Files) -> Files:
    """What the student wrote: the hand-in without its copies of the course's files."""
    if not support:
        return files
    return {name: content for name, content in files.items() if not _original_of(name, support)}


def with_support(files: Files, support: Files) -> Files:
    """Each copy gives way to the course's file, wherever it lies. What has no copy goes at the top."""
    if not support:
        return files
    originals = {name: _original_of(name, support) for name in files}
    placed = {
        name[: -len(original)] + original: support[original]
        for name, original in originals.items()
        if original
    }
    uncopied = {name: content for name, content in support.items() if name not in originals.values()}
    return {**without_support(files, support), **placed, **uncopied}


def with_changes_told(result: Result, files: Files, support: Files) -> Result:
    """A change to a copy was not graded. Where points were lost, it may have been the work itself."""
    changed = [
        name
        for name, content in files.items()
        if (original := _original_of(name, support))
        and source_text(content).split() != source_text(support[original]).split()
    ]
    notes = (*(Finding("support-replaced", {"file": name}) for name in changed), *result.notes)
    if result.all_passed:
        return replace(result, notes=notes)
    doubts = (Doubt("support-replaced", {"file": name}) for name in changed)
    return replace(result, notes=notes, doubts=(*result.doubts, *doubts))


def _original_of(name: str, support: Files) -> str | None:
    path = f"/{name.lower()}"  # on the student's Windows, capitals make no other file
    return max((given for given in support if path.endswith(f"/{given.lower()}")), key=len, default=None)


def explain_failure(check: CheckResult, lab: Lab, cases: Sequence[Case], words: Catalogue) -> str:
    """For the instructor: how their solution and the settings differ, and on which maze."""
    lines = []
    for finding in check.findings:
        lines.append(words.message(finding))
        if finding.place:
            lines.append(f"{finding.place.file}:{finding.place.line}: {finding.place.code}")
    failed = {finding.case for finding in check.findings}
    for case in (case for case in cases if case.id in failed):
        lines.append(f"The maze is {case.id}, with {case.grid.height} rows of {case.grid.width}.")
        if len(case.grid.cells) <= _LARGEST_SHOWN:
            lines.append(lab.write_maze(case.grid).rstrip("\n"))
    return "\n".join(lines)
