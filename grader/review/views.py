"""What each page of the review shows."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from flask import url_for

from grader.core.model import Mark
from grader.core.storage import digest
from grader.gradebook.sheets import Filled
from grader.gradebook.similarity import model_files
from grader.grading.run import needs_review
from grader.reports.causes import edit_line, reasons_to_look, slips
from grader.reports.html.listing import listing, remarks_on, shared_listings
from grader.reports.html.pages import environment, page_words
from grader.reports.rows import adjustment_line
from grader.reports.summary import figures, statistics
from grader.review.forms import given_marks
from grader.review.lists import Lists, Selection
from grader.review.session import Session

_HERE = Path(__file__).parent
_PAGE = 100  # lines of a list
_MOST_FILES = 30
_MOST_PAIRS_EACH = 8


class Page(NamedTuple):
    members: Sequence[int]
    number: int
    last: int


def _page(members: Sequence[int], number: int) -> Page:
    last = max(math.ceil(len(members) / _PAGE), 1)
    number = min(max(number, 1), last)
    return Page(members[(number - 1) * _PAGE : number * _PAGE], number, last)


def _link(page: str, selection: Selection | None = None, /, **parts: Any) -> str:
    defaults = Selection._field_defaults
    chosen = {
        key: value for key, value in (selection or Selection())._asdict().items() if value != defaults[key]
    }
    return url_for(page, **(chosen | parts))


def _failing_line(mark: Mark, check: str) -> str:
    findings = (finding for one in mark.result.checks if one.id == check for finding in one.findings)
    return next((finding.place.code for finding in findings if finding.place), "")


class Views:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.words = page_words(session.marking.words).preferring(_HERE)
        self._lists = Lists(session, self.words)
        causes = enumerate(self._lists.causes)
        self._shared = [(number, cause) for number, cause in causes if len(cause.students) > 1]
        self._templates = environment(self.words, _HERE / "templates")
        self._templates.globals |= {"link": _link, "names": self._lists.names, "session": session}
        self._templates.globals |= {"adjustment_line": adjustment_line, "Selection": Selection}
        self._templates.globals["failing_line"] = _failing_line
        for name in self._templates.list_templates(["html"]):  # now, so that the first page is quick too
            self._templates.get_template(name)

    def _render(self, template: str, **facts: object) -> bytes:
        items = self._lists.items()
        waiting = sum(bool(item.why) for item in items)
        page = self._templates.get_template(template).render(facts, items=items, waiting=waiting)
        return page.encode(errors="replace")

    def students(self, selection: Selection, page: int) -> bytes:
        members = self._lists.select(selection)
        return self._render(
            "students.html", selection=selection, count=len(members), page=_page(members, page)
        )

    def student(self, index: int, selection: Selection) -> bytes:
        raw, mark = self.session.raw, self.session.marks[index]
        words, files = raw.words_for(mark, self.words), raw.hand_ins[index].readable_files()
        remarks = remarks_on(mark, words)
        shown = [name for name in dict.fromkeys([*mark.result.files, *files]) if name in files]
        first_of_team = self.session.team(index)[0]  # who stands for them all in the comparison
        similar = enumerate(self.session.similar or ())
        pairs = [(number, pair) for number, pair in similar if first_of_team in (pair.first, pair.second)]
        return self._render(
            "review.html",
            index=index,
            selection=selection,
            neighbours=self._lists.neighbours(index, selection),
            mark=mark,
            words=words,
            doubts=list(dict.fromkeys(words.message(reason) for reason in reasons_to_look(mark))),
            is_doubtful=needs_review(mark),
            edits=[edit_line(edit, words) for edit in slips(mark)],
            given=given_marks(mark),
            decisions=mark.adjustments[: len(self.session.entries.get(index, ()))],
            comments=self._lists.comments(),
            causes=[(number, cause) for number, cause in self._shared if index in cause.students],
            pairs=pairs[:_MOST_PAIRS_EACH],
            listings=[listing(name, files[name], remarks) for name in shown[:_MOST_FILES]],
            has_changed=bool(files and mark.result.digest) and digest(dict(files)) != mark.result.digest,
        )

    def overview(self) -> bytes:
        run = self.session.run
        passed_over = [self.words.message(finding) for finding in run.passed_over]
        return self._render(
            "overview.html", summary=statistics(run), causes=self._shared, passed_over=passed_over
        )

    def cause(self, number: int) -> bytes:
        return self._render("cause.html", number=number, cause=self._lists.causes[number])

    def similar(self, page: int) -> bytes:
        pairs = self.session.similar
        return self._render("similar.html", pairs=pairs, page=_page(range(len(pairs or ())), page))

    def pair(self, number: int) -> bytes:
        raw, pair = self.session.raw, (self.session.similar or [])[number]
        if pair.second is None:
            result = raw.marks[pair.first].result
            other = model_files(self.session.marking.grader, result.lab, result.language)
        else:
            other = raw.hand_ins[pair.second].readable_files()
        sides = [
            (pair.first, shared_listings(raw.hand_ins[pair.first].readable_files(), pair.first_passages)),
            (pair.second, shared_listings(other, pair.second_passages)),
        ]
        return self._render("pair.html", number=number, pair=pair, sides=sides)

    def downloads(self) -> list[str]:
        sheet = self.session.marking.sheet
        names = ["sheet", "csv", "html"] if sheet else ["csv", "html"]
        # Only the worksheet tells a team's number from a student's.
        return [*names, "moodle-feedback"] if sheet and sheet.lms == "moodle" else names

    def finish(self, written: tuple[Filled | None, list[str]] | None = None) -> bytes:
        return self._render(
            "finish.html",
            figures=figures(self.session.run),
            sheet=self.session.marking.sheet,
            targets=list(self.session.marking.targets.values()),
            downloads=self.downloads(),
            written=written,
        )

    def error(self, message: str) -> bytes:
        return self._render("error.html", message=message)
