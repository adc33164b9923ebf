"""A third lab: count the dead ends of a maze."""

from pathlib import Path

from grader import hookimpl
from grader.api.check import Answers
from grader.api.lab import Lab
from grader.api.program import Call
from grader.api.signature import Kind, Parameter, Signature
from grader.api.trial import Attempt, case_of, every_failure, shown
from grader.core.lazy import lazy
from grader.core.model import Finding
from grader.maze.picture import crop


def difference(attempt: Attempt) -> Finding:
    facts = {"given": shown(attempt.value), "expected": attempt.case.key["count"]}
    return Finding("wrong-count", facts, picture=crop(attempt.case.grid))


COUNT = Answers(
    id="count",
    points=10,
    function="count_dead_ends",
    calls=lambda case: [Call("count_dead_ends", (case.grid.rows(),), case)],
    verify=lambda call, value: value == case_of(call).key["count"],
    difference=difference,
    causes={"doors-counted": every_failure(lambda attempt: attempt.value == attempt.case.key["count"] + 2)},
)
LAB = Lab(
    name="dead-ends",
    folder=Path(__file__).parent,
    signatures=[Signature("count_dead_ends", (Parameter("rows", Kind.GRID),), Kind.INTEGER)],
    checks=[COUNT],
    fixed_cases=lazy("dead_ends_lab.cases:fixed_cases"),
    seeded_cases=lazy("dead_ends_lab.cases:seeded_cases"),
)


@hookimpl
def grader_labs() -> list[Lab]:
    return [LAB]
