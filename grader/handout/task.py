"""TASK.md: the lab's own sheet, or one made from its signatures and checks. Either follows the settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from pathlib import Path

from grader.api.check import Answers, Check, Rule
from grader.api.lab import Lab
from grader.api.program import Case
from grader.api.signature import Kind
from grader.api.trial import case_of
from grader.core.catalogue import Catalogue
from grader.grading.run import number
from grader.grading.starters import template_facts
from grader.grading.stubs import declarations
from grader.grading.templates import render
from grader.settings.assignment import Assignment

SAMPLE_CELLS = {"maze1": 25, "maze2": 64, "maze3": 150}  # the files in a kit's mazes/
_EXAMPLE_CELLS = 20


@dataclass(frozen=True)
class Example:
    """One call, as a task sheet shows it."""

    arguments: list[str]
    files: dict[str, str]
    keys: str
    case: Case = field(compare=False)


def task_sheet(
    lab: Lab, assignment: Assignment, language: str, words: Catalogue, cases: Sequence[Case]
) -> bytes:
    points = assignment.points(lab)
    own = lab.folder / "task"
    sheet = next((name for name in (f"{words.lang}.md", "en.md") if (own / name).exists()), "generated.md")
    facts = template_facts(lab, language) | {
        "points": {check: number(each) for check, each in points.items()},
        "total": number(sum([*points.values(), *assignment.manual.values()], Decimal(0))),
        "manual": {check: number(each) for check, each in assignment.manual.items()},
        "near_miss": number(assignment.near_miss * 100),
        "rules": [check for check in lab.checks if isinstance(check, Rule)],
        "samples": [] if assignment.public_mazes else [case for case in cases if case.id in SAMPLE_CELLS],
        "example": lambda check: _example(check, lab, cases),
        "support": list(assignment.support),
        "declarations": declarations(lab, language, assignment.support),
        "asks": lambda check: _asks(check, lab, language, words.preferring(lab.folder)),
    }
    return render([own, Path(__file__).with_name("task") / words.lang], sheet, facts)


def _example(name: str, lab: Lab, cases: Sequence[Case]) -> Example:
    check = next(check for check in lab.checks if isinstance(check, Answers) and check.id == name)
    calls = (call for case in filter(check.covers, cases) for call in check.calls(case))
    # One with an answer, since the smallest mazes are often dead.
    call = min(calls, key=lambda each: (check.verify(each, None), _dullness(case_of(each))))
    signature = next(each for each in lab.signatures if each.role == check.function)
    if signature.dialogue:
        return Example([" ".join(call.args)] if call.args else [], call.files, call.keys, case_of(call))
    arguments = []
    for parameter, value in zip(signature.inputs, call.args, strict=True):
        shown = repr(tuple(value) if parameter.kind is Kind.CELL else value)
        if parameter.kind is Kind.GRID:
            shown = "[\n" + "".join(f"    {row!r},\n" for row in value) + "]"
        arguments.append(f"{parameter.name} = {shown}")
    return Example(arguments, call.files, call.keys, case_of(call))


def _dullness(case: Case) -> tuple[int, int]:
    """The best example is small, and of those the one in which walls and open cells alternate most."""
    cells = case.grid.cells
    return abs(len(cells) - _EXAMPLE_CELLS), -len(list(groupby(cells)))


def _asks(check: Check, lab: Lab, language: str, words: Catalogue) -> str:
    """In the lab's own words if it has them, and else by the kind of check."""
    label = f"task-{check.id}"
    if (own := words.say(label)) != label:
        return own
    if isinstance(check, Answers):
        spellings = {each.role: each.spelling for each in lab.signatures_for(language)}
        return words.say("asks-Answers", function=spellings[check.function])
    checks = ", ".join(f"`{name}`" for name in getattr(check, "of", ()))
    return words.say(f"asks-{type(check).__name__}", checks=checks)
