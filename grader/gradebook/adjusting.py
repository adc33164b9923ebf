"""Puts manual marks and late penalties on top of the raw scores."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.model import Adjustment, Finding, Mark, Student
from grader.gradebook.adjustments import Entry, read_adjustments
from grader.gradebook.lateness import days_late, late_penalty, with_lateness
from grader.settings.assignment import Assignment
from grader.settings.late import Late


class Adjuster:
    """Made before grading, so that a slip in its files costs no waiting."""

    def __init__(
        self, assignment: Assignment, students: Sequence[Student], checks: Collection[str], whole_class: bool
    ) -> None:
        self._late = assignment.late
        self._students = [with_lateness(student, assignment.late) for student in students]
        path = assignment.adjustments
        self._entries = read_adjustments(Path(path), students, checks, whole_class) if path else {}

    def apply(self, marks: Sequence[Mark]) -> list[Mark]:
        return [
            _adjusted(
                replace(mark, student=student),
                self._entries.get(index, ()),
                self._late,
            )
            for index, (mark, student) in enumerate(zip(marks, self._students, strict=True))
        ]


def _adjusted(mark: Mark, entries: Sequence[Entry], settings: Late) -> Mark:
    """Marks replace a check's score or the total; penalties and bonuses then apply to that."""
    changes = [_in_points(entry, mark) for entry in entries]
    late = late_penalty(mark.student, settings)
    if late and not any(change.kind == "late" for change in changes):
        changes.append(late)
        if settings.per_day and days_late(mark.student, settings) is None:
            notes = (*mark.result.notes, Finding("days-late-unknown"))
            mark = replace(mark, result=replace(mark.result, notes=notes))
    if not changes:
        return mark
    scores = {check: _applied(score, changes, check) for check, score in mark.scores.items()}
    known = [score for score in scores.values() if score is not None]
    total = sum(known, Decimal(0)) if len(known) == len(scores) else None
    score = _applied(total, changes, "")
    return replace(mark, scores=scores, score=score, adjustments=tuple(changes), unadjusted=mark.score)


def _in_points(entry: Entry, mark: Mark) -> Adjustment:
    change = entry.adjustment
    if change.check and change.check not in mark.weights:
        raise InputError(f"{entry.where}: the lab {mark.result.lab} has no check {change.check}.")
    most = mark.weights[change.check] if change.check else mark.max_score
    amount = change.points * most / 100 if entry.percent else change.points
    if amount > most:
        raise InputError(
            f"{entry.where}: {amount} is more than the {most} points of {change.check or 'the lab'}."
        )
    return Adjustment(change.kind, amount, change.check, change.reason)


def _applied(score: Decimal | None, changes: Sequence[Adjustment], check: str) -> Decimal | None:
    own = [change for change in changes if change.check == check]
    score = next((change.points for change in own if change.kind == "mark"), score)
    if score is None:
        return None
    signs = {"mark": 0, "bonus": 1, "penalty": -1, "late": -1}
    return max(score + sum(signs[change.kind] * change.points for change in own), Decimal(0))
