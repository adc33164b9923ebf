"""From hand-ins to results. Whatever goes wrong on our side leaves a result ungraded, never at zero."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal

from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Files, Program
from grader.core.errors import GraderError, InputError
from grader.core.model import Doubt, Finding, Result, Verdict
from grader.core.storage import Cache, digest
from grader.grading import course, privacy
from grader.grading.judging import Judge
from grader.grading.plugins import Plugins
from grader.grading.retries import ungraded
from grader.grading.suite import Suite
from grader.grading.suites import Suites
from grader.grading.unjudged import placed_in_labs, unjudged
from grader.grading.workers import in_parallel
from grader.intake.handin import HandIn, Unreadable
from grader.intake.outcome import with_intake
from grader.languages.base import Language
from grader.sandbox.pool import Sandbox
from grader.settings.assignment import Assignment


class Grader:
    def __init__(self, plugins: Plugins, assignment: Assignment, sandbox: Sandbox, cache: Cache) -> None:
        self.plugins = plugins.configured(assignment)
        self.assignment, self.sandbox, self.cache = assignment, sandbox, cache
        self.labs = list(self.plugins.labs.values())
        self._judge = Judge(self.plugins, assignment, sandbox)
        self._suites = Suites(self._judge, cache)
        self._labs_as_given: dict[str, Lab] = {}
        self._solution_passes = False

    def grade_all(
        self, hand_ins: Sequence[HandIn], jobs: int = 1, on_done: Callable[[], object] = lambda: None
    ) -> list[Result]:
        def grade(hand_in: HandIn) -> Result:
            result = self.grade(hand_in)
            on_done()
            return result

        self._refuse_bad_mazes(hand_ins)
        self.try_solution()
        return placed_in_labs(in_parallel(grade, hand_ins, jobs, self.sandbox.cancel), self.labs)

    def grade(self, hand_in: HandIn) -> Result:
        """The result has no lab if none could be recognised."""
        try:
            files = hand_in.read()
        except Unreadable as problem:
            return with_intake(unjudged(replace(problem.finding, verdict=Verdict.NOT_CHECKED)), hand_in)
        except Exception as error:
            return with_intake(unjudged(ungraded(error)), hand_in)
        return with_intake(self.grade_files(files), hand_in, files)

    def grade_files(self, files: Files) -> Result:
        """Work in two languages gets the better mark: one of them may be a starter, or a helping script."""
        fingerprint = digest(dict(files))
        results = []
        for lab, language in self._readings(files):
            results.append(self._result_or_ungraded(files, fingerprint, lab, language))
            if results[-1].all_passed:
                break
        if not results:
            label = "no-lab-code" if self._judge.sources(files) else "no-code"
            results.append(unjudged(Finding(label, verdict=Verdict.MISSING)))
        best = max(results, key=self._merit) if len(results) > 1 else results[0]
        return replace(best, digest=fingerprint)

    def _merit(self, result: Result) -> Decimal:
        """The most that it may turn out to earn, so that no low mark is given while a better one is open."""
        points = self.assignment.points(self.plugins.labs[result.lab])
        whole = (check for check in result.checks if check.passed or not check.verdict.graded)
        shares = (points[check.id] * self.assignment.near_miss for check in result.checks if check.near_miss)
        return sum((points[check.id] for check in whole), sum(shares, Decimal(0)))

    def _result_or_ungraded(self, files: Files, fingerprint: str, lab: Lab, language: Language) -> Result:
        try:
            return self._result(files, fingerprint, lab, language)
        except InputError:
            raise
        except Exception as error:
            return unjudged(ungraded(error), lab, language.name)

    def _result(self, files: Files, fingerprint: str, lab: Lab, language: Language) -> Result:
        """Points are put on later, so other weights rerun only those whose mistake several checks share."""
        seeks_slips = bool(self.assignment.near_miss)
        key = "result-" + digest(
            self._suites.key(lab), seeks_slips, language.name, language.toolchain(), fingerprint
        )
        if result := self.cache.get(key, Result):
            return result
        weighted_key = f"{key}-{digest(self.assignment.points(lab))}"
        if result := self.cache.get(weighted_key, Result):
            return result
        lab, cases = self._as_given(lab), self.suite(lab).cases
        result = shown = self._judge.run(files, lab, language, cases, seeks_slips)
        if any(case.private for case in cases) and privacy.may_tell_secrets(result):
            public = privacy.cases_to_explain(result, lab, cases)
            shown = self._judge.run(files, lab, language, public, privacy.has_edits(result))
            result = privacy.with_public_feedback(result, shown)
        if self.assignment.kit:
            result = privacy.without_edits(result)
        result = _with_doubts(course.with_changes_told(result, files, self.assignment.support))
        if all(check.verdict.graded for check in (*result.checks, *shown.checks)):
            self.cache.put(weighted_key if result.depends_on_weights else key, result)
        return result

    def _as_given(self, lab: Lab) -> Lab:
        """The lab, with what the course's starter passes. It is made once: the engine caches by identity."""
        if lab.name not in self._labs_as_given:
            given = {**lab.given, **self.suite(lab).given}
            self._labs_as_given.setdefault(lab.name, dataclasses.replace(lab, given=given))
        return self._labs_as_given[lab.name]

    def recognise(self, files: Files) -> tuple[Lab, Language] | None:
        return next(iter(self._readings(files)), None)

    def _readings(self, files: Files) -> list[tuple[Lab, Language]]:
        """The lab that the code suggests most, with each language that suggests it, the likeliest first."""
        sources = self._judge.sources(files)
        signs = {(lab, each): lab.recognise(source) for each, source in sources.items() for lab in self.labs}
        ranked = sorted(signs, key=lambda reading: -signs[reading])
        if ranked and signs[ranked[0]]:
            return [reading for reading in ranked if signs[reading] and reading[0] is ranked[0][0]]
        return ranked if self.assignment.lab else []

    def open(self, files: Files, lab: Lab, language: Language) -> Program:
        return self._judge.open(files, lab, language)

    def suite(self, lab: Lab) -> Suite:
        return self._suites.get(lab)

    def public_suite(self, lab: Lab) -> Suite:
        """What a kit may hold."""
        return self._suites.build(lab, public_only=True)

    def references(self, results: Iterable[Result]) -> dict[str, Result]:
        """The reference's own result for each lab that was run."""
        found = {}
        for name in {result.lab for result in results if result.tallies}:
            with suppress(GraderError):
                if reference := self.suite(self.plugins.labs[name]).reference:
                    found[name] = reference
        return found

    def try_solution(self) -> None:
        """Before anyone is graded, so that a mistake in the settings stops the run and fails no class."""
        settings, lab = self.assignment, self.labs[0]
        if not settings.solution or self._solution_passes:
            return
        result = self.grade_files(settings.solution)
        if not result.lab:
            raise InputError(f"{settings.file}: solution holds no source code of its own.")
        points = settings.points(lab)
        failed = [check for check in result.checks if not check.passed and points[check.id]]
        if not failed:
            self._solution_passes = True
            return
        check = min(failed, key=lambda check: bool(check.needs))
        words = self._judge.english(lab, result.language)
        if not check.verdict.graded:
            kind = GraderError if check.verdict is Verdict.GRADER_ERROR else InputError
            raise kind(f"{settings.file}: solution cannot be graded: {words.message(check.findings[0])}")
        raise InputError(
            f"{settings.file}: solution fails the check {check.id}, so nobody was graded. Either it or the "
            f"settings are mistaken.\n{course.explain_failure(check, lab, self.suite(lab).cases, words)}"
        )

    def _refuse_bad_mazes(self, hand_ins: Sequence[HandIn]) -> None:
        """Before anyone is graded. The mazes are for the lab of the first submission that shows one."""
        if not self.assignment.mazes and not self.assignment.public_mazes:
            return
        for hand_in in hand_ins:
            with suppress(Unreadable, GraderError, OSError):
                if recognised := self.recognise(hand_in.read()):
                    self.suite(recognised[0])
                    return


def _with_doubts(result: Result) -> Result:
    """An ungraded check calls for a look, and so does written work that earned nothing."""
    if result.doubts:
        return result
    if open_checks := [check.id for check in result.checks if not check.verdict.graded]:
        return replace(result, doubts=(Doubt("checks-ungraded", {"checks": ", ".join(open_checks)}),))
    earned = any(check.is_credited for check in result.checks)
    written = any(check.verdict is not Verdict.MISSING and not check.needs for check in result.checks)
    return replace(result, doubts=(Doubt("earned-nothing"),)) if written and not earned else result
