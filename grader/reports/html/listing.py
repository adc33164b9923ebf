"""A hand-in's files, highlighted, with what there is to say about each line."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from grader.api.program import Files
from grader.core.catalogue import Catalogue
from grader.core.model import Mark
from grader.gradebook.tokens import Tokens, is_cut, token_lines
from grader.grading.run import Passage
from grader.reports.causes import edit_line, findings_of, slips
from grader.reports.rows import adjustment_line, one_line

_STYLES = {"directive": "k", "keyword": "k", "comment": "c", "string": "s", "number": "m", "function": "f"}


class Remark(NamedTuple):
    kind: str  # "failing", "note", "slip" or "comment"
    text: str


class CodeLine(NamedTuple):
    number: int
    html: Markup
    style: str
    remarks: list[Remark]


class Listing(NamedTuple):
    name: str
    lines: list[CodeLine]
    is_cut: bool


Remarks = Mapping[tuple[str, int], list[Remark]]  # by file and line


def remarks_on(mark: Mark, words: Catalogue) -> Remarks:
    """`words` are those for this mark. Only the instructor's copy of a mark holds edits."""
    remarks: dict[tuple[str, int], list[Remark]] = defaultdict(list)
    for finding in findings_of(mark):
        if (place := finding.place) and not finding.edit:
            kind = "note" if finding in mark.result.notes else "failing"
            remarks[place.file, place.line].append(Remark(kind, one_line(words.message(finding))))
    for edit in slips(mark):
        remarks[edit.file, edit.place.line].append(Remark("slip", edit_line(edit, words)))
    for change in mark.adjustments:
        if change.place and not change.outdated:  # in other code, it is another line
            text = adjustment_line(change, words, with_place=False)
            remarks[change.place.file, change.place.line].append(Remark("comment", text))
    return {place: list(dict.fromkeys(found)) for place, found in remarks.items()}


def listing(name: str, content: bytes, remarks: Remarks, shared: Collection[int] = ()) -> Listing:
    lines = []
    for number, tokens in enumerate(token_lines(name, content), 1):
        own = remarks.get((name, number), [])
        style = own[0].kind if own else ""
        lines.append(CodeLine(number, _html(tokens), "shared" if number in shared else style, own))
    return Listing(name, lines, is_cut(content))


def shared_listings(files: Files, passages: Iterable[Passage]) -> list[Listing]:
    """The files that hold the passages, with their lines marked."""
    shared: dict[str, set[int]] = defaultdict(set)
    for passage in passages:
        shared[passage.file].update(range(passage.first, passage.last + 1))
    return [listing(name, files[name], {}, lines) for name, lines in shared.items() if name in files]


def _html(tokens: Tokens) -> Markup:
    parts = []
    for role, text in tokens:
        style = text and _STYLES.get(role)
        parts.append(f'<i class="{style}">{escape(text, False)}</i>' if style else escape(text, False))
    return Markup("".join(parts))
