"""Judges a program against a lab: mends its slips, runs every check, and says what calls for review."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from grader.api.check import MoreCases
from grader.api.lab import Given, Lab
from grader.api.program import Call, Case, Program, Verify
from grader.api.trial import Trial
from grader.core.model import CheckResult, Doubt, Edit, Finding, Result, Tally, Verdict
from grader.core.text import squash
from grader.engine.calling import Caller
from grader.engine.charges import Charge, Weights, settle
from grader.engine.checks import Checks
from grader.engine.examiner import StandIns
from grader.engine.functions import Functions
from grader.engine.standing import MOSTLY_RIGHT, Level

_MOST_EDITS_VERIFIED = 3  # for one check; the language has already tried each on some cases
_UNREADABLE = ("syntax-error", "compile-error")
_UNWRITTEN = "not-written"


def judge(
    lab: Lab, language: str, program: Program, cases: Sequence[Case], weights: Weights, seeks_slips: bool
) -> Result:
    marking = Marking(lab, language, program, cases)
    if seeks_slips:
        marking.mend_slips()
    return marking.result(weights)


class Marking:
    def __init__(self, lab: Lab, language: str, program: Program, cases: Sequence[Case]) -> None:
        self._lab, self._language, self._program, self._cases = lab, language, program, tuple(cases)
        self._switch = StandIns(program)
        self._edits: list[Edit] = []
        self._charges: list[Charge] = []
        self._tallies_as_written: dict[str, list[Tally]] = {}
        self.checks = self._afresh()

    def _afresh(self) -> Checks:
        given = self._lab.given.get(self._language, Given())
        functions = Functions(self._lab, given, self._program, self._switch, self._cases)
        return Checks(self._lab, self._language, self._program, functions, self._cases)

    def mend_slips(self) -> None:
        """Where one small edit makes a check pass, the rest is graded as if it were made."""
        answers = list(self.checks.functions.checks)
        further = [check.id for check in self._lab.checks if isinstance(check, MoreCases)]
        for name in answers:
            self.checks.result(name)
        for name in answers:
            self._mend(name, compared=answers)
        for name in further:
            self._mend(name, compared=answers + further)

    def _mend(self, name: str, compared: Sequence[str]) -> None:
        if not (failure := self._failure(name)):
            return
        before = {each: self.checks.result(each) for each in compared}
        tallies = {each: self.checks.tallies(each) for each in self._in_table() if before[each].findings}
        caller, calls, verify = failure
        caller.ready()
        was_unreadable = self._unreadable(before)
        for edit in list(islice(self._program.slips(calls, verify), _MOST_EDITS_VERIFIED)):
            self._program.mend([*self._edits, edit])
            mended = self._afresh()
            if _passes(mended.result(name)) and all(
                _is_no_worse(mended.result(each), before[each]) for each in compared
            ):
                changed = [
                    before[each]
                    for each in compared
                    if before[each].findings and _passes(mended.result(each))
                ]
                self.checks = mended
                self._edits.append(edit)
                self._charges.append(self._charge(edit, changed, was_unreadable))
                self._tallies_as_written = tallies | self._tallies_as_written
                return
            self._program.mend(self._edits)

    def _failure(self, name: str) -> tuple[Caller, Sequence[Call], Verify] | None:
        """What a slip would have to put right, if this check has failed in a way that one could explain."""
        result, functions = self.checks.result(name), self.checks.functions
        if _passes(result) or result.needs or not result.verdict.graded or name in functions.given.nearly:
            return None
        if name in functions.checks:
            standing = functions.standing(name)
            trial, verify = standing.trial, standing.caller.check.verify
        else:
            failing = [
                (of, trial)
                for (more, of), trial in self.checks.further.items()
                if more == name and trial.failed
            ]
            if not failing:
                return None
            standing = functions.standing(failing[0][0])
            trial, verify = standing.trial + failing[0][1], standing.verify
        if trial.ok or trial.is_unwritten or (trial.absent and trial.absent.label == _UNWRITTEN):
            return None
        if read := standing.caller.check.read:
            return standing.caller, _failed_first(trial), lambda call, value: verify(call, read(call, value))
        return standing.caller, _failed_first(trial), verify

    def _unreadable(self, results: dict[str, CheckResult]) -> list[Finding]:
        told = [*self._program.notes, *(finding for each in results.values() for finding in each.findings)]
        return [finding for finding in told if finding.label in _UNREADABLE]

    def _charge(
        self, edit: Edit, changed: Sequence[CheckResult], was_unreadable: Sequence[Finding]
    ) -> Charge:
        slip = Finding(edit.label, verdict=changed[0].verdict, place=edit.place, edit=edit)
        errors = [error for error in was_unreadable if error not in self._program.notes]
        if errors and not edit.function:
            return self._cheapest_pays((errors[0], replace(slip, verdict=errors[0].verdict)))
        answers = self.checks.functions.checks
        direct = [result for result in changed if result.id in answers] or changed
        own = [
            result for result in direct if result.id in answers and self._is_called(result.id, edit.function)
        ]
        # What the starter gives was only waiting for the student's own work.
        payers = [result for result in own or direct if result.findings[0].label != "given-by-the-starter"]
        return Charge(
            {
                result.id: (*(each for each in result.findings if each.label != MOSTLY_RIGHT), slip)
                for result in payers or changed
            },
            is_slip=True,
        )

    def _is_called(self, name: str, spelling: str) -> bool:
        function = self.checks.functions.checks[name].function
        return squash(self._program.spellings.get(function, function)) == squash(spelling)

    def _cheapest_pays(self, findings: tuple[Finding, ...]) -> Charge:
        told = (Finding("cannot-run", verdict=Verdict.CRASHED), *findings)
        return Charge(dict.fromkeys(self._lab.weights, told), is_slip=False)

    def _respelled(self, result: CheckResult) -> tuple[Finding, ...]:
        return self._program.respelled(result.findings)

    def _in_table(self) -> list[str]:
        checks = self.checks.functions.checks.values()
        return [
            check.id for check in checks if check.in_table and self.checks.result(check.id).verdict.graded
        ]

    def result(self, weights: Weights) -> Result:
        program = self._program
        results = [self.checks.result(name) for name in self._lab.weights]
        tallies = [
            self._tallies_as_written.get(name) or self.checks.tallies(name) for name in self._in_table()
        ]
        charges = list(self._charges)
        # A file that cannot run never has full marks.
        told = {finding.place for result in results for finding in result.findings}
        errors = [note for note in program.notes if note.label in _UNREADABLE and note.place not in told]
        if errors:
            charges.append(self._cheapest_pays((errors[0],)))
        doubts = (*program.doubts, *([Doubt("doubtful")] if program.review else []))
        return Result(
            self._lab.name,
            self._language,
            tuple(
                replace(result, findings=self._respelled(result))
                for result in settle(results, charges, weights)
            ),
            program.files,
            program.respelled((*program.notes, *self._stand_in_notes(), *self.checks.notes)),
            tuple(tally for each in tallies for tally in each),
            tuple(self.checks.timings()),
            doubts,
            depends_on_weights=any(len(charge.findings) > 1 for charge in charges),
        )

    def _stand_in_notes(self) -> Iterator[Finding]:
        functions, correct = self.checks.functions, []
        for name, check in functions.checks.items():
            if not self.checks.result(name).verdict.graded or functions.earned(name).level is Level.NOTHING:
                continue
            for other, stand_in in functions.standing(name).caller.stand_ins.items():
                if not stand_in.rows:
                    yield Finding("judged-apart", {"function": check.function, "functions": other})
                elif other not in correct and self._program.calls_on(check.function, other):
                    correct.append(other)
        if correct:
            yield Finding("stand-in-used", {"functions": ", ".join(correct)})


def _passes(result: CheckResult) -> bool:
    return result.verdict is Verdict.PASSED


def _is_no_worse(after: CheckResult, before: CheckResult) -> bool:
    return (_passes(after), after.near_miss) >= (_passes(before), before.near_miss)


def _failed_first(trial: Trial) -> list[Call]:
    failed = sorted(trial.failed, key=lambda attempt: attempt.case.size)
    return list(dict.fromkeys([*(attempt.call for attempt in failed), *trial.calls]))
