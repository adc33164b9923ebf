"""One student's files, wherever they were found."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from grader.api.program import Files
from grader.core.errors import GraderError
from grader.core.model import Doubt, Finding, Student


class Unreadable(Exception):
    """A hand-in that cannot be opened. It is left ungraded and listed for review."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.label)
        self.finding = finding


class Contents(dict[str, bytes]):
    """A hand-in's files, and what became of the rest of it."""

    unread: tuple[Finding, ...] = ()  # code, or an archive, that was left out
    documents: tuple[Finding, ...] = ()  # files that can be the answer only if no other is
    origins: Mapping[str, Sequence[str]] = {}  # where each line of a notebook's program came from


class HandIn(Struct, frozen=True):
    student: Student
    read: Callable[[], Files]  # late, so that a class is never in memory at once; any thread may call it
    notes: tuple[Finding, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    def readable_files(self) -> Files:
        """For showing and comparing, after grading has told of what cannot be read."""
        with suppress(Unreadable, GraderError, OSError):
            return self.read()
        return {}


class Intake(Struct, frozen=True):
    hand_ins: list[HandIn]
    is_class: bool  # a folder or download of submissions, even of only one
    passed_over: tuple[Finding, ...] = ()  # entries that got no row, each with the param `file`
    whole_class: bool = False  # some path held a class, so that whoever is not here handed in nothing
