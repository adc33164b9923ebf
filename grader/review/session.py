"""A graded class and the decisions on it. A decision changes one student's mark, and runs no code."""

import threading
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Mark
from grader.core.storage import digest
from grader.gradebook.adjusting import Adjuster
from grader.gradebook.adjustments import TITLES, Cells, Entry, code_id, subject
from grader.gradebook.sheets import Filled, Sheet
from grader.gradebook.similarity import compare
from grader.grading.grader import Grader
from grader.grading.hookspecs import Report
from grader.grading.run import Likeness, Run
from grader.review.saving import AdjustmentRows, Conflict, content_of


class Marking(Protocol):
    """The run that the command line describes."""

    grader: Grader
    words: Catalogue
    sheet: Sheet | None
    whole_class: bool
    targets: dict[Report, Path]

    def grade(self, adjusted: bool = True) -> Run: ...

    def write(self, graded: Run) -> tuple[Filled | None, list[str]]: ...


class Decision(Struct, frozen=True):
    """A new row takes the place of an earlier one on the same `subject`."""

    rows: Sequence[Cells] = ()
    withdrawn: Collection[Hashable] = ()  # subjects


class Session:
    def __init__(self, marking: Marking, path: Path) -> None:
        self.marking, self.path = marking, path
        self.raw = marking.grade(adjusted=False)
        self.problem = ""  # why the file cannot be read now; nothing is saved meanwhile
        self.similar: list[Likeness] | None = self.raw.similar  # None until the comparison has ended
        self.comparison_fault = ""
        self._teams: dict[str, list[int]] = defaultdict(list)
        for index, mark in enumerate(self.raw.marks):
            self._teams[mark.student.path].append(index)
        self._load(content_of(path))
        if self.similar is None:
            threading.Thread(target=self._compare, daemon=True).start()

    def _compare(self) -> None:
        try:
            self.similar = compare(self.raw, self.marking.grader)
        except Exception as error:  # it is only advice, and must not end the marking
            self.similar, self.comparison_fault = [], repr(error)

    def _load(self, content: bytes | None) -> None:
        """`content` was read first, so that an edit between the two readings counts as a later one."""
        raw = self.raw
        assignment = replace(raw.assignment, adjustments=None if content is None else str(self.path))
        checks = dict.fromkeys(check for mark in raw.marks for check in mark.weights)
        students = [mark.student for mark in raw.marks]
        adjuster = Adjuster(assignment, students, checks, self.marking.whole_class, self.marking.grader.cache)
        self.marks: list[Mark] = adjuster.apply(raw.marks)
        self._adjuster, self._draft, self._content = adjuster, AdjustmentRows.of(adjuster.table), content

    def refresh(self) -> None:
        """Takes in what was typed into the file meanwhile."""
        try:
            content = content_of(self.path)
            if content is None and self._content is not None:
                raise InputError(f"{self.path}: is gone.")
            if content != self._content:
                self._load(content)
            self.problem = ""
        except InputError as error:
            self.problem = str(error)

    @property
    def run(self) -> Run:
        path = None if self._content is None else str(self.path)
        return replace(self.raw, marks=self.marks, assignment=replace(self.raw.assignment, adjustments=path))

    @property
    def entries(self) -> Mapping[int, Sequence[Entry]]:
        return self._adjuster.entries

    def team(self, index: int) -> list[int]:
        """All who handed in this student's work, the student too."""
        return self._teams[self.raw.marks[index].student.path]

    def version(self, index: int) -> str:
        """Changes with the decisions on a student, so that a page can say which ones it showed."""
        mark = self.marks[index]
        return digest(mark.student.name, mark.student.id, mark.result.digest, mark.adjustments)[:10]

    def require_current(self, versions: Mapping[int, str]) -> None:
        """That the file can be read, and holds these versions of the decisions on these students."""
        if self.problem:
            raise InputError(self.problem)
        if any(self.version(index) != version for index, version in versions.items()):
            raise Conflict

    def decide(self, students: Collection[int], decision: Decision) -> None:
        """For all these students or for none. Raises Conflict or InputError."""
        draft, entries = self._draft.copy(), dict(self._adjuster.entries)
        for index in students:
            self._separate_team_rows(index, draft, entries)
            entries[index] = self._decided(index, decision, draft, entries.get(index, []))
        marks = {
            index: self._adjuster.one(index, self.raw.marks[index], entries[index]) for index in students
        }
        self._content = draft.save(self.path, self._content)
        self._draft, self._adjuster.entries = draft, entries
        for index, mark in marks.items():
            self.marks[index] = mark

    def _decided(
        self, index: int, decision: Decision, draft: AdjustmentRows, earlier: list[Entry]
    ) -> list[Entry]:
        reader, added = self._adjuster.reader, []
        known = {**reader.naming(index), "judged": code_id(self.raw.marks[index].result.digest)}
        for row in decision.rows:
            cells = {**dict.fromkeys(TITLES, ""), **row, **known}
            added += reader.entries(cells, draft.add(cells))
        gone = {*decision.withdrawn, *(subject(entry.adjustment) for entry in added)}
        draft.remove(entry for entry in earlier if subject(entry.adjustment) in gone)
        return [entry for entry in earlier if subject(entry.adjustment) not in gone] + added

    def _separate_team_rows(self, index: int, draft: AdjustmentRows, entries: dict[int, list[Entry]]) -> None:
        """A row for a whole team becomes one for each member, so that one can change without the others."""
        for row in sorted({entry.row for entry in entries.get(index, ())}):
            owners = [one for one in self.team(index) if any(e.row == row for e in entries.get(one, ()))]
            if len(owners) == 1:
                continue
            for owner in owners:
                own = draft.copy_for(row, self._adjuster.reader.naming(owner))
                entries[owner] = [replace(e, row=own) if e.row == row else e for e in entries[owner]]
            draft.remove_row(row)
