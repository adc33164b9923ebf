"""The result of each kind of check, from the standings of the functions that it is about."""

import traceback
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from grader.api.check import (
    LADDER_GROUPS,
    MEMORY_GROUP,
    Answers,
    Check,
    Memory,
    MoreCases,
    Rule,
    RunTime,
    Selection,
)
from grader.api.lab import Lab
from grader.api.program import Case, Program
from grader.api.trial import Attempt, Trial, case_of
from grader.core.errors import GraderError, InputError
from grader.core.model import CheckResult, Finding, Tally, Timing, Verdict
from grader.core.text import clean
from grader.engine.calling import Cases, select
from grader.engine.functions import Functions
from grader.engine.growth import Growth, measure_growth
from grader.engine.standing import Level, Standing, forms_as_causes

_EARLIER_CALLS = 3


class Checks:
    """For one version of a program. Each result is found when it is first asked for."""

    def __init__(self, lab: Lab, language: str, program: Program, functions: Functions, cases: Cases) -> None:
        self.functions = functions
        self.notes: list[Finding] = []
        self._further: dict[tuple[str, str], Trial] = {}  # by MoreCases check, and the check that it extends
        self._lab, self._language, self._program, self._cases = lab, language, program, cases
        self._results: dict[str, CheckResult] = {}
        self._growths: dict[str, Growth] = {}
        self._slow: dict[str, list[Attempt]] = {}
        self._tallies: dict[str, list[Tally]] = {}

    def result(self, name: str) -> CheckResult:
        if name not in self._results:
            check = next(check for check in self._lab.checks if check.id == name)
            try:
                self._results[name] = self._judge(check)
            except (GraderError, InputError, OSError, MemoryError):
                raise
            except Exception as error:
                self._results[name] = CheckResult.of(name, _fault_of_the_lab(error, self._lab.folder))
        return self._results[name]

    def _judge(self, check: Check) -> CheckResult:
        if isinstance(check, Answers):
            return self._answers(check)
        assert isinstance(check, (MoreCases, Memory, RunTime, Rule))
        if check.needs and not self._is_credited(check.needs):
            return self._not_reached(check, [check.needs])
        if isinstance(check, MoreCases):
            return self._more_cases(check)
        if isinstance(check, Memory):
            return CheckResult.of(check.id, self._memory_fault(check))
        if isinstance(check, RunTime):
            return CheckResult.of(check.id, *self._run_time_faults(check))
        from grader.engine.rules import broken_rules

        function = self.functions.checks[check.needs].function
        signature = next(each for each in self._lab.signatures_for(self._language) if each.role == function)
        return CheckResult.of(check.id, *broken_rules(check, signature, self._program))

    def _answers(self, check: Answers) -> CheckResult:
        standing = self.functions.earned(check.id)
        has_memory_check = any(isinstance(each, Memory) for each in self._lab.checks)
        if standing.level is Level.RIGHT and not has_memory_check:
            kept = standing.caller.examiner.carried_over or self._program.carries_over(check.function)
            kept = kept or self._kept_by(standing)
            # Each maze by itself is solved, so it is mostly right.
            return replace(CheckResult.of(check.id, kept), near_miss=bool(kept))
        result = CheckResult.of(check.id, *standing.findings)
        return replace(result, near_miss=standing.is_credited and standing.level < Level.RIGHT)

    def _is_credited(self, name: str) -> bool:
        return self.result(name).is_credited

    def _not_reached(self, check: Check, needed: Sequence[str]) -> CheckResult:
        """Where what it needs could not be graded, neither can this."""
        for result in map(self.result, needed):
            if not result.verdict.graded:
                return replace(result, id=check.id, needs=result.id)
        label = "needs-check" if len(needed) == 1 else "needs-some-solved"
        finding = Finding(label, {"check": ", ".join(needed)}, Verdict.MISSING)
        return replace(CheckResult.of(check.id, finding), needs=needed[0])

    def _taking_part(self, names: Iterable[str], needs: str) -> list[tuple[str, Standing]]:
        """A function that has lost its own check is not charged again, unless this check stands on it."""
        graded = [(name, self.functions.earned(name)) for name in names if self.result(name).verdict.graded]
        least = Level.OTHER_FORM if needs else Level.SOLVES_SOME
        return [(name, standing) for name, standing in graded if name == needs or standing.level >= least]

    def _more_cases(self, check: MoreCases) -> CheckResult:
        if not (taking_part := self._taking_part(check.of, check.needs)):
            return self._not_reached(check, list(check.of))
        failing: list[tuple[Standing, Trial]] = []
        for name, standing in taking_part:
            trial = self._further[check.id, name] = self._try_further(name, standing, check.of[name])
            if (counted := _without_known_mistakes(standing, trial)).failed:
                failing.append((standing, counted))
            elif trial.failed:
                function = standing.caller.check.function
                self.notes.append(Finding("not-counted-twice", {"function": function, "check": check.id}))
        if not failing:
            return CheckResult.of(
                check.id, self._program.fixed_storage() if check.storage_follows_size else None
            )
        forms = forms_as_causes(check.other_forms)
        worst = [each for each in failing if not any(explains(each[1]) for explains in forms.values())]
        standing, trial = (worst or failing)[0]
        # The function's own cases show by contrast what the failing ones have in common.
        trial = standing.trial.keeping(lambda attempt: attempt.passed) + trial
        findings = trial.findings(standing.caller.check.difference, {**forms, **check.causes}.items())
        return replace(CheckResult.of(check.id, *findings), near_miss=not worst)

    def _try_further(self, name: str, standing: Standing, wanted: Selection) -> Trial:
        """Without the time-outs that slowness explains, so that slow but right costs only run time."""
        caller, check = standing.caller, standing.caller.check
        growth = self._growth(name)
        calls = caller.calls(_in_running_order(self._cases, wanted))
        trial = caller.trial(calls, standing.verify)
        if trial.failed and any(not each.rows for each in caller.stand_ins.values()):
            # It may rely on the function that was taken out, for just these cases.
            trial = min(
                trial, caller.with_stand_ins({}).trial(calls, standing.verify), key=lambda t: len(t.failed)
            )
        if growth:
            climbed = growth.trial.keeping(lambda attempt: wanted(attempt.case))
            trial += Trial([call for call in climbed.calls if wanted(case_of(call))], climbed.attempts)
        if not any(isinstance(each, RunTime) for each in self._lab.checks):
            return trial

        def is_slowness(attempt: Attempt) -> bool:
            return attempt.hit_limit and (check.may_be_slow(attempt.case) or bool(growth and growth.slow))

        self._slow[name] = [
            each for each in trial.failed if is_slowness(each) and check.may_be_slow(each.case)
        ]
        return trial.keeping(lambda attempt: not is_slowness(attempt))

    def _growth(self, name: str) -> Growth | None:
        """None for a function that is not timed, or has already run out of time."""
        is_timed = any(isinstance(check, RunTime) and name in check.of for check in self._lab.checks)
        standing = self.functions.earned(name)
        rungs = _ladder(self._cases)
        if name not in self._growths and is_timed and rungs and standing.is_credited and not standing.slow:
            caller = standing.caller
            self._growths[name] = measure_growth(caller.ready(), rungs, caller.calls, standing.verify)
        return self._growths.get(name)

    def _run_time_faults(self, check: RunTime) -> list[Finding]:
        for other in self._lab.checks:
            if isinstance(other, MoreCases):
                self.result(other.id)  # slowness may show on its cases
        for name in dict.fromkeys([*check.of, *self.functions.checks]):
            standing = self.functions.earned(name) if self.result(name).verdict.graded else None
            if standing and standing.is_credited and (slow := standing.slow + self._slow.get(name, [])):
                trial = Trial([attempt.call for attempt in slow], slow)
                return trial.findings(standing.caller.check.difference, check.causes.items())
        growths = (self._growth(name) for name, _ in self._taking_part(check.of, check.needs))
        return [growth.finding for growth in growths if growth and growth.finding]

    def _memory_fault(self, check: Memory) -> Finding | None:
        for name in self.functions.checks:
            if self._is_credited(name) and (kept := self.functions.earned(name).caller.examiner.carried_over):
                return kept
        taking_part = self._taking_part(check.of, check.needs)
        callers = [standing.caller for _, standing in taking_part]
        cases = _solved_by(self.functions.earned(check.needs), select(self._cases, _is_for_memory))
        rounds = [[call for caller in callers for call in caller.calls((case,))[:1]] for case in cases]
        self.functions.earned(check.needs).caller.ready()
        if self._program.isolates_calls:  # what one call leaves may make a later one overflow
            rounds.append([call for calls in rounds for call in calls])
        fault = self._program.memory_fault(list(filter(None, rounds)))
        fault = fault or next(filter(None, (self._kept_by(each) for _, each in taking_part)), None)
        return self._program.fixed_storage(wholly=True) if not fault and check.storage_follows_size else fault

    def _kept_by(self, standing: Standing) -> Finding | None:
        """Where each call starts afresh: whether a maze that is solved by itself goes wrong after others."""
        if not self._program.isolates_calls:
            return None
        calls = standing.caller.calls(_solved_by(standing, select(self._cases, _is_for_memory)))
        # Not dead ones, since all that the calls print is read together.
        earlier = [call for call in calls if not standing.verify(call, None)][:_EARLIER_CALLS]
        later = [replace(call, before=tuple(each for each in earlier if each is not call)) for call in calls]
        examiner = standing.caller.ready()
        for call, attempt in zip(calls, examiner.once(later, standing.verify).attempts, strict=False):
            if not attempt.passed and examiner.alone(call, standing.verify).passed:
                return Finding("state-carried-over", {"function": call.function})
        return None

    def first_failed_further(self, name: str) -> tuple[Standing, Trial] | None:
        """Of a MoreCases check: a function that fails it, and its trial."""
        failed = ((of, trial) for (more, of), trial in self._further.items() if more == name and trial.failed)
        return next(((self.functions.standing(of), trial) for of, trial in failed), None)

    def in_table(self) -> list[str]:
        checks = self.functions.checks.values()
        return [
            check.id
            for check in checks
            if check.in_table and self.result(check.id).verdict is not Verdict.GRADER_ERROR
        ]

    def tallies(self, name: str) -> list[Tally]:
        """How a function fared on each group of mazes. Those with names of their own always run."""
        if name not in self._tallies:
            standing = self.functions.standing(name)
            trial = standing.trial
            for more in self._lab.checks:
                if isinstance(more, MoreCases) and name in more.of:
                    trial += self._further.get((more.id, name)) or self._try_named(standing, more.of[name])
            if standing.level is Level.OTHER_FORM:  # the table shows the answers as they were given
                verify = standing.caller.check.verify
                given = [replace(a, passed=a.passed and verify(a.call, a.value)) for a in trial.attempts]
                trial = Trial(trial.calls, given)
            self._tallies[name] = trial.tallies(name)
        return self._tallies[name]

    def _try_named(self, standing: Standing, wanted: Selection) -> Trial:
        calls = standing.caller.calls(
            tuple(case for case in _in_running_order(self._cases, wanted) if case.is_named)
        )
        if standing.trial.cut_short or standing.trial.is_unwritten:
            return Trial(calls, [])
        return standing.caller.trial(calls)

    def timings(self) -> list[Timing]:
        return [timing for growth in self._growths.values() for timing in growth.timings]


