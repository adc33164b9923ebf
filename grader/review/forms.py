"""What a page's forms ask for, as a decision."""

from collections.abc import Mapping, Sequence

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Mark
from grader.gradebook.adjustments import (
    AMOUNTS,
    COMMENT,
    LATE,
    LONGEST_REASON,
    REVIEWED,
    Cells,
    Entry,
    subject,
)
from grader.gradebook.table import points
from grader.grading.run import manual_checks, number
from grader.reports.rows import one_line
from grader.review.session import Decision

TOTAL = "total"


def given_marks(mark: Mark) -> dict[str, str]:
    """What the fields of the table of marks hold: by check, TOTAL and LATE."""
    given = {}
    for change in mark.adjustments:
        if change.kind == "mark":
            given[change.check or TOTAL] = str(number(change.points))
        elif change.kind == "late" and change.reason:  # the late rule's own penalty has none
            given[LATE] = str(number(change.points))
    return given


class DecisionForm:
    """For one student, or the first of several. Raises InputError in the page's language."""

    def __init__(
        self, fields: Mapping[str, str], mark: Mark, entries: Sequence[Entry], words: Catalogue
    ) -> None:
        self._fields, self._mark, self._entries, self._words = fields, mark, entries, words
        self._reason = one_line(fields.get("reason", ""), LONGEST_REASON)

    def decision(self) -> Decision:
        actions = {"marks": self._marks, "add": self._add, "remove": self._remove, "keep": self._keep}
        return actions[self._fields["do"]]()

    def _marks(self) -> Decision:
        given, manual = given_marks(self._mark), manual_checks(self._mark)
        rows, withdrawn = [], []
        for name in (*self._mark.weights, TOTAL, LATE):
            cell = self._fields.get(f"mark:{name}", given.get(name, "")).strip()
            if cell == given.get(name, ""):
                continue
            if not cell:
                withdrawn.append(("late", "") if name == LATE else ("mark", "" if name == TOTAL else name))
            else:
                rows.append(self._row("penalty" if name == LATE else "mark", name, cell, name in manual))
        if self._reason and not rows and not withdrawn:
            raise self._error("review-nothing-changed")
        return Decision(rows, withdrawn)

    def _add(self) -> Decision:
        kind, check, cell = (self._fields.get(name, "").strip() for name in ("kind", "check", "points"))
        if kind == REVIEWED:
            return self._keep()
        place = {"line": self._fields.get("line", "")}
        if kind == "mark" or (cell and kind in AMOUNTS):
            return Decision([{**self._row(kind, check or TOTAL, cell), **place}])
        if not self._reason:
            raise self._error("review-needs-words")
        return Decision([{"check": COMMENT, "reason": self._reason, **place}])

    def _remove(self) -> Decision:
        return Decision(withdrawn=[subject(self._entries[int(self._fields["entry"])].adjustment)])

    def _keep(self) -> Decision:
        return Decision([{"check": REVIEWED}])

    def _row(self, kind: str, check: str, cell: str, is_manual: bool = False) -> Cells:
        most = self._mark.weights.get(check, self._mark.max_score)
        # A deduction is often typed with its sign.
        amount = points(cell.lstrip("-−") if kind == "penalty" else cell)
        if amount is None or amount > most:
            raise self._error("review-bad-points", check=check, given=one_line(cell, 20), most=number(most))
        if not self._reason and not is_manual:
            raise self._error("review-needs-reason")
        return {"check": "" if check == TOTAL else check, kind: str(number(amount)), "reason": self._reason}

    def _error(self, label: str, **params: object) -> InputError:
        return InputError(self._words.say(label, **params))
