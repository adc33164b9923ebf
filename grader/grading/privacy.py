"""Keeps the instructor's private mazes, and the edits that mend slips, out of all that students get."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from grader.api.check import MEMORY_GROUP, Answers
from grader.api.lab import Lab
from grader.api.program import Case
from grader.core.model import CheckResult, Finding, Result
from grader.engine.standing import MOSTLY_RIGHT

F = TypeVar("F", bound=Finding)


def may_tell_secrets(result: Result) -> bool:
    """Code that has seen a private maze can put it in any later error or print."""
    findings = (*result.notes, *(finding for check in result.checks for finding in check.findings))
    return not all(map(_is_harmless, findings))


def _is_harmless(finding: Finding) -> bool:
    """It holds nothing that the student's code gave us. A slip's line is in the source, not the output."""
    shows_a_run = finding.case or finding.picture or finding.output or (finding.place and not finding.edit)
    return not shows_a_run and (
        _explains_the_share(finding) or set(finding.params) <= {"function", "functions", "check"}
    )


def has_edits(result: Result) -> bool:
    return any(finding.edit for check in result.checks for finding in check.findings)


def cases_to_explain(result: Result, lab: Lab, cases: Sequence[Case]) -> list[Case]:
    """The public ones, without the large ones where no check that runs those has failed."""
    public = [case for case in cases if not case.private]
    functions = {check.id: check for check in lab.checks if isinstance(check, Answers)}
    if any(_fails(check) and not check.needs and check.id not in functions for check in result.checks):
        return public
    wanted = [check.covers for check in functions.values()]
    return [case for case in public if case.group == MEMORY_GROUP or any(covers(case) for covers in wanted)]


def with_public_feedback(full: Result, public: Result) -> Result:
    """The marks of `full`, explained by a run that saw no private case wherever that one fails too."""
    shown = {check.id: check for check in public.checks}
    checks = tuple(_explained(check, shown.get(check.id)) for check in full.checks)
    doubts = tuple(doubt if doubt in public.doubts else _made_private(doubt) for doubt in full.doubts)
    notes = (*public.notes, *(note for note in full.notes if _is_harmless(note) and note not in public.notes))
    return replace(full, checks=checks, notes=notes, doubts=doubts)


def _explained(check: CheckResult, public: CheckResult | None) -> CheckResult:
    if public and _fails(check) and _fails(public) and check.needs == public.needs:
        evidence = [finding for finding in public.findings if not _explains_the_share(finding)]
        reasons = filter(_explains_the_share, check.findings)
        return replace(check, verdict=public.verdict, findings=(*evidence, *reasons))
    return replace(check, findings=tuple(map(_made_private, check.findings)))


def _fails(check: CheckResult) -> bool:
    return check.verdict.graded and not check.passed


def _explains_the_share(finding: Finding) -> bool:
    """It says why a check is a near miss, which only the run on every case can tell."""
    return bool(finding.edit) or finding.label == MOSTLY_RIGHT


def _made_private(finding: F) -> F:
    return finding if _is_harmless(finding) else replace(finding, private=True)


def without_edits(result: Result) -> Result:
    return _with_findings(result, lambda finding: replace(finding, edit=None) if finding.edit else finding)


def redacted(result: Result) -> Result:
    def hide(finding: Finding) -> Finding:
        if not finding.private:
            return finding
        label = "hidden-case" if finding.verdict.graded else "not-graded"
        return type(finding)(label, verdict=finding.verdict)

    return _with_findings(without_edits(result), hide)


def _with_findings(result: Result, change: Callable[[Finding], Finding]) -> Result:
    return replace(
        result,
        checks=tuple(replace(check, findings=tuple(map(change, check.findings))) for check in result.checks),
        notes=tuple(map(change, result.notes)),
        doubts=tuple(map(change, result.doubts)),
    )