def _solved_by(standing: Standing, cases: Cases) -> Cases:
    """For a function that is only mostly right, as many of its own solved mazes in their place."""
    if standing.level is not Level.MOSTLY_RIGHT:
        return cases
    solved = (attempt.case for attempt in standing.trial.attempts if attempt.passed and attempt.case.draw)
    return tuple(solved)[: len(cases)]


def _is_for_memory(case: Case) -> bool:
    return case.group == MEMORY_GROUP


@lru_cache(maxsize=64)
def _in_running_order(cases: Cases, wanted: Selection) -> Cases:
    """Named mazes first and then by size, since a hang ends the trial."""
    chosen = (case for case in cases if case.group not in LADDER_GROUPS and wanted(case))
    return tuple(sorted(chosen, key=lambda case: (not case.is_named, case.size)))


@lru_cache(maxsize=16)
def _ladder(cases: Cases) -> Cases:
    """Only that of the least public seed: its answers cannot be looked up, and one climb is enough."""
    rungs = [case for case in cases if case.group in LADDER_GROUPS]
    draw = max((case.draw for case in rungs), default=0)
    return tuple(case for case in rungs if case.draw == draw)


def _without_known_mistakes(standing: Standing, trial: Trial) -> Trial:
    """Without failures that repeat one for which the function has paid, if it solves any seeded case."""
    check = standing.caller.check
    if standing.level >= Level.OTHER_FORM or not any(a.passed and a.case.draw for a in trial.attempts):
        return trial

    def symptom(attempt: Attempt) -> Hashable:
        if fault := attempt.outcome.fault:
            return (fault.label, fault.place) if fault.verdict.graded else None
        return check.symptom(attempt)

    known = set(map(symptom, standing.trial.failed)) - {None}
    return trial.keeping(lambda attempt: attempt.passed or symptom(attempt) not in known)


def _fault_of_the_lab(error: Exception, folder: Path) -> Finding:
    """Names the lab's own line. An error that passed through none is ours, and is raised again."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
    if not own:
        raise error
    where = f"{own[-1].filename}, line {own[-1].lineno}"
    text = clean(f"{type(error).__name__}: {error}", 150)
    return Finding("grader-error", {"error": f"{text} ({where})"}, Verdict.GRADER_ERROR, private=True)
