"""Lateness, from the LMS's own stamps and never from the clock."""

import math
from datetime import datetime, timedelta
from decimal import Decimal

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.model import Adjustment, Doubt, Student
from grader.settings.late import Late


def days_late(student: Student, late: Late) -> int | None:
    """Days begun since the due time, or 0 within the grace period; None if that is unknown."""
    overdue = _overdue(student, late)
    if overdue is None:
        return None
    if overdue <= timedelta(minutes=late.grace_minutes):
        return 0
    return math.ceil(overdue / timedelta(days=1))


def _overdue(student: Student, late: Late) -> timedelta | None:
    if student.overdue:
        return timedelta(seconds=student.overdue)
    if not late.due or not student.submitted:
        return None
    sent = datetime.fromisoformat(student.submitted)
    if sent.tzinfo and not late.due.tzinfo:
        raise InputError(
            f"late.due needs a time zone, since {student.path} is stamped {student.submitted}. "
            f"Add your offset from UTC, as in due = {late.due}+08:00."
        )
    # A stamp without a zone is in the LMS's local time, as the due time is.
    overdue = sent.replace(tzinfo=sent.tzinfo or late.due.tzinfo) - late.due
    # A deadline of 23:59 lasts to the end of that minute.
    return overdue - timedelta(seconds=0 if late.due.second else 59)


def with_lateness(student: Student, late: Late) -> Student:
    days = days_late(student, late)
    return student if days is None else replace(student, late=days > 0)


def late_penalty(student: Student, late: Late, maximum: Decimal) -> Adjustment | None:
    """Where the LMS says late but not by how much, it counts as one day."""
    amount = late.cost(days_late(student, late) or 1, maximum)
    return Adjustment("late", amount) if student.late and amount else None


def late_doubts(student: Student, late: Late) -> tuple[Doubt, ...]:
    """For a student who got a late penalty."""
    depends_on_time = late.per_day or late.grace_minutes
    return (Doubt("days-late-unknown"),) if depends_on_time and days_late(student, late) is None else ()
