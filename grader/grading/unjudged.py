"""Results for hand-ins that no check could be run on."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from grader.api.lab import Lab
from grader.core.model import CheckResult, Doubt, Finding, Result

_RARE_LAB = 4  # times fewer hand-ins than the usual lab has


def unjudged(reason: Finding, lab: Lab | None = None, language: str = "") -> Result:
    """The reason stands for every check. Without a lab, `placed_in_labs` gives it one later."""
    checks = tuple(CheckResult.of(check, reason) for check in (lab.weights if lab else [""]))
    return Result(lab.name if lab else "", language, checks, doubts=(Doubt.of(reason),))


def placed_in_labs(results: Sequence[Result], labs: Sequence[Lab]) -> list[Result]:
    """Those without code are marked out of the same checks as most of the class."""
    counts = Counter(result.lab for result in results)
    usual = max(labs, key=lambda lab: counts[lab.name])

    def placed(result: Result) -> Result:
        if not result.lab:
            checks = tuple(replace(result.checks[0], id=check) for check in usual.weights)
            return replace(result, lab=usual.name, checks=checks)
        if counts[result.lab] * _RARE_LAB <= counts[usual.name]:  # more likely the wrong upload
            doubt = Doubt("unusual-lab", {"lab": result.lab, "usual": usual.name})
            return replace(result, doubts=(*result.doubts, doubt))
        return result

    return list(map(placed, results))
