"""One run's marks: the raw results with the assignment's weights on top. Every report reads this."""

from collections.abc import Collection, Mapping
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader import __version__
from grader.api.lab import Lab
from grader.core.catalogue import Catalogue
from grader.core.model import CheckResult, Mark, Result, Student, Verdict
from grader.grading.privacy import redacted
from grader.grading.suite import PUBLIC_SEED
from grader.intake.handin import DOUBTS
from grader.settings.assignment import Assignment


class Likeness(Struct, frozen=True):
    """Two hand-ins that share uncommon code, by their place among the run's marks."""

    first: int
    second: int | None  # None is the reference
    percent: int  # of the uncommon code of the one that has less


class Run(Struct, frozen=True):
    marks: list[Mark]
    assignment: Assignment
    is_class: bool
    references: Mapping[str, Result]  # the model solution's own result, by lab
    lab_folders: Mapping[str, Path]
    confined: bool
    version: str = __version__
    similar: list[Likeness] | None = None  # None unless it was asked for

    def words_for(self, mark: Mark, words: Catalogue) -> Catalogue:
        """The catalogue in which to word this student's findings."""
        lab = self.lab_folders[mark.result.lab]
        return words.preferring(Path(__file__).parents[1] / "reports", lab / mark.result.language, lab)

    def for_students(self) -> "Run":
        """The one place where the private seed and mazes are taken out. All that students get uses it."""
        marks = [
            replace(
                mark,
                student=replace(mark.student, path="mine") if self.is_class else mark.student,
                result=redacted(mark.result),
            )
            for mark in self.marks
        ]
        assignment = replace(self.assignment, seed=PUBLIC_SEED, mazes=(), adjustments=None)
        return replace(self, marks=marks, assignment=assignment, similar=None)


def mark(
    student: Student, result: Result, lab: Lab, assignment: Assignment, only: Collection[str] = ()
) -> Mark:
    """A check that went ungraded leaves the total open too."""
    checks = tuple(check for check in result.checks if not only or check.id in only)
    weights = {check.id: Decimal(assignment.weights.get(check.id, lab.weights[check.id])) for check in checks}
    scores: dict[str, Decimal | None] = {
        check.id: weights[check.id] * _share(check, assignment)
        if check.verdict.graded or not weights[check.id]
        else None
        for check in checks
    }
    known = [score for score in scores.values() if score is not None]
    total = sum(known, Decimal(0)) if len(known) == len(scores) else None
    return Mark(student, replace(result, checks=checks), weights, scores, total)


def _share(check: CheckResult, assignment: Assignment) -> Decimal:
    if check.verdict is Verdict.PASSED:
        return Decimal(1)
    return assignment.near_miss if check.near_miss else Decimal(0)


def needs_review(mark: Mark) -> bool:
    """A manual mark for the total settles the matter."""
    doubt = (
        mark.result.review or mark.score is None or any(note.label in DOUBTS for note in mark.result.notes)
    )
    return doubt and not any(change.kind == "mark" and not change.check for change in mark.adjustments)


def number(points: Decimal | None) -> int | float | None:
    """Points as JSON and people write them: 95, not 95.00."""
    if points is None:
        return None
    return int(points) if points == int(points) else float(points.quantize(Decimal("0.01"), ROUND_HALF_UP))
