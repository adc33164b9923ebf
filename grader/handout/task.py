"""TASK.md: the lab's own sheet, or one made from its signatures and checks. Either follows the settings."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from grader.api.check import Answers, Check, Rule
from grader.api.lab import Lab
from grader.api.program import Case
from grader.core.catalogue import Catalogue
from grader.grading.run import number
from grader.grading.starters import template_facts
from grader.grading.stubs import declarations
from grader.grading.templates import render
from grader.settings.assignment import Assignment


def task_sheet(
    lab: Lab, assignment: Assignment, language: str, words: Catalogue, samples: Sequence[Case]
) -> bytes:
    """`samples` are the cases that the kit has as files of the same name."""
    points = assignment.points(lab)
    own = lab.folder / "task"
    sheet = next((name for name in (f"{words.lang}.md", "en.md") if (own / name).exists()), "generated.md")
    facts = template_facts(lab, language) | {
        "points": {check: number(each) for check, each in points.items()},
        "total": number(sum([*points.values(), *assignment.manual.values()], Decimal(0))),
        "manual": {check: number(each) for check, each in assignment.manual.items()},
        "near_miss": number(assignment.near_miss * 100),
        "rules": [check for check in lab.checks if isinstance(check, Rule)],
        "samples": samples,
        "support": list(assignment.support),
        "declarations": declarations(lab, language, assignment.support),
        "asks": lambda check: _asks(check, lab, language, words.preferring(lab.folder)),
    }
    return render([own, Path(__file__).with_name("task") / words.lang], sheet, facts)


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
