"""The students in a folder or archive, through its wrappers and sections."""

import re
from collections.abc import Sequence

from grader.core.errors import InputError
from grader.intake import layout
from grader.intake.contents import Reader
from grader.intake.handin import Intake, Unreadable
from grader.intake.layout import Layout
from grader.intake.owners import owner
from grader.intake.plain import has_lms_sign, is_plainly_one, plain_hand_in
from grader.intake.rows import sort_into_rows
from grader.intake.tree import Node, passed_over

_SECTION = re.compile(
    r"(?<![a-z])(section|class|cohort|period|tutorial|submissions|students|hand-?ins|^late$)(?![a-z])|班",
    re.I,
)
_MOST_WRAPPERS = 6
_MOST_DOWNLOADS = 30


def joined(parts: Sequence[Intake]) -> Intake:
    hand_ins = [hand_in for part in parts for hand_in in part.hand_ins]
    return Intake(hand_ins, True, tuple(finding for part in parts for finding in part.passed_over), True)


class Finder:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def class_at(self, node: Node, treat_as: str | None) -> Intake | None:
        """For a path on the command line. None if it is one student's work."""
        if treat_as == Layout.SUBMISSION.value:
            return None
        if treat_as == Layout.CLASS.value:
            return self._class_in(node, Layout.CLASS, 0) or self.as_class(node)
        return self._class_in(node, Layout.UNCLEAR, 0)

    def _class_in(self, node: Node, unclear: Layout, depth: int) -> Intake | None:
        """What could be a class or one student's work is taken as `unclear` says, or refused."""
        nodes, clutter = self._open(node, depth)
        found = self.download(nodes)
        if not found and not is_plainly_one(nodes, self._reader):
            shape = layout.shape(nodes, self._reader)
            shape = unclear if shape is Layout.UNCLEAR else shape
            if shape is Layout.UNCLEAR:
                raise InputError(
                    f"{node.path}: its numbered entries may be several students' work, or one student's "
                    "drafts. Say which, with --treat-as class or --treat-as submission."
                )
            found = (
                self.students(nodes, depth) if shape is Layout.CLASS else self._wrapped(nodes, unclear, depth)
            )
        return found and joined([found, clutter])

    def as_class(self, node: Node, depth: int = 0) -> Intake:
        """For what is known to be a class, though it may hold only one student."""
        nodes, clutter = self._open(node, depth)
        if len(nodes) == 1 and nodes[0].opens and (not owner(nodes[0].stem) or nodes[0].stem == node.stem):
            return joined([self.as_class(nodes[0], depth + 1), clutter])
        return joined([self.download(nodes) or self.students(nodes, depth), clutter])

    def download(self, nodes: Sequence[Node]) -> Intake | None:
        if not any(has_lms_sign(node.name) for node in nodes):
            return None
        from grader.intake import lms

        if not (found := lms.download(nodes, self._reader)):
            return None
        _check_names(nodes)
        hand_ins, rest = found
        return joined([Intake(hand_ins, True), self.students(rest, 0)])

    def students(self, nodes: Sequence[Node], depth: int) -> Intake:
        rows = sort_into_rows(nodes, self._reader)
        _check_names([group[0] for group in rows.groups])
        parts = [Intake([], True, tuple(rows.passed_over))]
        for first, *rest in rows.groups:
            inner = self._section(first, len(rows.groups), depth + 1)
            if inner and (len(inner.hand_ins) > 1 or (inner.hand_ins and _is_only_a_section(first))):
                parts += [inner, _passing_over("passed-no-answer", rest)]
            else:
                parts.append(Intake([plain_hand_in([first, *rest], self._reader)], True))
        return joined(parts)

    def _open(self, node: Node, depth: int) -> tuple[list[Node], Intake]:
        """Its entries, and its clutter. What would not open says so when it is graded."""
        try:
            if node.opens and depth <= _MOST_WRAPPERS:
                listing = self._reader.listing(node)
                return listing.kept, _passing_over("passed-clutter", listing.clutter)
        except Unreadable:
            pass
        return [], Intake([], True)

    def _section(self, node: Node, siblings: int, depth: int) -> Intake | None:
        """An entry of a class may hold many students, as `section A` or a download does."""
        if _is_section(node):
            return self._class_in(node, Layout.CLASS, depth) or self._lone_student(node, depth)
        if not owner(node.stem):
            return self._class_in(node, Layout.SUBMISSION, depth)
        if siblings > _MOST_DOWNLOADS:
            return None
        nodes, _ = self._open(node, depth)
        if found := self.download(nodes):
            return found
        if len(nodes) == 1:
            return self._section(nodes[0], siblings, depth + 1) if owner(nodes[0].stem) else None
        # A section may have any name, such as its tutor's.
        is_crowded = layout.has_many_answers(nodes, self._reader)
        return self._class_in(node, Layout.SUBMISSION, depth) if is_crowded else None

    def _lone_student(self, section: Node, depth: int) -> Intake | None:
        nodes, clutter = self._open(section, depth)
        if len(nodes) == 1 and owner(nodes[0].stem) and _is_only_a_section(section):
            return joined([self.students(nodes, depth), clutter])
        return None

    def _wrapped(self, nodes: Sequence[Node], unclear: Layout, depth: int) -> Intake | None:
        """A class may lie inside wrapping, but a folder of drafts beside the real work is no class."""
        inner = {node: found for node in nodes if (found := self._class_in(node, unclear, depth + 1))}
        if not inner:
            return None
        rest = [node for node in nodes if node not in inner]
        is_sure = any(_is_surely_a_class(node, found) for node, found in inner.items())
        if not is_sure and any(layout.look(node, self._reader).is_answer for node in rest):
            return None
        # A download that lies beside its unpacked self counts once.
        parts, seen = [], set()
        for node, found in inner.items():
            key = (node.stem, *(hand_in.student.name for hand_in in found.hand_ins))
            parts.append(_passing_over("passed-duplicate", [node]) if key in seen else found)
            seen.add(key)
        somebodys = [node for node in rest if owner(node.stem) and _may_be_answer(node, self._reader)]
        others = sorted(set(rest).difference(somebodys), key=lambda node: node.name)
        return joined([*parts, self.students(somebodys, depth), _passing_over("passed-beside-class", others)])


def _is_section(node: Node) -> bool:
    return bool(_SECTION.search(node.name))


def _is_only_a_section(node: Node) -> bool:
    """As `section B` is, and 张三-3班 is not."""
    return _is_section(node) and bool(re.fullmatch(r"[-_ ]*[A-Za-z]?[0-9]{0,3}", _SECTION.sub("", node.stem)))


def _may_be_answer(node: Node, reader: Reader) -> bool:
    entry = layout.look(node, reader)
    return entry.is_answer or entry.has_unread


def _is_surely_a_class(node: Node, found: Intake) -> bool:
    downloaded = sum(bool(hand_in.student.lms) for hand_in in found.hand_ins)
    return downloaded > 1 or len(found.hand_ins) > layout.MOST_DRAFTS or _is_section(node)


def _passing_over(label: str, nodes: Sequence[Node]) -> Intake:
    return Intake([], True, tuple(passed_over(label, node) for node in nodes))


def _check_names(nodes: Sequence[Node]) -> None:
    if doubtful := next((node for node in nodes if node.doubtful), None):
        raise InputError(
            f"{doubtful.path}: the archive does not say how its names are encoded, and this may be wrong. "
            "Name the encoding with --encoding, such as --encoding gbk for a zip from Chinese Windows, "
            "or big5, utf-8, cp437."
        )
