"""Whose marks moved since the same class was last graded. The earlier marks are kept in the cache."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from grader.core.model import Mark, Student
from grader.core.storage import Cache, digest

Scores = dict[str, Decimal | None]


class Moves(Struct, frozen=True):
    moved: list[tuple[Mark, Decimal | None]]  # with the earlier score
    new: list[Mark]


class History:
    def __init__(self, cache: Cache, paths: Sequence[Path], marks: Sequence[Mark]) -> None:
        self._cache, self._marks = cache, marks
        # A second download is saved beside the first under another name, but its students keep their ids.
        downloaded = any(mark.student.lms for mark in marks)
        places = {bytes(path.resolve().parent if downloaded else path.resolve()) for path in paths}
        checks = sorted({check for mark in marks for check in mark.weights})
        self._key = "marks-" + digest(sorted(places), checks)
        self._earlier = cache.get(self._key, Scores) or {}
        self._names = _names([mark.student for mark in marks])

    def moves(self) -> Moves | None:
        """None the first time."""
        if self._earlier.keys().isdisjoint(self._names):
            return None
        marks = list(zip(self._names, self._marks, strict=True))
        known = [(mark, self._earlier[name]) for name, mark in marks if name in self._earlier]
        moved = [(mark, before) for mark, before in known if before != mark.score]
        return Moves(moved, [mark for name, mark in marks if name not in self._earlier])

    def save(self) -> None:
        scores = {name: mark.score for name, mark in zip(self._names, self._marks, strict=True)}
        self._cache.put(self._key, self._earlier | scores)


def _names(students: Sequence[Student]) -> list[str]:
    seen: dict[str, int] = {}
    names = []
    for student in students:
        name = f"{student.lms} {student.id}" if student.lms and student.id else student.name
        seen[name] = seen.get(name, 0) + 1
        names.append(f"{name} {seen[name]}")
    return names
