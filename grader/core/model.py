"""The immutable records that grading produces and every report reads."""

from decimal import Decimal
from enum import StrEnum
from typing import Literal

from msgspec import Struct

Cell = tuple[int, int]


class Verdict(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    CRASHED = "crashed"
    OUT_OF_TIME = "out-of-time"
    OUT_OF_MEMORY = "out-of-memory"
    MISSING = "missing"
    NOT_CHECKED = "not-checked-here"
    GRADER_ERROR = "grader-error"

    @property
    def graded(self) -> bool:
        """False where nothing is known against the student, so that the score is null."""
        return self not in (Verdict.NOT_CHECKED, Verdict.GRADER_ERROR)


class Place(Struct, frozen=True):
    """A line of the student's own code."""

    file: str
    line: int
    code: str = ""


class Picture(Struct, frozen=True, omit_defaults=True):
    """A window on a maze. Cells are (row, column) in the whole maze, and may lie outside the window."""

    rows: tuple[str, ...]  # '#' is a wall, '.' is open
    origin: Cell  # the window's top-left cell
    size: Cell  # rows and columns of the whole maze
    given: tuple[Cell, ...] = ()  # the student's path, or its part around the first wrong step
    expected: tuple[Cell, ...] = ()
    first_step: int = 0  # how many steps of both paths were left out before these
    wrong_step: int | None = None  # index into `given`; its length if the path stops too soon
    base: int = 0  # what the task calls the first row and column; the cells here are always from 0


class Edit(Struct, frozen=True, omit_defaults=True):
    """One small change to a student's source: lines `first` to `last` give way to `text`."""

    file: str
    first: int
    last: int  # one less than `first` where lines are only added
    text: str  # whole lines, each with its line end
    label: str  # the kind of thing to look at, which is all that the student is told
    place: Place  # the line to look at
    function: str = ""  # the one that it lies in, as the student spells it; empty outside every function


class Finding(Struct, frozen=True, omit_defaults=True):
    """One thing to tell the student: a label, whose wording the catalogues hold, and its facts."""

    label: str
    params: dict[str, str | int] = {}
    verdict: Verdict = Verdict.WRONG
    case: str = ""  # the id that `grade replay` takes
    private: bool = False  # the case is the instructor's secret
    place: Place | None = None
    picture: Picture | None = None
    output: str = ""  # the start of what the student's code printed
    edit: Edit | None = None  # what mends a slip; only the instructor may see it


class Doubt(Finding, frozen=True):
    """A reason for the instructor to look at a result."""

    @classmethod
    def of(cls, finding: Finding) -> "Doubt":
        """For what leaves work without a mark."""
        return cls(
            finding.label, finding.params, finding.verdict, private=finding.private, place=finding.place
        )


class CheckResult(Struct, frozen=True, omit_defaults=True):
    id: str
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    near_miss: bool = False  # it failed, but earns a share of its points
    needs: str = ""  # it was not reached, because that check failed

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PASSED

    @property
    def is_credited(self) -> bool:
        """It earns all of its points, or a share."""
        return self.passed or self.near_miss

    @property
    def status(self) -> str:
        """The verdict as people are told it."""
        if self.near_miss:
            return "near-miss"
        return "not-reached" if self.needs and self.verdict.graded else self.verdict

    @classmethod
    def of(cls, check: str, *findings: Finding | None) -> "CheckResult":
        """Passed if there are no findings; otherwise the first one gives the verdict."""
        found = tuple(finding for finding in findings if finding)
        return cls(check, found[0].verdict if found else Verdict.PASSED, found)


class Tally(Struct, frozen=True):
    """How one check went on one group of cases. Cases after a fatal one are not run."""

    group: str
    check: str
    passed: int
    run: int
    total: int
    seconds: float = 0


class Timing(Struct, frozen=True):
    function: str
    size: int  # what cost should be in proportion to
    seconds: float


class Result(Struct, frozen=True, omit_defaults=True):
    """The raw facts about one submission, before weights and adjustments."""

    lab: str
    language: str
    checks: tuple[CheckResult, ...]
    files: tuple[str, ...] = ()  # those that were graded
    notes: tuple[Finding, ...] = ()  # worth saying, but cost nothing
    tallies: tuple[Tally, ...] = ()
    timings: tuple[Timing, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    depends_on_weights: bool = False  # they decided which check pays for a mistake that several share
    digest: str = ""  # of the hand-in, so that a decision can remember the code that it judged

    @property
    def review(self) -> bool:
        return bool(self.doubts)

    @property
    def all_passed(self) -> bool:
        return all(check.passed for check in self.checks)


class Student(Struct, frozen=True, omit_defaults=True):
    name: str
    id: str = ""  # as the LMS knows the student
    path: str = ""  # where the hand-in was found, as the user would type it
    lms: str = ""  # which LMS's download it came in
    late: bool = False
    submitted: str = ""  # ISO 8601
    overdue: int = 0  # seconds, where the LMS tells how late the work was
    aliases: tuple[str, ...] = ()  # what else the student is called: a username, a group, a file's spelling


class Adjustment(Struct, frozen=True):
    """A mark replaces a score; a penalty, lateness or a bonus moves it; the other kinds leave it alone."""

    kind: Literal["mark", "penalty", "bonus", "late", "comment", "reviewed"]
    points: Decimal
    check: str = ""  # empty for the total
    reason: str = ""
    place: Place | None = None  # the line that it is about
    outdated: bool = False  # it judged other code than this hand-in


class Mark(Struct, frozen=True):
    """A student's result with the assignment's weights applied. A score of None is not a zero."""

    student: Student
    result: Result
    weights: dict[str, Decimal]  # by check, in the lab's order
    scores: dict[str, Decimal | None]
    score: Decimal | None
    adjustments: tuple[Adjustment, ...] = ()  # already counted in the scores
    unadjusted: Decimal | None = None  # the score before them, if there are any

    @property
    def raw_score(self) -> Decimal | None:
        return self.unadjusted if self.adjustments else self.score

    @property
    def max_score(self) -> Decimal:
        return sum(self.weights.values(), Decimal(0))
