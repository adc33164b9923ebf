"""Which check pays for a mistake that could count against several."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.model import CheckResult, Finding, Verdict

Weights = Mapping[str, int | Decimal]
UNREADABLE = ("syntax-error", "compile-error")


class Charge(NamedTuple):
    """A slip, which makes the dearest of these checks a near miss; or code that cannot run."""

    findings: Mapping[str, Sequence[Finding]]  # by check: what to tell if that one pays
    cannot_run: Sequence[Finding] = ()  # the cheapest check of all is lost, and told this

    @property
    def depends_on_weights(self) -> bool:
        return len(self.findings) != 1


def cannot_run(*findings: Finding) -> Charge:
    return Charge({}, (Finding("cannot-run", verdict=Verdict.CRASHED), *findings))


def settle(results: Iterable[CheckResult], charges: Sequence[Charge], weights: Weights) -> list[CheckResult]:
    checks = {result.id: result for result in results}
    for charge in charges:
        if passed := [name for name in charge.findings if checks[name].passed]:
            dearest = max(passed, key=lambda name: weights[name])
            checks[dearest] = replace(CheckResult.of(dearest, *charge.findings[dearest]), near_miss=True)
    for charge in charges:
        if charge.cannot_run and (
            passed := [name for name in checks if checks[name].passed and weights[name]]
        ):
            cheapest = min(passed, key=lambda name: weights[name])
            checks[cheapest] = CheckResult.of(cheapest, *charge.cannot_run)
    return list(checks.values())
