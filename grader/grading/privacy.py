"""Keeps the instructor's private mazes out of all that students get."""

from msgspec.structs import replace

from grader.core.model import CheckResult, Finding, Result, Verdict


def with_public_feedback(full: Result, public: Result) -> Result:
    """The verdicts of `full`, explained by a run that saw no private case wherever that one fails too.

    Code that has seen a private maze can put it in any later error or print, so all else is private.
    """
    checks = []
    for check, shown in zip(full.checks, public.checks, strict=True):
        fails_in_public = shown.verdict.graded and shown.verdict is not Verdict.PASSED
        if fails_in_public and check.verdict.graded and check.verdict is not Verdict.PASSED:
            checks.append(shown)
        else:
            checks.append(replace(check, findings=tuple(map(_made_private, check.findings))))
    return replace(full, checks=tuple(checks), notes=public.notes)


def _made_private(finding: Finding) -> Finding:
    is_only_a_label = finding == Finding(finding.label, finding.params, finding.verdict)
    return (
        finding if is_only_a_label and set(finding.params) <= {"function"} else replace(finding, private=True)
    )


def redacted(result: Result) -> Result:
    def hide(finding: Finding) -> Finding:
        if not finding.private:
            return finding
        return Finding("hidden-case" if finding.verdict.graded else "not-graded", verdict=finding.verdict)

    checks = (CheckResult(each.id, each.verdict, tuple(map(hide, each.findings))) for each in result.checks)
    return replace(result, checks=tuple(checks), notes=tuple(map(hide, result.notes)))
