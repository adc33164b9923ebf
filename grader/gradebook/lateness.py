"""Lateness, from the download's own stamps and never from the clock."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.model import Adjustment, Student
from grader.settings.late import Late


def days_late(student: Student, late: Late) -> int | None:
    """Days begun since the due time; None if either time is unknown."""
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
    overdue -= timedelta(seconds=0 if late.due.second else 59)
    return max(0, -(-overdue // timedelta(days=1)))


def with_lateness(student: Student, late: Late) -> Student:
    return replace(student, late=True) if days_late(student, late) else student


def late_penalty(student: Student, late: Late) -> Adjustment | None:
    """Where the download says late but not by how much, it counts as one day."""
    amount = late.penalty + late.per_day * (days_late(student, late) or 1)
    return Adjustment("late", amount) if student.late and amount else None
