"""One case again, called just as it is for marks."""

from collections.abc import Sequence

from grader.api.check import further_cases, is_plain
from grader.api.lab import Lab
from grader.api.program import Case, Program
from grader.api.trial import Trial
from grader.core.model import CheckResult
from grader.engine.examiner import StandIns
from grader.engine.marking import checks_of
from grader.engine.standing import forms_as_causes


def replay(
    lab: Lab, language: str, program: Program, case: Case, cases: Sequence[Case]
) -> list[tuple[CheckResult, Trial]]:
    """For each function that the case is meant for."""
    functions = checks_of(lab, language, program, cases, StandIns(program)).functions
    replayed = []
    for name, check in functions.checks.items():
        further = further_cases(lab.checks, name)
        is_meant = any(wanted(case) for wanted in (check.covers, *further))
        if is_meant or (check.in_table and not is_plain(case)):
            caller = functions.standing(name).caller
            program.restart()
            trial = caller.trial(caller.calls((case,)))
            # One maze is too little to tell any cause by but another form of the right answer.
            causes = forms_as_causes(check.other_forms).items()
            findings = program.respelled(trial.findings(check.difference, causes))
            replayed.append((CheckResult.of(name, *findings), trial))
    return replayed
