"""Judges a program against a lab: mends its slips, runs every check, and charges each mistake once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from grader.api.check import MoreCases
from grader.api.lab import Given, Lab
from grader.api.program import Case, Program
from grader.core.model import CheckResult, Doubt, Finding, Result, Verdict
from grader.engine.charges import UNREADABLE, Charge, Weights, cannot_run, settle
from grader.engine.checks import Checks
from grader.engine.examiner import StandIns
from grader.engine.functions import Functions
from grader.engine.slips import Mender
from grader.engine.standing import Level


def judge(
    lab: Lab, language: str, program: Program, cases: Sequence[Case], weights: Weights, seeks_slips: bool
) -> Result:
    switch = StandIns(program)
    mender = Mender(program, lambda: checks_of(lab, language, program, cases, switch))
    answers = list(mender.checks.functions.checks)
    for name in answers:
        mender.checks.result(name)
    if seeks_slips:
        further = [check.id for check in lab.checks if isinstance(check, MoreCases)]
        for name in answers:
            mender.mend(name, compared=answers)
        for name in further:
            mender.mend(name, compared=answers + further)

    checks = mender.checks
    results = {name: checks.result(name) for name in lab.weights}
    tallies = [mender.tallies_as_written.get(name) or checks.tallies(name) for name in checks.in_table()]
    shared = list(_shared_mistakes(checks, program)) if seeks_slips else []  # else it is all or nothing
    results |= {name: CheckResult.of(name) for charge in shared for name in charge.findings}
    charges = [*mender.charges, *shared, *_uncharged_error(program, list(results.values()))]
    settled = settle(results.values(), charges, weights)
    return Result(
        lab.name,
        language,
        tuple(replace(result, findings=program.respelled(result.findings)) for result in settled),
        program.files,
        program.respelled((*program.notes, *_stand_in_notes(checks, program), *checks.notes)),
        tuple(tally for each in tallies for tally in each),
        tuple(checks.timings()),
        (*program.doubts, *_unseen_work(checks)),
        depends_on_weights=any(charge.depends_on_weights for charge in charges),
    )


def checks_of(lab: Lab, language: str, program: Program, cases: Sequence[Case], switch: StandIns) -> Checks:
    functions = Functions(lab, lab.given.get(language, Given()), program, switch, tuple(cases))
    return Checks(lab, language, program, functions, tuple(cases))


def _shared_mistakes(checks: Checks, program: Program) -> Iterator[Charge]:
    """Near misses that have one cause, in one function: it answers for them all, or the others call it."""
    functions = checks.functions
    near_misses = [name for name in functions.checks if checks.result(name).near_miss]
    causes = {name: cause for name in near_misses if (cause := _cause(checks, name))}

    def takes_answer(name: str, other: str) -> bool:
        caller, callee = functions.standing(name).caller, functions.checks[other].function
        return callee not in caller.stand_ins and program.calls_on(caller.check.function, callee)

    sharers: dict[Hashable, dict[str, Sequence[Finding]]] = defaultdict(dict)
    for name, cause in causes.items():
        alike = (other for other in causes if other != name and causes[other] == cause)
        source = next((other for other in alike if takes_answer(name, other)), name)
        sharers[functions.spelling(source), cause][name] = checks.result(name).findings
    return (Charge(findings) for findings in sharers.values() if len(findings) > 1)


def _cause(checks: Checks, name: str) -> Hashable:
    """The one fault or named cause that is all that is wrong in a check, or None."""
    standing = checks.functions.standing(name)
    faults = (attempt.outcome.fault for attempt in standing.trial.failed)
    kinds = {fault and (fault.label, fault.place) for fault in faults}
    if len(kinds) != 1:
        return None
    check, label = standing.caller.check, standing.findings[0].label
    return kinds.pop() or (label if label in check.causes or label in check.other_forms else None)


def _uncharged_error(program: Program, results: Sequence[CheckResult]) -> list[Charge]:
    """A file that cannot run never has full marks, even if no check runs into its error."""
    told = {finding.place for result in results for finding in result.findings}
    errors = [note for note in program.notes if note.label in UNREADABLE and note.place not in told]
    return [cannot_run(error) for error in errors[:1]]


def _unseen_work(checks: Checks) -> Iterator[Doubt]:
    """A function that two checks share may be right for one, though it is stopped before it answers."""
    functions = checks.functions
    for name in functions.given.with_stand_ins:
        sharers = [
            other for other in functions.checks if functions.spelling(other) == functions.spelling(name)
        ]
        rest_is_right = all(checks.result(other).passed for other in functions.checks if other not in sharers)
        result = checks.result(name)
        is_stopped = result.verdict in (Verdict.CRASHED, Verdict.OUT_OF_TIME) and not result.near_miss
        if len(sharers) > 1 and rest_is_right and is_stopped:
            yield Doubt("stopped-before-answering", {"function": functions.spelling(name), "check": name})


def _stand_in_notes(checks: Checks, program: Program) -> Iterator[Finding]:
    """Only of stand-ins that earned the student something."""
    functions, correct = checks.functions, []
    for name, check in functions.checks.items():
        if not checks.result(name).verdict.graded or functions.earned(name).level is Level.NOTHING:
            continue
        for other, stand_in in functions.standing(name).caller.stand_ins.items():
            if not stand_in.rows:
                yield Finding("judged-apart", {"function": check.function, "functions": other})
            elif other not in correct and program.calls_on(check.function, other):
                correct.append(other)
    if correct:
        yield Finding("stand-in-used", {"functions": ", ".join(correct)})
