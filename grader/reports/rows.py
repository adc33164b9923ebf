"""A mark as every format lists it: a row per check, and a line per adjustment."""

from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader.core.catalogue import Catalogue
from grader.core.model import Adjustment, CheckResult, Mark
from grader.core.text import clean
from grader.grading.run import manual_checks, number


class Row(NamedTuple):
    id: str
    status: str  # a CheckResult's, or "adjusted", "marked" or "to-be-marked"; worded as verdict-STATUS
    score: Decimal | None
    weight: Decimal
    result: CheckResult | None = None  # None for a manual check

    @property
    def passed(self) -> bool:
        if self.status in ("adjusted", "marked"):
            return self.score is not None and self.score >= self.weight
        return self.status == "passed"


def check_rows(mark: Mark) -> list[Row]:
    """The automatic checks, then the manual ones."""
    changed = {change.check for change in mark.adjustments}
    rows = []
    for check in mark.result.checks:
        score = mark.scores[check.id]
        status = "adjusted" if check.id in changed and score is not None else str(check.status)
        rows.append(Row(check.id, status, score, mark.weights[check.id], check))
    for name in manual_checks(mark):
        score = mark.scores[name]
        rows.append(Row(name, "to-be-marked" if score is None else "marked", score, mark.weights[name]))
    return rows


def points(score: Decimal | int | None, most: Decimal | int) -> str:
    return f"{'-' if score is None else number(Decimal(score))}/{number(Decimal(most))}"


def one_line(text: str, limit: int = 300) -> str:
    return " ".join(clean(text, limit).split())


@lru_cache(32)
def class_words(words: Catalogue) -> Catalogue:
    return words.preferring(Path(__file__).parents[1] / "gradebook")


def is_adjusted(mark: Mark) -> bool:
    """Whether the instructor, or lateness, changed any points but those of manual checks."""
    manual = manual_checks(mark) if mark.adjustments else ()
    return any(
        change.kind not in ("comment", "reviewed") and change.check not in manual
        for change in mark.adjustments
    )


def adjustment_lines(mark: Mark, words: Catalogue) -> list[str]:
    """That a doubt was settled is nothing for the student to read."""
    return [adjustment_line(change, words) for change in mark.adjustments if change.kind != "reviewed"]


def adjustment_line(change: Adjustment, words: Catalogue, with_place: bool = True) -> str:
    line = words.say(f"adjustment-{change.kind}", points=number(change.points))
    if change.place and with_place:
        line = words.say("adjustment-where", change=line, file=change.place.file, line=change.place.line)
    if change.outdated:
        line = words.say("adjustment-outdated", change=line)
    if change.reason:
        line = words.say("adjustment-why", change=line, reason=one_line(change.reason, 1000))
    return f"{change.check}: {line}" if change.check else line
