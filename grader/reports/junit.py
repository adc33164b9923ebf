"""`--junit`: a suite per student and a test per check. GitLab reads text only, so the score is in it."""

from collections import Counter, defaultdict
from html import escape
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.model import Mark
from grader.core.storage import replacing
from grader.core.text import clean
from grader.grading.run import Run
from grader.reports.plain import overview, row_text
from grader.reports.rows import Row, check_rows, one_line, points
from grader.reports.summary import distinct_names

# GitLab takes 30 MB, and a character takes six bytes at the most.
_ROOM = 4_000_000
_TAGS = {"not-checked-here": "skipped", "to-be-marked": "skipped", "grader-error": "error"}


def write(run: Run, path: Path, words: Catalogue) -> None:
    """A student at a time, as text: ElementTree takes longer over a class than regrading it does."""
    names = distinct_names([mark.student for mark in run.marks])
    run = run.for_students()
    failed = sum(bool(check.findings) for mark in run.marks for check in mark.result.checks)
    room = max(_ROOM // (failed or 1), 100)
    seen = Counter[str]()
    with replacing(path) as file:
        file.write(b'<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="maze-grader">\n')
        for name, mark in zip(names, run.marks, strict=True):
            seen[name] += 1  # of two tests with one name, GitLab drops the second
            unique = name if seen[name] == 1 else f"{name} #{seen[name]}"
            file.write(_suite(escape(unique), mark, run.words_for(mark, words), room).encode())
        file.write(b"</testsuites>\n")


def _suite(name: str, mark: Mark, words: Catalogue, room: int) -> str:
    seconds: dict[str, float] = defaultdict(float)
    for tally in mark.result.tallies:
        seconds[tally.check] += tally.seconds
    rows = check_rows(mark)
    tags = [_tag(row) for row in rows]
    lines = [
        f'  <testsuite name="{name}" tests="{len(rows)}" failures="{tags.count("failure")}" '
        f'errors="{tags.count("error")}" skipped="{tags.count("skipped")}">'
    ]
    for row, tag in zip(rows, tags, strict=True):
        score = points(row.score, row.weight)
        if tag == "system-out":
            outcome = f"<{tag}>{score}</{tag}>"
        else:
            text = clean(row_text(row, words, mark.student.path), room)
            message = escape(one_line(text.partition("\n")[0]))
            outcome = f'<{tag} message="{message}" type="{row.status}">{score}\n{escape(text)}</{tag}>'
        case = f'classname="{name}" name="{escape(row.id)}" time="{seconds[row.id]:.3f}"'
        lines.append(f"    <testcase {case}>{outcome}</testcase>")
    summary = escape("\n".join(overview(mark, words)))
    lines.append(f"    <system-out>{summary}</system-out>\n  </testsuite>\n")
    return "\n".join(lines)


def _tag(row: Row) -> str:
    if row.passed or row.status == "marked":
        return "system-out"
    return _TAGS.get(row.status, "failure")
