"""`--json`: everything, for scripts. It is the instructor's copy, so it holds the seed."""

import sys
from contextlib import nullcontext
from pathlib import Path

import msgspec

from grader.core.catalogue import Catalogue
from grader.core.model import Adjustment, CheckResult, Finding, Mark, Verdict
from grader.core.storage import replacing
from grader.grading.run import Run, needs_review, number
from grader.reports.rows import Row, check_rows
from grader.settings.assignment import Assignment

_ENCODER = msgspec.json.Encoder(decimal_format="number")


def write(run: Run, path: Path, words: Catalogue) -> None:
    """A submission at a time, since a class's whole document would take more memory than all else."""
    with nullcontext(sys.stdout.buffer) if path == Path("-") else replacing(path) as file:
        file.write(_encoded(_header(run, words)).removesuffix(b"\n}") + b',\n "submissions": [')
        for index, mark in enumerate(run.marks):
            submission = b"\n" + _encoded(_submission(mark, run.words_for(mark, words)))
            file.write((b"," if index else b"") + submission.replace(b"\n", b"\n  "))
        file.write(b"\n ]\n}\n")


def _encoded(value: object) -> bytes:
    content = msgspec.json.format(_ENCODER.encode(value), indent=1)
    return content.replace(b"##[", rb"##\u005b")  # the same value, but no command in a GitHub log


def _header(run: Run, words: Catalogue) -> dict[str, object]:
    header = {
        "schema": 1,
        "version": run.version,
        "seed": run.assignment.seed,
        "assignment": _settings(run.assignment),
        "confined": run.confined,
    }
    if run.passed_over:
        header["passed_over"] = [
            _finding(finding, words) | {"file": finding.params.get("file")} for finding in run.passed_over
        ]
    if run.similar is not None:
        header["similar"] = run.similar
    return header


def _settings(assignment: Assignment) -> dict[str, object]:
    """Every key, with the names of the course's files in place of their contents."""
    names = {key: list(getattr(assignment, key)) for key in ("starter", "support", "solution")}
    return msgspec.structs.asdict(assignment) | names


def _submission(mark: Mark, words: Catalogue) -> dict[str, object]:
    result = mark.result
    return {
        **msgspec.to_builtins(mark.student),
        "lab": result.lab,
        "language": result.language or None,
        "score": number(mark.score),
        "max_score": number(mark.max_score),
        "raw_score": number(mark.raw_score),
        "adjustments": [_adjustment(change) for change in mark.adjustments],
        "review": needs_review(mark),
        "doubts": [_finding(doubt, words) for doubt in result.doubts],
        "digest": result.digest,
        "files": result.files,
        "checks": [_check(row, words) for row in check_rows(mark)],
        "notes": [_finding(note, words) for note in result.notes],
    }


def _check(row: Row, words: Catalogue) -> dict[str, object]:
    result = row.result or CheckResult(row.id, _manual_verdict(row))
    return {
        "id": row.id,
        "verdict": result.verdict,
        "status": row.status,
        "score": number(row.score),
        "max_score": number(row.weight),
        "near_miss": result.near_miss,
        "needs": result.needs or None,
        "manual": row.result is None,
        "findings": [_finding(finding, words) for finding in result.findings],
    }


def _manual_verdict(row: Row) -> Verdict:
    """Scripts know only these verdicts, and that the score is null for just the ungraded ones."""
    if row.score is None:
        return Verdict.NOT_CHECKED
    return Verdict.PASSED if row.passed else Verdict.WRONG


def _adjustment(change: Adjustment) -> dict[str, object]:
    fields = {"kind": change.kind, "points": change.points, "check": change.check, "reason": change.reason}
    place = {"file": change.place.file, "line": change.place.line} if change.place else {}
    return {**fields, **place, "outdated": change.outdated}


def _finding(finding: Finding, words: Catalogue) -> dict[str, object]:
    extras = {"hint": words.hint(finding), "case": finding.case}
    if place := finding.place or (finding.edit and finding.edit.place):
        extras |= msgspec.to_builtins(place)
    fields: dict[str, object] = {"label": finding.label, "message": words.message(finding)}
    if edit := finding.edit:
        fields["edit"] = {"file": edit.file, "first": edit.first, "last": edit.last, "text": edit.text}
    return fields | {key: value for key, value in extras.items() if value}
