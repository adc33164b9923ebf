"""From hand-ins to results. Whatever goes wrong on our side leaves a result ungraded, never at zero."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from grader import __version__
from grader.api.lab import Lab
from grader.api.program import Case, Files, Program
from grader.core.catalogue import Catalogue
from grader.core.errors import GraderError, InputError
from grader.core.model import Doubt, Finding, Result, Verdict
from grader.core.storage import Cache, code_stamp, digest
from grader.engine.marking import judge
from grader.grading import course
from grader.grading.plugins import Plugins
from grader.grading.privacy import may_tell_secrets, with_public_feedback, without_edits
from grader.grading.retries import Retries, ungraded
from grader.grading.suite import Suite, build_cases, frozen_suite, read_mazes
from grader.grading.unjudged import placed_in_labs, unjudged
from grader.grading.workers import in_parallel
from grader.intake.handin import HandIn, Unreadable
from grader.intake.outcome import with_intake
from grader.languages.base import Language
from grader.sandbox.faults import LastingError
from grader.sandbox.pool import Sandbox
from grader.settings.assignment import Assignment


class Grader:
    def __init__(self, plugins: Plugins, assignment: Assignment, sandbox: Sandbox, cache: Cache) -> None:
        self.plugins = plugins.configured(assignment)
        self.assignment, self.sandbox, self.cache = assignment, sandbox, cache
        self.labs = list(self.plugins.labs.values())
        self._retries = Retries(sandbox.pause)
        self._keys: dict[str, str] = {}
        self._suites: dict[str, Suite | LastingError] = {}
        self._lock = threading.RLock()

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
        fingerprint = digest(dict(files))
        recognised = self.recognise(files)
        if not recognised:
            label = "no-lab-code" if any(self._sources(files).values()) else "no-code"
            return replace(unjudged(Finding(label, verdict=Verdict.MISSING)), digest=fingerprint)
        lab, language = recognised
        try:
            result = self._result(files, fingerprint, lab, language)
        except InputError:
            raise
        except Exception as error:
            result = unjudged(ungraded(error), lab, language.name)
        return replace(result, digest=fingerprint)

    def _result(self, files: Files, fingerprint: str, lab: Lab, language: Language) -> Result:
        """The weights and the share for a near miss are put on later, so changing them reruns next to nothing."""
        seeks_slips = bool(self.assignment.near_miss)
        key = "result-" + digest(
            self._key(lab), seeks_slips, language.name, language.toolchain(), fingerprint
        )
        weighted_key = f"{key}-{digest(self.assignment.points(lab))}"
        if result := self.cache.get(key, Result) or self.cache.get(weighted_key, Result):
            return result
        cases = self.suite(lab).cases
        result = shown = self._judge_patiently(files, lab, language, cases, seeks_slips)
        if any(case.private for case in cases) and may_tell_secrets(result):
            public = [case for case in cases if not case.private]
            shown = self._judge_patiently(files, lab, language, public, seeks_slips=False)
            result = with_public_feedback(result, shown)
        if self.assignment.kit:
            result = without_edits(result)
        notes = (*course.changed_support(files, self.assignment.support), *result.notes)
        result = _with_doubts(replace(result, notes=notes))
        if all(check.verdict.graded for check in (*result.checks, *shown.checks)):
            self.cache.put(weighted_key if result.depends_on_weights else key, result)
        return result

    def recognise(self, files: Files) -> tuple[Lab, Language] | None:
        best, choice = 0 if self.assignment.lab else 1, None
        for language, source in self._sources(files).items():
            for lab in self.labs if source else ():
                if (signs := lab.recognise(source)) >= best:
                    best, choice = signs + 1, (lab, language)
        return choice

    def _sources(self, files: Files) -> dict[Language, bytes]:
        own = course.without_support(files, self.assignment.support)
        return {
            language: b"\n".join(
                code for name, code in own.items() if name.lower().endswith(language.suffixes)
            )
            for language in self.plugins.languages.values()
        }

    def open(self, files: Files, lab: Lab, language: Language) -> Program:
        files = course.with_support(files, self.assignment.support)
        return language.open(files, lab, self.sandbox, self.assignment.limits)

    def _judge_patiently(
        self, files: Files, lab: Lab, language: Language, suite: list[Case], seeks_slips: bool
    ) -> Result:
        return self._retries.run(
            lambda: self._judge(files, lab, language, suite, seeks_slips),
            self.assignment.limits.total_seconds,
        )

    def _judge(
        self, files: Files, lab: Lab, language: Language, suite: list[Case], seeks_slips: bool
    ) -> Result:
        with closing(self.open(files, lab, language)) as program:
            return judge(lab, language.name, program, suite, self.assignment.points(lab), seeks_slips)

    def _key(self, lab: Lab) -> str:
        """All that the cases and a result depend on, but for the submission and its language."""
        with self._lock:
            if lab.name not in self._keys:
                settings = self.assignment
                here = Path(__file__).parents[1]
                self._keys[lab.name] = digest(
                    __version__,
                    code_stamp([here] if lab.folder.is_relative_to(here) else [here, lab.folder]),
                    self.sandbox.confined,
                    lab.name,
                    repr(settings.lab_tables),  # in their order, which is that of the checks
                    str(settings.seed),
                    [list(read_mazes(lab, each).items()) for each in (settings.mazes, settings.public_mazes)],
                    (settings.starter, settings.support, settings.solution),
                    settings.limits,
                    settings.kit,
                )
            return self._keys[lab.name]

    def suite(self, lab: Lab) -> Suite:
        with self._lock:
            if lab.name not in self._suites:
                try:
                    self._suites[lab.name] = self._cached_suite(lab)
                except LastingError as error:  # the next student would only meet it again
                    self._suites[lab.name] = error
            if isinstance(suite := self._suites[lab.name], LastingError):
                raise LastingError(str(suite))
            return suite

    def _cached_suite(self, lab: Lab) -> Suite:
        key = "suite-" + self._key(lab)
        if not (suite := self.cache.get(key, Suite)):
            suite = frozen_suite(self.assignment) if self.assignment.kit else self.build_suite(lab)
            self.cache.put(key, suite)
        return suite

    def build_suite(self, lab: Lab, public_only: bool = False) -> Suite:
        cases = build_cases(lab, self.assignment, public_only)
        # The reference knows nothing of the course's files, one of which may even have its name.
        plain = Grader(self.plugins, replace(self.assignment, support={}), self.sandbox, Cache(None))
        return Suite(cases, plain._try_reference(lab, cases))

    def _try_reference(self, lab: Lab, cases: list[Case]) -> Result | None:
        """Were the limits or the machine too tight for it, every student would fail by our fault."""
        files = lab.reference()
        language = next((each for each, source in self._sources(files).items() if source), None)
        if not language:
            return None
        reference = self._judge_patiently(files, lab, language, cases, seeks_slips=False)
        for check in reference.checks:
            # It need not keep a course's rules about the code.
            if check.verdict is not Verdict.PASSED and check.id not in self.assignment.checks:
                cause = " ".join(map(self._english(lab, language.name).message, check.findings[-1:]))
                kind = LastingError if check.verdict.graded else GraderError
                raise kind(f"the reference itself fails {check.id} here: {cause}")
        return reference

    def _english(self, lab: Lab, language: str) -> Catalogue:
        return self.plugins.catalogue("en").preferring(lab.folder / language, lab.folder)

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
        if not settings.solution:
            return
        result = self.grade_files(settings.solution)
        if not result.lab:
            raise InputError(f"{settings.file}: solution holds no source code of its own.")
        points = settings.points(lab)
        failed = [
            check for check in result.checks if check.verdict is not Verdict.PASSED and points[check.id]
        ]
        if not failed:
            return
        check, words = min(failed, key=lambda check: bool(check.needs)), self._english(lab, result.language)
        if not check.verdict.graded:
            kind = GraderError if check.verdict is Verdict.GRADER_ERROR else InputError
            raise kind(f"{settings.file}: solution cannot be graded: {words.message(check.findings[0])}")
        raise InputError(
            f"{settings.file}: solution fails the check {check.id}, so nobody was graded. Either it or the "
            f"settings are mistaken.\n{course.explain_failure(check, lab, self.suite(lab).cases, words)}"
        )

    def _refuse_bad_mazes(self, hand_ins: Sequence[HandIn]) -> None:
        """Before anyone is graded. The mazes are for the lab of the first submission that shows one."""
        for hand_in in hand_ins if self.assignment.mazes or self.assignment.public_mazes else ():
            with suppress(Unreadable, GraderError, OSError):
                if recognised := self.recognise(hand_in.read()):
                    self.suite(recognised[0])
                    return


def _with_doubts(result: Result) -> Result:
    """Whatever else was found, these two call for a look."""
    if result.doubts:
        return result
    if open_checks := [check.id for check in result.checks if not check.verdict.graded]:
        return replace(result, doubts=(Doubt("checks-ungraded", {"checks": ", ".join(open_checks)}),))
    earned = any(check.verdict is Verdict.PASSED or check.near_miss for check in result.checks)
    written = any(check.verdict is not Verdict.MISSING and not check.needs for check in result.checks)
    return replace(result, doubts=(Doubt("earned-nothing"),)) if written and not earned else result
