"""GitHub Actions: annotations on the student's own lines, and a summary in Markdown."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.model import CheckResult, Mark
from grader.core.text import clean
from grader.grading.run import Run
from grader.reports.feedback import failures
from grader.reports.plain import feedback_text, kit_notice, overview, row_text
from grader.reports.rows import check_rows, points
from grader.reports.summary import distinct_names

_MOST_ANNOTATIONS = 10  # of one level, in one step
_LONGEST_MESSAGE = 4096
_LARGEST_SOURCE = 1 << 20
SUMMARY_BYTES = 1 << 20


def annotations(run: Run, words: Catalogue, workspace: Path) -> Iterator[str]:
    """For one submission. A class has no line that its failures belong on."""
    if run.is_class:
        return
    (mark,) = run.marks
    words = run.words_for(mark, words)
    rows = {row.id: row for row in check_rows(mark)}
    for checks, check in failures(mark.result)[:_MOST_ANNOTATIONS]:
        properties = {**_position(mark, check, workspace), "title": ", ".join(checks)}
        listed = ",".join(
            f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
        )
        message = clean(row_text(rows[check.id], words, mark.student.path), _LONGEST_MESSAGE)
        yield f"::{'error' if check.verdict.graded else 'warning'} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    """With the older `##[` broken up too, since that is a command anywhere in a line."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "## [")


def _position(mark: Mark, check: CheckResult, workspace: Path) -> dict[str, str]:
    """Where it crashed or hung; for a wrong answer, where the function begins."""
    place = next((finding.place for finding in check.findings if finding.place), None)
    named = (str(finding.params.get("function", "")) for finding in check.findings)
    function = next(filter(None, named), check.id)
    first: dict[str, str] = {}
    for name in [place.file] if place else mark.result.files:
        with suppress(OSError, ValueError, StopIteration):  # in a zip, or outside the repository
            path = _on_disk(Path(mark.student.path), name)
            file = {"file": clean(Path(os.path.abspath(path)).relative_to(workspace).as_posix(), 1000)}
            if place:
                return file | {"line": str(place.line)}
            if line := _line_of(function, path):
                return file | {"line": str(line)}
            first = first or file
    return first


def _line_of(function: str, path: Path) -> int | None:
    """Where it is defined, whatever its case and underscores."""
    letters = "_*".join(map(re.escape, function.replace("_", "")))
    head = re.compile(rf"^[ \t]*(def|\w[\w \t*&]*[ \t*&])[ \t]*\b{letters}[ \t]*\([^;\n]*$".encode(), re.I)
    with path.open("rb") as source:
        lines = source.read(_LARGEST_SOURCE).splitlines()
    for number, line in enumerate(lines, 1):
        is_a_call = line.lstrip().startswith((b"return", b"if", b"while"))
        if not is_a_call and head.match(line[:200]):
            return number
    return None


def _on_disk(submission: Path, name: str) -> Path:
    """Graded files are named without the folders that enclose them all."""
    if submission.is_file():
        folders = iter([str(submission.parent)])
    else:
        folders = (folder for folder, _, _ in os.walk(submission))
    return next(path for folder in folders if (path := Path(folder, name)).is_file())


def summary(run: Run, words: Catalogue, room: int = SUMMARY_BYTES) -> bytes:
    """Whole blocks only, since a code fence that was cut would let the text in it out."""
    ending = f"\n{words.say('cut-short')}\n".encode()
    content = bytearray()
    for block in _class_blocks(run, words) if run.is_class else _student_blocks(run, words):
        if len(content) + len(encoded := f"{block}\n".encode()) + len(ending) > room:
            return bytes(content + ending) if len(ending) <= room else b""
        content += encoded
    return bytes(content)


def _student_blocks(run: Run, words: Catalogue) -> Iterator[str]:
    (mark,) = run.marks
    words = run.words_for(mark, words)
    yield f"## {mark.result.lab}: {points(mark.score, mark.max_score)}\n"
    yield f"| {words.say('check')} | {words.say('points')} | {words.say('verdict')} |\n|---|--:|---|"
    for row in check_rows(mark):
        yield f"| `{row.id}` | {points(row.score, row.weight)} | {words.say(f'verdict-{row.status}')} |"
    yield _fenced("\n".join(overview(mark, words)))
    for checks, check in failures(mark.result):
        yield f"### `{', '.join(checks)}`\n{_fenced(feedback_text(check, words, mark.student.path))}"
    yield from kit_notice(run, words)


def _class_blocks(run: Run, words: Catalogue) -> Iterator[str]:
    yield f"| {words.say('student')} | {words.say('points')} |\n|---|--:|"
    for name, mark in zip(distinct_names([mark.student for mark in run.marks]), run.marks, strict=True):
        plain = re.sub(r"[^\w -]|_", lambda sign: f"&#{ord(sign[0])};", name)
        yield f"| <code>{plain}</code> | {points(mark.score, mark.max_score)} |"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"\n{fence}text\n{text}\n{fence}\n"
