"""The kinds of check. Each is data; grader.engine decides what it earns."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from grader.api.program import Call, Case, Read, StandIn, Verify
from grader.api.trial import Attempt, Diagnosis, Trial
from grader.core.model import Finding

Selection = Callable[[Case], bool]
# Groups of cases that the engine runs by itself.
LADDER_GROUPS, MEMORY_GROUP = ("ladder", "reserve"), "memory"


def is_plain(case: Case) -> bool:
    return case.group not in LADDER_GROUPS and case.group != MEMORY_GROUP


@dataclass(frozen=True, eq=False)
class CallForm:
    """Another way to make a call, which costs nothing. It is tried after a failed trial that suits it."""

    apply: Callable[[Call], Call]
    suits: Callable[[Trial], bool] = lambda trial: not trial.cut_short


@dataclass(frozen=True, eq=False)
class Check:
    id: str
    points: int | Decimal


@dataclass(frozen=True, eq=False)
class Answers(Check):
    """One function gives right answers."""

    function: str
    calls: Callable[[Case], Iterable[Call]]
    verify: Verify
    difference: Callable[[Attempt], Finding]  # how one answer is wrong
    covers: Selection = is_plain
    # By label: the first that explains every failure leads the report.
    causes: Mapping[str, Diagnosis] = field(default_factory=dict)
    # By label: answers that are right but for one consistent difference, which is a near miss.
    other_forms: Mapping[str, Verify] = field(default_factory=dict)
    call_forms: Sequence[CallForm] = ()
    # A form that fills the student's globals. The first call has it, so that no hang is waited for twice.
    primer: CallForm | None = None
    idle: Sequence[Callable[[Call], Any]] = (lambda call: None,)  # what each way of doing nothing gives
    read: Read | None = None
    stand_in: Callable[[Sequence[Case]], StandIn] | None = None  # takes its place in others, if it is faulty
    together: Callable[[Trial], Finding | None] | None = None  # a fault in answers that are each right
    may_be_slow: Selection = lambda case: False  # running out of time on these costs only RunTime
    # What two wrong answers share if one mistake causes both; None if that cannot be told.
    symptom: Callable[[Attempt], Hashable] = lambda attempt: "wrong"
    in_table: bool = False  # it has a column in the report's table of mazes
    # For a program that prints this answer: the fields that differ.
    when_printed: Mapping[str, Any] = field(default_factory=dict)
    reread: Callable[[Attempt], Attempt | None] | None = None  # judges an attempt anew, or drops it


@dataclass(frozen=True, eq=False)
class MoreCases(Check):
    """The functions of other checks are right on further cases too."""

    of: Mapping[str, Selection]  # the cases, by check
    # The check that must be right or a near miss. Without one, any function that solves some mazes will do.
    needs: str = ""
    causes: Mapping[str, Diagnosis] = field(default_factory=dict)
    other_forms: Mapping[str, Verify] = field(default_factory=dict)
    storage_follows_size: bool = False  # fixed arrays earn nothing, however large


@dataclass(frozen=True, eq=False)
class Memory(Check):
    """The functions of other checks, called in this order, keep and misuse no memory."""

    of: Sequence[str]
    needs: str
    storage_follows_size: bool = False


@dataclass(frozen=True, eq=False)
class RunTime(Check):
    """The cost of other checks' functions grows in proportion to the size of the ladder's cases."""

    of: Sequence[str]
    needs: str
    causes: Mapping[str, Diagnosis] = field(default_factory=dict)  # of running out of time


@dataclass(frozen=True, eq=False)
class Rule(Check):
    """What another check's function, with all that it calls, must use and must avoid."""

    needs: str
    uses: Sequence[str] = ()  # "recursion", or a name, module or header
    avoids: Sequence[str] = ()


def further_cases(checks: Iterable[Check], name: str) -> list[Selection]:
    """Those on which other checks try the function of the check `name`."""
    return [more.of[name] for more in checks if isinstance(more, MoreCases) and name in more.of]
