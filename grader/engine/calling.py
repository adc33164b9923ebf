"""Tries a function on cases, in whichever of its check's call forms suits it best."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from grader.api.check import Answers, CallForm, Selection
from grader.api.program import Call, Case, Program, StandIn, Verify
from grader.api.trial import Trial
from grader.engine.examiner import Examiner, StandIns

Cases = tuple[Case, ...]


@lru_cache(maxsize=256)
def select(cases: Cases, wanted: Selection) -> Cases:
    return tuple(filter(wanted, cases))


@lru_cache(maxsize=8192)
def _calls_on(check: Answers, case: Case, forms: tuple[CallForm, ...]) -> tuple[Call, ...]:
    """Every student gets the same objects, so that a language need encode each only once."""
    if not forms:
        return tuple(check.calls(case))
    return tuple(map(forms[-1].apply, _calls_on(check, case, forms[:-1])))


@lru_cache(maxsize=256)
def _calls(check: Answers, cases: Cases, forms: tuple[CallForm, ...]) -> tuple[Call, ...]:
    return tuple(call for case in cases for call in _calls_on(check, case, forms))


class Caller:
    """One way of calling one function: with these stand-ins, and in these forms."""

    def __init__(
        self,
        check: Answers,
        program: Program,
        switch: StandIns,
        stand_ins: Mapping[str, StandIn],
        forms: tuple[CallForm, ...] = (),
    ) -> None:
        self.check, self.program, self.stand_ins, self.forms = check, program, stand_ins, forms
        self.examiner = Examiner(program, check.read)
        self._switch = switch

    def calls(self, cases: Cases) -> Sequence[Call]:
        return _calls(self.check, cases, self.forms)

    def ready(self) -> Examiner:
        self._switch.use(self.stand_ins)
        return self.examiner

    def trial(self, calls: Sequence[Call], verify: Verify | None = None) -> Trial:
        trial = self.ready().trial(calls, verify or self.check.verify)
        if not self.check.reread:
            return trial
        return Trial(calls, list(filter(None, map(self.check.reread, trial.attempts))), trial.absent)

    def with_stand_ins(self, stand_ins: Mapping[str, StandIn]) -> "Caller":
        return Caller(self.check, self.program, self._switch, stand_ins, self.forms)

    def in_form(self, form: CallForm) -> "Caller":
        return Caller(self.check, self.program, self._switch, self.stand_ins, (*self.forms, form))


def try_in_best_form(caller: Caller, cases: Cases, stopped: Collection[str]) -> tuple[Caller, Trial]:
    """`stopped` names functions that hang or kill the process, and so cannot be called to prepare another."""
    check, calls = caller.check, list(caller.calls(cases))

    def is_possible(form: CallForm) -> bool:
        needed = (each.function for each in caller.in_form(form).calls(cases[:1])[0].before)
        return not any(function in stopped or caller.program.lacks(function) for function in needed)

    if calls and check.primer and is_possible(check.primer):
        calls[0] = caller.in_form(check.primer).calls(cases[:1])[0]
    trial = caller.trial(calls)
    for form in check.call_forms:
        if _is_flawless(caller, trial) or trial.absent or trial.is_unwritten:
            break
        if not form.suits(trial) or not is_possible(form):
            continue
        other = caller.in_form(form)
        if trial.failed and not _helps(other, form, trial):
            continue
        retried = other.trial(other.calls(cases))
        if _merit(other, retried) > _merit(caller, trial):
            caller, trial = other, retried
    return caller, trial


def _is_flawless(caller: Caller, trial: Trial) -> bool:
    return trial.ok and not caller.examiner.carried_over


def _helps(other: Caller, form: CallForm, trial: Trial) -> bool:
    """Whether the first failure passes in this form, or at least gives an answer in place of a crash."""
    first = trial.failed[0]
    probe = other.ready().alone(form.apply(first.call), other.check.verify)
    return probe.passed or (bool(first.outcome.fault) and not probe.outcome.fault)


def _merit(caller: Caller, trial: Trial) -> tuple[int, int, bool]:
    answered = sum(not attempt.outcome.fault for attempt in trial.attempts)
    return len(trial.attempts) - len(trial.failed), answered, not caller.examiner.carried_over
