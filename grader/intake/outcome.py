"""Adds to a result what intake knows. Work that may lie in a file that was not read is never a zero."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from grader.api.program import Files
from grader.core.model import CheckResult, Doubt, Finding, Result, Verdict
from grader.intake.handin import Contents, HandIn

F = TypeVar("F", bound=Finding)


def with_intake(result: Result, hand_in: HandIn, files: Files | None = None) -> Result:
    """`files` are what `hand_in.read()` gave, unless it raised."""
    if isinstance(files, Contents):
        result = _with_ignored(result, files)
        if files.origins:
            result = _with_origins(result, files.origins)
    return replace(result, notes=(*hand_in.notes, *result.notes), doubts=(*hand_in.doubts, *result.doubts))


def _with_ignored(result: Result, files: Contents) -> Result:
    verdicts = {check.verdict for check in result.checks}
    earned = any(check.is_credited for check in result.checks)
    # Beside code that is all there but does not run, a document is the report and not the answer.
    is_broken = Verdict.MISSING not in verdicts and verdicts != {Verdict.WRONG}
    ignored = files.unread if earned or is_broken else files.unread + files.documents
    if not ignored:
        return result
    if result.all_passed:
        return replace(result, notes=(*result.notes, *ignored))
    doubts = tuple(map(Doubt.of, ignored))
    if earned:
        return replace(result, notes=(*result.notes, *ignored), doubts=(*doubts, *result.doubts))
    checks = tuple(CheckResult.of(check.id, ignored[0]) for check in result.checks)
    # What was found in the other files still holds, but "there is no code" may not.
    found = [finding for check in result.checks for finding in check.findings if result.lab][:1]
    return replace(result, checks=checks, notes=(*ignored[1:], *found, *result.notes), doubts=doubts)


def _with_origins(result: Result, origins: Mapping[str, Sequence[str]]) -> Result:
    def traced(findings: tuple[F, ...]) -> tuple[F, ...]:
        return tuple(_traced(finding, origins) for finding in findings)

    checks = tuple(replace(check, findings=traced(check.findings)) for check in result.checks)
    return replace(result, checks=checks, notes=traced(result.notes), doubts=traced(result.doubts))


def _traced(finding: F, origins: Mapping[str, Sequence[str]]) -> F:
    """A notebook's author knows cells, not the lines of the program that was made of them."""
    place = finding.place
    if not place or not 0 < place.line <= len(origins.get(place.file, ())):
        return finding
    code = f"{place.code}  # {origins[place.file][place.line - 1]}".lstrip()
    return replace(finding, place=replace(place, code=code))
