"""`--json`: everything, for scripts. It is the instructor's copy, so it holds the seed."""

import sys
from pathlib import Path

import msgspec

from grader.core.catalogue import Catalogue
from grader.core.model import Finding, Mark
from grader.core.storage import write_whole
from grader.grading.run import Run, needs_review, number


def write(run: Run, path: Path, words: Catalogue) -> None:
    document = {
        "schema": 1,
        "version": run.version,
        "seed": run.assignment.seed,
        "assignment": run.assignment,
        "confined": run.confined,
        "submissions": [_submission(mark, run.words_for(mark, words)) for mark in run.marks],
    }
    if run.similar is not None:
        document["similar"] = run.similar
    content = (
        msgspec.json.format(msgspec.json.Encoder(decimal_format="number").encode(document), indent=1) + b"\n"
    )
    content = content.replace(b"##[", rb"##\u005b")  # the same value, but no command in a GitHub log
    if path == Path("-"):
        sys.stdout.buffer.write(content)
    else:
        write_whole(path, content)


def _submission(mark: Mark, words: Catalogue) -> dict[str, object]:
    result = mark.result
    checks = [
        {
            "id": check.id,
            "verdict": check.verdict,
            "score": number(mark.scores[check.id]),
            "max_score": number(mark.weights[check.id]),
            "findings": [_finding(finding, words) for finding in check.findings],
        }
        for check in result.checks
    ]
    return {
        **msgspec.to_builtins(mark.student),
        "lab": result.lab,
        "language": result.language or None,
        "score": number(mark.score),
        "max_score": number(mark.max_score),
        "raw_score": number(mark.raw_score),
        "adjustments": mark.adjustments,
        "review": needs_review(mark),
        "files": result.files,
        "checks": checks,
        "notes": [_finding(note, words) for note in result.notes],
    }


def _finding(finding: Finding, words: Catalogue) -> dict[str, object]:
    extras = {"hint": words.hint(finding), "case": finding.case, **msgspec.to_builtins(finding.place or {})}
    return {
        "label": finding.label,
        "message": words.message(finding),
        **{k: v for k, v in extras.items() if v},
    }
