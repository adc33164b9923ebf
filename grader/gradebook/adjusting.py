"""Puts the instructor's decisions and late penalties on top of the raw scores."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.core.model import Adjustment, Doubt, Mark, Student
from grader.core.storage import Cache, digest
from grader.gradebook.adjustments import Entry, RowError, RowReader, code_id, read_adjustments
from grader.gradebook.lateness import late_doubts, late_penalty, with_lateness
from grader.gradebook.table import Table
from grader.grading.run import adjusted, manual_checks, number, total
from grader.settings.assignment import Assignment

Entries = dict[int, list[Entry]]  # by index of student


class Adjuster:
    """Made before grading, so that a slip in its file costs no waiting."""

    def __init__(
        self,
        assignment: Assignment,
        students: Sequence[Student],
        checks: Collection[str],
        whole_class: bool,
        cache: Cache | None = None,
    ) -> None:
        self._late, self._cache = assignment.late, cache or Cache(None)
        self._students = [with_lateness(student, assignment.late) for student in students]
        self.reader = RowReader(students, checks, assignment.manual, whole_class)
        self.table: Table | None = None
        self.entries: Entries = {}
        if assignment.adjustments:
            self.table = read_adjustments(Path(assignment.adjustments))
            self.entries = self.reader.read(self.table)

    def apply(self, marks: Sequence[Mark]) -> list[Mark]:
        if self.table:
            self.entries = _remembering(self.entries, marks, self.table.path, self._cache)
            for index, entries in self.entries.items():
                for entry in entries:
                    try:
                        _in_points(entry, marks[index])
                    except RowError as error:
                        raise self.table.error(entry.row, str(error)) from None
        return [self.one(index, mark, self.entries.get(index, ())) for index, mark in enumerate(marks)]

    def one(self, index: int, mark: Mark, entries: Sequence[Entry]) -> Mark:
        """`mark` is the raw one. Raises RowError."""
        mark = replace(mark, student=self._students[index])
        changes = [_in_points(entry, mark) for entry in entries]
        doubts = mark.result.doubts
        penalty = late_penalty(mark.student, self._late, mark.max_score)
        if penalty and not any(change.kind == "late" for change in changes):
            changes.append(penalty)
            doubts += late_doubts(mark.student, self._late)
        if not changes:
            return mark
        scores = {check: adjusted(score, changes, check) for check, score in mark.scores.items()}
        # Manual points are part of the work's own score, which the other decisions adjust.
        raw = total(mark.scores | {check: scores[check] for check in manual_checks(mark)})
        mark = replace(
            mark, scores=scores, score=total(scores, changes), adjustments=tuple(changes), unadjusted=raw
        )
        doubts = (*_outdated(mark), *_not_reached(mark), *doubts)
        return replace(mark, result=replace(mark.result, doubts=doubts))


def _remembering(entries: Entries, marks: Sequence[Mark], path: Path, cache: Cache) -> Entries:
    """A row that does not say what code it judged is taken to have judged what was there when it was new."""
    key = "judged-" + digest(os.fsencode(os.path.realpath(path)))
    earlier = cache.get(key, dict[str, str]) or {}
    memory = dict(earlier)

    def dated(entry: Entry, mark: Mark) -> Entry:
        if entry.judged:
            return entry
        change = replace(entry.adjustment, points=entry.adjustment.points.normalize())
        row = digest(mark.student.id or mark.student.name, change)
        return replace(entry, judged=memory.setdefault(row, code_id(mark.result.digest)))

    known = {index: [dated(entry, marks[index]) for entry in own] for index, own in entries.items()}
    if memory != earlier:
        cache.put(key, memory)
    return known


def _in_points(entry: Entry, mark: Mark) -> Adjustment:
    change = entry.adjustment
    if change.check and change.check not in mark.weights:
        raise RowError(f"the lab {mark.result.lab} has no check {change.check}.")
    most = mark.weights[change.check] if change.check else mark.max_score
    amount = change.points * most / 100 if entry.percent else change.points
    if amount > most:
        raise RowError(f"{amount} is more than the {number(most)} points of {change.check or 'the lab'}.")
    place = change.place
    if place and not place.file and mark.result.files:
        place = replace(place, file=mark.result.files[0])
    outdated = entry.judged not in ("", code_id(mark.result.digest))
    return replace(change, points=amount, place=place, outdated=outdated)


def _outdated(mark: Mark) -> list[Doubt]:
    if any(change.outdated and change.kind != "reviewed" for change in mark.adjustments):
        return [Doubt("judged-other-code")]
    return []


def _not_reached(mark: Mark) -> list[Doubt]:
    """Accepting a check by hand runs no code, so the checks that were waiting for it are still unjudged."""
    raised = {
        change.check for change in mark.adjustments if change.kind in ("mark", "bonus") and change.points
    }
    decided = {change.check for change in mark.adjustments}
    needs = {check.id: check.needs for check in mark.result.checks if check.status == "not-reached"}
    doubts = []
    for accepted in mark.weights:
        waiting = [
            check for check in _needing(accepted, needs) if check not in decided and mark.weights[check]
        ]
        if accepted in raised and waiting:
            doubts.append(
                Doubt("accepted-but-not-reached", {"check": accepted, "checks": ", ".join(waiting)})
            )
    return doubts


def _needing(check: str, needs: Mapping[str, str]) -> list[str]:
    direct = [other for other, needed in needs.items() if needed == check]
    return [each for other in direct for each in (other, *_needing(other, needs))]
