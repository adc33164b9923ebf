"""Gives hand-ins to the people of a roster: a repository to its owner, and a group's work to each member."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.core.model import Doubt, Finding, Student
from grader.core.text import clean
from grader.gradebook.roster import Member, read_roster
from grader.intake.handin import HandIn, Intake
from grader.intake.names import could_be_one, id_key, name_key, name_keys
from grader.intake.owners import owner

T = TypeVar("T")

_OWN_NUMBERS = ("canvas", "moodle", "brightspace")  # their ids may equal somebody's student number by chance
_GROUP_WORDS = re.compile(r"^(?:group|team|第|小组|组)?0*([0-9]+)(?:小?组)?$")


class _Claim(Struct, frozen=True):
    """Whose a hand-in is. Canvas's file of a group names the group, and has one member's id."""

    member: Member | None = None
    group: str = ""  # its key


def with_roster(intake: Intake, path: Path) -> Intake:
    members, hand_ins = read_roster(path), intake.hand_ins
    directory = _Directory(members, [hand_in.student for hand_in in hand_ins])
    claims = [directory.claim(hand_in.student) for hand_in in hand_ins]
    counts = Counter(claim.member for claim in claims if claim.member)
    partners = _partners(members, hand_ins, claims) if intake.is_class else {}
    rows = []
    for index, (hand_in, claim) in enumerate(zip(hand_ins, claims, strict=True)):
        if claim.member:
            rows.append(_own(hand_in, claim.member, counts[claim.member]))
        elif index not in partners:
            rows.append(_unclaimed(hand_in, claim, path) if intake.is_class else hand_in)
        rows += [_shared(hand_in, member) for member in partners.get(index, ())]
    served = {*counts, *(member for own in partners.values() for member in own)}
    absent = [
        Finding("passed-absent", {"name": member.name, "file": clean(str(path))})
        for member in members
        if intake.whole_class and member not in served
    ]
    return replace(intake, hand_ins=rows, passed_over=(*intake.passed_over, *absent))


def _partners(
    members: Sequence[Member], hand_ins: Sequence[HandIn], claims: Sequence[_Claim]
) -> dict[int, list[Member]]:
    """By index of hand-in, who else gets it: the members without their own, if their group has just one."""
    in_its_name: dict[str, dict[str, int]] = defaultdict(dict)
    from_members: dict[str, dict[str, int]] = defaultdict(dict)
    for index, (hand_in, claim) in enumerate(zip(hand_ins, claims, strict=True)):
        if claim.group:
            in_its_name[claim.group].setdefault(hand_in.student.path, index)
        elif claim.member and claim.member.group:
            from_members[_group_key(claim.member.group)].setdefault(hand_in.student.path, index)
    handed_in = {claim.member for claim in claims}
    partners = defaultdict(list)
    for member in members:
        key = _group_key(member.group)
        indexes = list((in_its_name[key] or from_members[key]).values())
        if member not in handed_in and len(indexes) == 1:
            partners[indexes[0]].append(member)
    return partners


def _own(hand_in: HandIn, member: Member, count: int) -> HandIn:
    student = hand_in.student
    number = student.id if student.lms else member.id or student.id
    student = replace(student, name=member.name, id=number, aliases=_aliases(student, member, student.id))
    doubts = (Doubt("two-hand-ins", {"name": member.name, "count": count}),) if count > 1 else ()
    return replace(hand_in, student=student, doubts=(*hand_in.doubts, *doubts))


def _shared(hand_in: HandIn, member: Member) -> HandIn:
    """The LMS's id was somebody else's, so a partner is known by the roster alone."""
    aliases = tuple(dict.fromkeys((*member.handles, member.group)))
    if not hand_in.student.id and not hand_in.student.aliases:
        aliases = _aliases(hand_in.student, member, member.group)
    student = replace(hand_in.student, name=member.name, id=member.id, lms="", aliases=aliases)
    note = Finding("group-hand-in", {"group": clean(member.group, 80)})
    return replace(hand_in, student=student, notes=(*hand_in.notes, note))


def _aliases(student: Student, member: Member, other: str) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys((student.name, other, *student.aliases, *member.handles))))


def _unclaimed(hand_in: HandIn, claim: _Claim, path: Path) -> HandIn:
    """An LMS has named its own students, and the roster may list only the groups."""
    if hand_in.student.lms and not claim.group:
        return hand_in
    doubt = Doubt("not-in-roster", {"name": clean(hand_in.student.name), "file": clean(path.name)})
    return replace(hand_in, doubts=(*hand_in.doubts, doubt))


def _group_key(name: str) -> str:
    """Equal for Team 3, group-03, 第3组 and 3."""
    return _GROUP_WORDS.sub(r"\1", name_key(name))


class _Directory:
    def __init__(self, members: Sequence[Member], students: Sequence[Student]) -> None:
        self._by_handle: dict[str, set[Member]] = defaultdict(set)
        self._by_name: dict[str, set[Member]] = defaultdict(set)
        self._groups = {_group_key(member.group) for member in members if member.group}
        for member in members:
            for handle in member.handles:
                for key in (handle, handle.partition("@")[0]):
                    self._by_handle[id_key(key)].add(member)
            for key in name_keys(member.name):
                self._by_name[key].add(member)
        self._prefix = self._usual_prefix([student.name for student in students if not student.lms])

    def claim(self, student: Student) -> _Claim:
        names = list(self._spellings(student))
        member = self._by_id(student) or _first(self._called(name, student) for name in names)
        if member and not student.lms:
            return _Claim(member)
        # The aliases of a student who was named by a grade sheet include numbers, which are no groups.
        group_names = [*names, *(alias for alias in student.aliases if not alias.isdigit())]
        group = _first(key for key in map(_group_key, group_names) if key in self._groups)
        return _Claim(member, group or "")

    def _by_id(self, student: Student) -> Member | None:
        for number in (student.id, *student.aliases):
            member = _only(self._by_handle.get(id_key(number)))
            if member and (student.lms not in _OWN_NUMBERS or self._agrees(student, member)):
                return member
        return None

    def _agrees(self, student: Student, member: Member) -> bool:
        in_its_group = bool(member.group) and _group_key(student.name) == _group_key(member.group)
        return could_be_one(student.name, member.name) or (student.lms == "canvas" and in_its_group)

    def _called(self, name: str, student: Student) -> Member | None:
        if not student.lms and (member := _only(self._by_handle.get(id_key(name)))):
            return member
        member = _only(self._by_name.get(name_key(name)))
        # The same name under another student number may be another person.
        has_number = student.lms not in _OWN_NUMBERS and student.id.isdigit()
        return None if member and has_number and member.id.isdigit() else member

    def _spellings(self, student: Student) -> Iterator[str]:
        """A repository is called ASSIGNMENT-USERNAME, and a file perhaps USERNAME_maze."""
        yield student.name
        if student.lms:
            return
        cuts = _cuts(student.name)
        if after_prefix := [after for before, after in cuts if before and before == self._prefix]:
            yield from after_prefix
            return
        yield from (after for before, after in cuts if not owner(before))
        yield from (before for before, after in reversed(cuts) if not owner(after))
        yield owner(student.name)

    def _usual_prefix(self, names: Sequence[str]) -> str:
        """What most names have before a username or group. Without it, jim-bo's work would pass for bo's."""
        prefixes: Counter[str] = Counter()
        for name in names:
            known = (before for before, after in _cuts(name) if self._is_known(after))
            if not self._is_known(name) and (prefix := _first(known)):
                prefixes[prefix] += 1
        prefix, count = next(iter(prefixes.most_common(1)), ("", 0))
        return prefix if count > 1 or len(names) == 1 else ""

    def _is_known(self, name: str) -> bool:
        is_person = id_key(name) in self._by_handle or name_key(name) in self._by_name
        return is_person or _group_key(name) in self._groups


def _cuts(name: str) -> list[tuple[str, str]]:
    return [(name[: gap.start()], name[gap.end() :]) for gap in re.finditer(r"[-_ .]+", name[:200])]


def _only(members: set[Member] | None) -> Member | None:
    return next(iter(members)) if members and len(members) == 1 else None


def _first(candidates: Iterable[T | None]) -> T | None:
    return next(filter(None, candidates), None)
