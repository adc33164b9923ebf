"""One run's marks: the raw results with the assignment's weights on top. Every report reads this."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader import __version__
from grader.api.lab import Lab
from grader.core.catalogue import Catalogue
from grader.core.model import Adjustment, CheckResult, Finding, Mark, Result, Student
from grader.grading.privacy import redacted
from grader.grading.suite import PUBLIC_SEED
from grader.intake.handin import HandIn
from grader.settings.assignment import Assignment

_SIGNS = {"bonus": 1, "penalty": -1, "late": -1}


class Passage(Struct, frozen=True):
    """Lines `first` to `last` of a file."""

    file: str
    first: int
    last: int


class Likeness(Struct, frozen=True):
    """Two hand-ins that share uncommon code, by their place among the run's marks."""

    first: int
    second: int | None  # None is the reference
    percent: int  # of the uncommon code of the one that has less
    identical: bool = False
    first_passages: tuple[Passage, ...] = ()
    second_passages: tuple[Passage, ...] = ()


class Run(Struct, frozen=True):
    marks: list[Mark]
    assignment: Assignment
    is_class: bool
    references: Mapping[str, Result]  # the model solution's own result, by lab
    lab_folders: Mapping[str, Path]
    confined: bool
    version: str = __version__
    similar: list[Likeness] | None = None  # None unless it was asked for
    hand_ins: Sequence[HandIn] = ()  # in the order of the marks
    passed_over: tuple[Finding, ...] = ()  # entries of the class that got no row
    settings_options: tuple[str, ...] = ()  # of the command line, without which a replay has another lab

    def words_for(self, mark: Mark, words: Catalogue) -> Catalogue:
        """The catalogue in which to word this student's findings."""
        return _lab_words(words, self.lab_folders[mark.result.lab], mark.result.language)

    def for_students(self) -> "Run":
        """The one place where private cases and slips' edits are taken out. All that students get uses it."""
        marks = [
            replace(
                mark,
                student=replace(mark.student, path="mine") if self.is_class else mark.student,
                result=redacted(mark.result),
                adjustments=tuple(map(_without_private_note, mark.adjustments)),
            )
            for mark in self.marks
        ]
        assignment = replace(
            self.assignment, seed=PUBLIC_SEED, mazes=(), solution={}, adjustments=None, roster=None
        )
        return replace(
            self, marks=marks, assignment=assignment, similar=None, passed_over=(), settings_options=()
        )


def _without_private_note(change: Adjustment) -> Adjustment:
    return replace(change, reason="") if change.kind == "reviewed" else change


@lru_cache(32)
def _lab_words(words: Catalogue, lab: Path, language: str) -> Catalogue:
    return words.preferring(Path(__file__).parents[1] / "reports", lab / language, lab)


def mark(
    student: Student, result: Result, lab: Lab, assignment: Assignment, only: Collection[str] = ()
) -> Mark:
    """A check that went ungraded, or that a person has yet to mark, leaves the total open too."""
    checks = tuple(check for check in result.checks if not only or check.id in only)
    worth = assignment.points(lab)
    weights = {check.id: worth[check.id] for check in checks}
    scores = {check.id: _score(check, weights[check.id], assignment.near_miss) for check in checks}
    if not only:
        weights |= assignment.manual
        scores |= {check: None if weight else weight for check, weight in assignment.manual.items()}
    return Mark(student, replace(result, checks=checks), weights, scores, total(scores))


def _score(check: CheckResult, weight: Decimal, near_miss_share: Decimal) -> Decimal | None:
    if check.passed or not weight:
        return weight
    if not check.verdict.graded:
        return None
    return weight * near_miss_share if check.near_miss else Decimal(0)


def total(scores: Mapping[str, Decimal | None], changes: Iterable[Adjustment] = ()) -> Decimal | None:
    known = [score for score in scores.values() if score is not None]
    return adjusted(sum(known, Decimal(0)) if len(known) == len(scores) else None, changes)


def adjusted(score: Decimal | None, changes: Iterable[Adjustment], check: str = "") -> Decimal | None:
    """A mark replaces the score of a check or the total; penalties and bonuses then apply to that."""
    own = [change for change in changes if change.check == check]
    score = next((change.points for change in own if change.kind == "mark"), score)
    if score is None:
        return None
    moved = sum(_SIGNS[change.kind] * change.points for change in own if change.kind in _SIGNS)
    return max(score + moved, Decimal(0))


def manual_checks(mark: Mark) -> list[str]:
    automatic = {check.id for check in mark.result.checks}
    return [check for check in mark.weights if check not in automatic]


def unmarked(mark: Mark) -> list[str]:
    """The manual checks that the total waits for."""
    if mark.score is not None:
        return []
    return [check for check in manual_checks(mark) if mark.scores[check] is None]


def so_far(mark: Mark) -> Mark:
    """Out of what has been marked, for services that must have a number now."""
    if not (waiting := unmarked(mark)):
        return mark
    weights = {check: weight for check, weight in mark.weights.items() if check not in waiting}
    scores = {check: mark.scores[check] for check in weights}
    return replace(mark, weights=weights, scores=scores, score=total(scores, mark.adjustments))


def highest_score(mark: Mark) -> Decimal | None:
    """The total, were all the manual points that it waits for given. None only if work went ungraded."""
    if not (waiting := unmarked(mark)):
        return mark.score
    return total(mark.scores | {check: mark.weights[check] for check in waiting}, mark.adjustments)


def needs_review(mark: Mark) -> bool:
    """A mark for the total settles a doubt, and so does saying that it was reviewed: for that code only."""
    if highest_score(mark) is None:
        return True
    current = [change for change in mark.adjustments if not change.outdated and not change.check]
    if any(change.kind in ("mark", "reviewed") for change in current):
        return False
    return mark.result.review


def number(points: Decimal | None) -> int | float | None:
    """Points as JSON and people write them: 95, not 95.00."""
    if points is None:
        return None
    return int(points) if points == int(points) else float(points.quantize(Decimal("0.01"), ROUND_HALF_UP))
