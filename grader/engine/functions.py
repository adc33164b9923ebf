"""Judges each function so that another's mistake costs it nothing, and a starter's code earns it nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from grader.api.check import Answers, RunTime, further_cases
from grader.api.lab import Given, Lab
from grader.api.outline import reached_from
from grader.api.program import Program, StandIn
from grader.api.trial import Trial
from grader.core.model import Finding, Verdict
from grader.engine.calling import Caller, Cases, select, try_in_best_form
from grader.engine.examiner import StandIns
from grader.engine.standing import MOSTLY_RIGHT, Level, Standing, assess, by_weight

GIVEN = "given-by-the-starter"
_OWN_SHARE = 3 / 4  # of the functions that have correct stand-ins


@lru_cache(maxsize=32)
def _answer_checks(lab: Lab, printed: bool) -> dict[str, Answers]:
    checks = (check for check in lab.checks if isinstance(check, Answers))
    return {check.id: replace(check, **check.when_printed) if printed else check for check in checks}


@lru_cache(maxsize=64)
def _stand_in_for(check: Answers, cases: Cases) -> StandIn | None:
    return check.stand_in(cases) if check.stand_in else None


class Functions:
    """The standing of each function of one version of a program, found when it is first asked for."""

    def __init__(self, lab: Lab, given: Given, program: Program, switch: StandIns, cases: Cases) -> None:
        self.checks = _answer_checks(lab, program.prints_answers)
        self._lab, self.given, self._program, self._switch, self._cases = lab, given, program, switch, cases
        self._slowness_is_apart = any(isinstance(check, RunTime) for check in lab.checks)
        self._standings: dict[str, Standing] = {}
        self._under_way: set[str] = set()

    def spelling(self, name: str) -> str:
        """What the student calls this check's function."""
        function = self.checks[name].function
        return self._program.spellings.get(function, function)

    def standing(self, name: str) -> Standing:
        """As the code stands, whoever wrote it."""
        if name not in self._standings:
            self._under_way.add(name)
            try:
                self._standings[name] = self._judge(self.checks[name])
            finally:
                self._under_way.remove(name)
        return self._standings[name]

    def earned(self, name: str) -> Standing:
        standing = self.standing(name)
        if name in self.given.nearly and standing.level < Level.RIGHT:
            findings = [finding for finding in standing.findings if finding.label != MOSTLY_RIGHT]
            return replace(standing, level=Level.NOTHING, findings=findings)
        cause = standing.findings[0] if standing.findings else None
        if cause and cause.label in self.given.undone and not self._has_own_work():
            return replace(standing, findings=[Finding(cause.label, cause.params, Verdict.MISSING)])
        is_given = name in self.given.alone or name in self.given.with_stand_ins
        if not is_given or not standing.is_credited or self._has_own_work():
            return standing
        finding = Finding(GIVEN, {"function": self.checks[name].function}, Verdict.MISSING)
        return replace(standing, level=Level.NOTHING, findings=[finding])

    def _judge(self, check: Answers) -> Standing:
        light, heavy = self._cases_of(check)
        caller, trial = self._try(check, self._correct_stand_ins(check), light)
        if trial.failed:
            tried = [caller.stand_ins]
            for stand_ins in self._other_stand_ins(check):
                if stand_ins in tried:
                    continue
                tried.append(stand_ins)
                other, retried = self._try(check, stand_ins, light)
                # With all the correct stand-ins, what still fails is the function's own mistake.
                if retried.ok or stand_ins == self._correct_stand_ins(check):
                    caller, trial = other, retried
                if retried.ok:
                    break
        if self._is_slowed_by_another(check, trial):
            trial = trial.keeping(lambda attempt: attempt.passed)
        if trial.failed and self._is_empty(check, trial):
            trial = Trial(
                trial.calls, [], Finding("not-written", {"function": check.function}, Verdict.MISSING)
            )
        return assess(caller, trial, heavy)

    def _is_empty(self, check: Answers, trial: Trial) -> bool:
        """Its body is a placeholder such as `pass`, which gives nothing and raises nothing."""
        if any(each.outcome.fault or each.outcome.type_name != "NoneType" for each in trial.attempts):
            return False
        reached = reached_from(self.spelling(check.id), self._program.outlines())
        return bool(reached) and all(definition.is_stub for _, definition in reached)

    def _cases_of(self, check: Answers) -> tuple[Cases, Cases]:
        return by_weight(check, select(self._cases, check.covers), self._slowness_is_apart)

    def _try(self, check: Answers, stand_ins: Mapping[str, StandIn], cases: Cases) -> tuple[Caller, Trial]:
        stopped = [each.caller.check.function for each in self._standings.values() if each.trial.cut_short]
        return try_in_best_form(Caller(check, self._program, self._switch, stand_ins), cases, stopped)

    def _correct_stand_ins(self, judged: Answers) -> dict[str, StandIn]:
        """For the functions found faulty so far. None is ever judged with its own."""
        faulty = (self.checks[name] for name, each in self._standings.items() if each.level < Level.RIGHT)
        offered = ((check, _stand_in_for(check, self._cases)) for check in faulty if check is not judged)
        return {check.function: stand_in for check, stand_in in offered if stand_in and stand_in.rows}

    def _other_stand_ins(self, check: Answers) -> Iterator[Mapping[str, StandIn]]:
        """What else to try for a function that fails, the likeliest first."""
        faulty = [callee for callee in self._callees(check) if not self._is_sound(callee)]
        correct = self._correct_stand_ins(check)
        yield correct
        for callee in faulty:
            if callee.function not in correct and (stand_in := self._neutral_stand_in(callee, check)):
                yield correct | {callee.function: stand_in}
        # Mistakes may cancel out, as when the headings are in another order throughout. Or a function
        # does more than its stand-in, such as record the walk.
        written = [name for name in correct if self._is_written(name)]
        if written:
            yield {name: each for name, each in correct.items() if name not in written}
        if len(written) > 1:
            yield {name: each for name, each in correct.items() if name != written[-1]}

    def _callees(self, check: Answers) -> list[Answers]:
        """The other checks' functions that this one calls, each judged by now."""
        others = (other for other in self.checks.values() if other.id not in self._under_way)
        callees = [other for other in others if self._program.calls_on(check.function, other.function)]
        pending = [callee for callee in callees if callee.id not in self._standings]
        for callee in pending:
            self.standing(callee.id)
        if pending:
            self._program.restart()  # their inputs may be this one's answers
        return callees

    def _is_sound(self, check: Answers) -> bool:
        standing = self.standing(check.id)
        if standing.level < Level.RIGHT or standing.caller.examiner.carried_over:
            return False
        stand_in = _stand_in_for(check, self._cases)
        if not stand_in or not stand_in.like:
            return True
        # Its twin could take its place, so a failure on further cases matters too.
        selections = further_cases(self._lab.checks, check.id)
        further = (by_weight(check, select(self._cases, each), True)[0] for each in selections)
        return all(standing.caller.trial(standing.caller.calls(cases)).ok for cases in further)

    def _neutral_stand_in(self, callee: Answers, caller: Answers) -> StandIn | None:
        """The student's own twin of a function if that is sound; otherwise one that gives its input back."""
        stand_in = _stand_in_for(callee, self._cases)
        if not stand_in or not stand_in.like:
            return stand_in
        twin = next(check for check in self.checks.values() if check.function == stand_in.like)
        is_usable = twin is not caller and twin.id not in self._under_way and self._is_sound(twin)
        return stand_in if is_usable else StandIn()

    def _is_written(self, function: str) -> bool:
        trials = (each.trial for each in self._standings.values() if each.caller.check.function == function)
        return not any(trial.absent or trial.is_unwritten for trial in trials)

    def _is_slowed_by_another(self, check: Answers, trial: Trial) -> bool:
        """It only ran out of time, in a function whose slowness is charged to run time."""
        if not trial.failed or trial.ended_at_once or not all(each.hit_limit for each in trial.failed):
            return False
        return any(self.standing(callee.id).slow for callee in self._callees(check))

    def _has_own_work(self) -> bool:
        """Most of the small functions are right or nearly so, or the rest works without stand-ins."""
        offered = {name: _stand_in_for(check, self._cases) for name, check in self.checks.items()}
        small = [name for name, stand_in in offered.items() if stand_in and stand_in.rows]
        own = [name for name in small if name not in self.given.alone]
        if own and sum(map(self._is_own, own)) >= _OWN_SHARE * len(own):
            return True
        rest = (name for name in self.checks if name not in small and name not in self.given.alone)
        return any(self._is_own(name) and self._works_unaided(self.standing(name)) for name in rest)

    def _is_own(self, name: str) -> bool:
        return self.standing(name).level >= (Level.RIGHT if name in self.given.nearly else Level.MOSTLY_RIGHT)

    def _works_unaided(self, standing: Standing) -> bool:
        if not standing.caller.stand_ins:
            return True
        unaided = standing.caller.with_stand_ins({})
        return unaided.trial(standing.trial.calls, standing.verify).ok
