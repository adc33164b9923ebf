"""Which check pays for a mistake that could count against several."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.model import CheckResult, Finding, Verdict

Weights = Mapping[str, int | Decimal]


class Charge(NamedTuple):
    findings: Mapping[str, Sequence[Finding]]  # by check: what to tell if that one pays
    is_slip: bool  # a slip makes the dearest a near miss; code that cannot run loses the cheapest


def settle(results: Iterable[CheckResult], charges: Iterable[Charge], weights: Weights) -> list[CheckResult]:
    checks = {result.id: result for result in results}
    for charge in sorted(charges, key=lambda charge: not charge.is_slip):
        passed = [name for name in charge.findings if checks[name].verdict is Verdict.PASSED]
        if not charge.is_slip:
            passed = [name for name in passed if weights[name]]
        if passed:
            payer = (max if charge.is_slip else min)(passed, key=lambda name: weights[name])
            checks[payer] = replace(CheckResult.of(payer, *charge.findings[payer]), near_miss=charge.is_slip)
    return list(checks.values())
