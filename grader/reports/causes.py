"""Why students lost points or need a look, in words that fit all who share the cause."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from grader.core.catalogue import Catalogue
from grader.core.model import CheckResult, Edit, Finding, Mark, Verdict
from grader.grading.run import Run
from grader.reports.feedback import failures
from grader.reports.rows import one_line

_UNSAID = "…"


class Cause(Struct):
    """One mistake, and everyone who made it, by their place among the run's marks."""

    check: str  # empty for a doubt
    label: str
    params: dict[str, str | int]  # those on which they all agree
    students: list[int]
    words: Catalogue

    @property
    def text(self) -> str:
        return one_line(self.words.say(self.label, **self.params))


def shared_causes(run: Run, words: Catalogue) -> list[Cause]:
    """The commonest first."""
    return _grouped(run, words, lambda mark: [(check.id, check.findings[0]) for check in _mistakes(mark)])


def shared_doubts(run: Run, words: Catalogue) -> list[Cause]:
    return _grouped(run, words, lambda mark: [("", reason) for reason in reasons_to_look(mark)])


def _grouped(
    run: Run, words: Catalogue, found_in: Callable[[Mark], list[tuple[str, Finding]]]
) -> list[Cause]:
    causes: dict[tuple[str, ...], Cause] = {}
    for index, mark in enumerate(run.marks):
        for check, finding in found_in(mark):
            params = _public_params(finding)
            key = (mark.result.lab, check, finding.label, _kind(finding))
            if not (cause := causes.get(key)):
                cause = causes[key] = Cause(check, finding.label, params, [], run.words_for(mark, words))
            if index not in cause.students[-1:]:
                cause.students.append(index)
            cause.params = {name: _common(value, params.get(name)) for name, value in cause.params.items()}
    return sorted(causes.values(), key=lambda cause: -len(cause.students))


def _mistakes(mark: Mark) -> list[CheckResult]:
    """Without what follows from another mistake, and without blank hand-ins, which teach nothing."""
    if all(check.verdict is Verdict.MISSING for check in mark.result.checks):
        return []
    failed = (check for _, check in failures(mark.result))
    return [check for check in failed if check.findings and check.verdict.graded and not check.needs]


def _kind(finding: Finding) -> str:
    """What tells two mistakes with one label apart: the type of an exception."""
    name = str(finding.params.get("error", "")).partition(":")[0]
    return name if name.isidentifier() else ""


def _common(one: str | int, other: str | int | None) -> str | int:
    if one == other:
        return one
    name = str(one).partition(":")[0]
    return name if name.isidentifier() and name == str(other).partition(":")[0] else _UNSAID


def _public_params(finding: Finding) -> dict[str, str | int]:
    """The index lies among the students' pages, so it names a cause without quoting a private maze."""
    if not finding.private or finding.verdict is Verdict.GRADER_ERROR:
        return finding.params
    params: dict[str, str | int] = dict.fromkeys(finding.params, _UNSAID)
    if "function" in params:
        params["function"] = finding.params["function"]
    if _kind(finding).endswith("Error"):
        params["error"] = _kind(finding)
    return params


def first_cause(mark: Mark, words: Catalogue) -> str:
    """`words` are those for this mark."""
    finding = next((check.findings[0] for _, check in failures(mark.result) if check.findings), None)
    if not finding:
        return ""
    if not finding.private or not finding.verdict.graded:
        return one_line(words.message(finding))
    return words.say("on-private-maze", cause=one_line(words.say(finding.label, **_public_params(finding))))


def review_reasons(mark: Mark, words: Catalogue) -> list[str]:
    """`words` are those for this mark."""
    said = (one_line(words.say(reason.label, **_public_params(reason))) for reason in reasons_to_look(mark))
    return list(dict.fromkeys(said))


def reasons_to_look(mark: Mark) -> list[Finding]:
    result = mark.result
    counted = (check for check in result.checks if mark.weights[check.id])
    unjudged = (check for check in counted if not check.verdict.graded or not result.language)
    first = next((check.findings[:1] for check in unjudged), ())
    return [*first, *result.doubts]


def slips(mark: Mark) -> Sequence[Edit]:
    """For the instructor only; a mark from `Run.for_students()` has none."""
    return list(dict.fromkeys(finding.edit for finding in findings_of(mark) if finding.edit))


def findings_of(mark: Mark) -> Iterator[Finding]:
    for check in mark.result.checks:
        yield from check.findings
    yield from mark.result.notes


def edit_line(edit: Edit, words: Catalogue) -> str:
    """On one line, so the indentation is told in words where it is the point."""
    lines = [line.expandtabs(4) for line in edit.text.splitlines() if line.strip()]
    if not lines:
        return one_line(words.say("edit-delete", file=edit.file, line=edit.first))
    is_added = edit.last < edit.first
    text = " / ".join(line.strip() for line in lines)
    if is_added or len(lines) > 1 or text == edit.place.code.strip():
        text = words.say("edit-indented", text=text, spaces=len(lines[0]) - len(lines[0].lstrip()))
    label = "edit-insert" if is_added else "edit-replace"
    return one_line(words.say(label, file=edit.file, line=edit.first, text=text))
