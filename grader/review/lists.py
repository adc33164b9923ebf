"""The lists through which the instructor moves: the queue, everyone, and those who share a cause."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.catalogue import Catalogue
from grader.core.model import Adjustment, Mark
from grader.grading.run import needs_review, unmarked
from grader.reports.causes import first_cause, reasons_to_look, review_reasons, shared_causes, shared_doubts
from grader.reports.summary import distinct_names
from grader.review.session import Session

_MOST_COMMENTS = 40


class Item(NamedTuple):
    """A student's line in a list."""

    mark: Mark
    why: list[str]  # they need a look; empty once that is settled
    cause: str
    text: str  # for searching


class Selection(NamedTuple):
    """As the address of a page gives it."""

    show: str = "queue"  # "queue", "all", or the number of a cause
    search: str = ""
    sort: str = ""  # "score"; by default doubts come first


class Lists:
    def __init__(self, session: Session, words: Catalogue) -> None:
        self._session, self._words = session, words
        self.names = distinct_names([mark.student for mark in session.marks])
        self._items = [self._item(index) for index in range(len(self.names))]
        self.causes = shared_doubts(session.raw, words) + shared_causes(session.raw, words)
        # Fixed, so that the next student stays the same when this one's doubt is settled.
        self._order = sorted(
            range(len(self.names)), key=lambda index: not reasons_to_look(session.marks[index])
        )

    def _item(self, index: int) -> Item:
        mark = self._session.marks[index]
        words = self._session.raw.words_for(mark, self._words)
        why = (review_reasons(mark, words) or [words.say("flag-review")]) if needs_review(mark) else []
        if waiting := unmarked(mark):
            why.append(words.say("review-unmarked", checks=", ".join(waiting)))
        cause = first_cause(mark, words)
        student, reasons = mark.student, [change.reason for change in mark.adjustments]
        failed = [check.id for check in mark.result.checks if check.findings]
        text = " ".join([student.name, student.id, *student.aliases, cause, *why, *failed, *reasons])
        return Item(mark, why, cause, text.casefold())

    def items(self) -> Sequence[Item]:
        for index, mark in enumerate(self._session.marks):
            if self._items[index].mark is not mark:
                self._items[index] = self._item(index)
        return self._items

    def select(self, selection: Selection) -> list[int]:
        items, words = self.items(), selection.search.casefold().split()
        if selection.show.isdecimal():
            members = set(self.causes[int(selection.show)].students)
        else:
            members = {index for index, item in enumerate(items) if item.why or selection.show == "all"}
        ordered = (index for index in self._ordered(selection) if index in members)
        return [index for index in ordered if all(word in items[index].text for word in words)]

    def _ordered(self, selection: Selection) -> Sequence[int]:
        if selection.sort == "score":  # before the decisions, which would otherwise move a student about
            marks = self._session.raw.marks
            return sorted(self._order, key=lambda index: sum(filter(None, marks[index].scores.values())))
        return self._order if selection.show == "queue" else range(len(self.names))

    def neighbours(self, index: int, selection: Selection) -> tuple[int | None, int | None]:
        """Before and after a student, who may have left the list. The queue goes round until it is empty."""
        members, order = set(self.select(selection)), list(self._ordered(selection))
        at = order.index(index)
        after = order[at + 1 :] + order[:at] if selection.show == "queue" else order[at + 1 :]
        # Going back, it is the student just seen that is wanted, also if they are settled now.
        before = order[:at] if selection == Selection() else [one for one in order[:at] if one in members]
        return (before[-1] if before else None), next((one for one in after if one in members), None)

    def comments(self) -> list[Adjustment]:
        """To use again: those used twice, in the file's order so that they stay put; then the latest."""
        entries = sorted((e for own in self._session.entries.values() for e in own), key=lambda e: e.row)
        uses = Counter[tuple[str, Decimal, str]]()
        first: dict[tuple[str, Decimal, str], Adjustment] = {}
        for entry in entries:
            change = entry.adjustment
            if change.kind in ("comment", "penalty", "bonus") and not change.check and not entry.percent:
                uses[key := (change.kind, change.points, change.reason)] += 1
                first.setdefault(key, change)
        keys = [key for key in uses if uses[key] > 1] + [key for key in reversed(uses) if uses[key] == 1]
        return [replace(first[key], place=None) for key in keys[:_MOST_COMMENTS]]
