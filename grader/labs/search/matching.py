"""must = "match": the same answer as the instructor's solution gives."""

from typing import Any

from grader.api.program import Call
from grader.api.trial import Attempt, case_of, shown
from grader.core.model import Finding
from grader.maze.picture import crop

_CONTEXT = 2  # items shown before the first difference


def without_layout(call: Call, value: Any, is_printed: bool) -> Any:
    """Blanks in what is printed do not count."""
    if is_printed and isinstance(value, str):
        return value.split()
    if call.observe is not None and isinstance(value, list) and len(value) == 3:
        return [*value[:2], str(value[2]).split()]
    return value


def matches(call: Call, value: Any) -> bool:
    """Where the solution gives a set, the same items in any order will do."""
    key = case_of(call).key
    expected = key["recorded"][call.function]
    if call.function in key["sets"] and isinstance(value, list) and call.observe is None:
        return sorted(map(repr, value)) == sorted(map(repr, expected))
    return bool(value == expected)


def difference(attempt: Attempt) -> Finding:
    given, expected = attempt.value, attempt.case.key["recorded"][attempt.call.function]
    if isinstance(given, list) and isinstance(expected, list):
        differing = (at for at, pair in enumerate(zip(given, expected, strict=False)) if pair[0] != pair[1])
        start = max(next(differing, min(len(given), len(expected))) - _CONTEXT, 0)
        given, expected = given[start:], expected[start:]
    params: dict[str, str | int] = {"given": shown(given), "expected": shown(expected)}
    return Finding("differs-from-solution", params, picture=crop(attempt.case.grid))
