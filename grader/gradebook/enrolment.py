"""What a grade sheet knows that its LMS's download does not: real names, teams' members, and lateness."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from msgspec.structs import replace

from grader.core.model import Doubt, Student
from grader.core.text import clean
from grader.gradebook.matching import Person
from grader.gradebook.worksheets import Sheet
from grader.intake.handin import HandIn, Intake
from grader.settings.late import Late

_ON_TIME = -1
_LATE = re.compile(r"[-–—] ((?:\d{1,4} [a-z]{1,7} ){1,2})late\b")
_SPAN = re.compile(r"(\d+) (year|day|hour|min|sec)")
_UNITS = {
    "year": timedelta(days=365),
    "day": timedelta(days=1),
    "hour": timedelta(hours=1),
    "min": timedelta(minutes=1),
    "sec": timedelta(seconds=1),
}
_ENGLISH_STATUS = ("Submitted for grading", "No submission", "Draft", "Reopened")
# In any language: a status, and after a dash some days or hours. A date is an extension's.
_MAYBE_LATE = re.compile(r"[^\d]{2,80} [-–—] (?!.*\d{4})\D{0,40}\d{1,3} ?[^\W\d]")
_TEAM_NAME = re.compile(
    r"\d|team|group|grupp|groep|grup[oa]|équipe|equip[oe]|pair|组|組|队|隊|班|групп|команд|グループ|チーム|그룹|팀",
    re.I,
)


def with_sheet(intake: Intake, sheet: Sheet, late: Late) -> Intake:
    return replace(intake, hand_ins=[one for each in intake.hand_ins for one in _enrolled(each, sheet, late)])


def _enrolled(hand_in: HandIn, sheet: Sheet, late: Late) -> Iterator[HandIn]:
    student = hand_in.student
    match = sheet.index.match(student)
    if student.lms == sheet.lms == "moodle" and not match.is_sure and sheet.index.has_id(student.id):
        # Under this number, Moodle would give the student's feedback to somebody else.
        yield replace(hand_in, student=replace(student, id="", aliases=(*student.aliases, student.id)))
    elif student.lms != sheet.lms or not match.is_sure:
        yield hand_in
    elif sheet.lms == "canvas":
        yield replace(hand_in, student=_named(student, match.people[0]))
    else:
        for person in match.people:
            member = replace(hand_in, student=_named(student, person)) if match.is_team else hand_in
            yield _with_status(member, person.labels, late)


def _named(student: Student, person: Person) -> Student:
    aliases = {student.name, student.id, *student.aliases, *person.other_ids} - {"", person.id, person.name}
    return replace(student, name=person.name or student.name, id=person.id, aliases=tuple(sorted(aliases)))


def _with_status(hand_in: HandIn, cells: Sequence[str], late: Late) -> HandIn:
    """Moodle's status reads "Submitted for grading - 2 days 3 hours late", and allows for extensions."""
    if status := next((cell for cell in cells if cell.startswith(_ENGLISH_STATUS)), None):
        overdue = _seconds(found[1]) if (found := _LATE.search(status)) else _ON_TIME
        return replace(hand_in, student=replace(hand_in.student, late=overdue > 0, overdue=overdue))
    status = next(filter(_MAYBE_LATE.match, cells), None)
    if status and (late.penalty or late.per_day):
        return replace(hand_in, doubts=(*hand_in.doubts, Doubt("maybe-late", {"status": clean(status, 120)})))
    return hand_in


def _seconds(span: str) -> int:
    parts = _SPAN.findall(span)
    overdue = sum((int(count) * _UNITS[unit] for count, unit in parts), timedelta())
    # Moodle gives two units and drops the rest, so after "2 days" the third has begun.
    is_exact = bool(parts) and parts[0][1] in ("min", "sec")
    return int(overdue.total_seconds()) + (0 if is_exact else 1)


def possible_team(intake: Intake) -> Student | None:
    """A Moodle hand-in whose number may be a group's. Only the worksheet can tell for sure."""
    students = (hand_in.student for hand_in in intake.hand_ins if hand_in.student.lms == "moodle")
    return next((one for one in students if not one.id or _TEAM_NAME.search(one.name)), None)
