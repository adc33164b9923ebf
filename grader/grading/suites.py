"""Makes each lab's suite once: its cases, and what the reference and the course's starter do on them."""

import dataclasses
import threading
from pathlib import Path

from grader import __version__
from grader.api.check import Answers
from grader.api.lab import Given, Lab
from grader.api.program import Case
from grader.core.errors import GraderError, InputError
from grader.core.model import Result, Verdict
from grader.core.storage import Cache, code_stamp, digest
from grader.grading.judging import Judge
from grader.grading.suite import Suite, as_if_cached, build_cases, frozen_suite, read_mazes
from grader.sandbox.faults import LastingError

_PACKAGE = Path(__file__).parents[1]


class Suites:
    """Any thread may ask."""

    def __init__(self, judge: Judge, cache: Cache) -> None:
        self._judge, self._assignment, self._cache = judge, judge.assignment, cache
        self._keys: dict[str, str] = {}
        self._suites: dict[str, Suite | LastingError] = {}
        self._lock = threading.RLock()

    def key(self, lab: Lab) -> str:
        """All that the suite and a result depend on, but for the submission and how it is marked."""
        with self._lock:
            if lab.name not in self._keys:
                settings = self._assignment
                self._keys[lab.name] = digest(
                    __version__,
                    code_stamp([_PACKAGE] if lab.folder.is_relative_to(_PACKAGE) else [_PACKAGE, lab.folder]),
                    self._judge.sandbox.confined,
                    lab.name,
                    repr(settings.lab_tables),  # in their order, which is that of the checks
                    str(settings.seed),
                    [list(read_mazes(lab, each).items()) for each in (settings.mazes, settings.public_mazes)],
                    (settings.starter, settings.support, settings.solution),
                    settings.limits,
                    settings.kit,
                )
            return self._keys[lab.name]

    def get(self, lab: Lab) -> Suite:
        with self._lock:
            if lab.name not in self._suites:
                try:
                    self._suites[lab.name] = self._cached(lab)
                except LastingError as error:  # the next student would only meet it again
                    self._suites[lab.name] = error
            if isinstance(suite := self._suites[lab.name], LastingError):
                raise LastingError(str(suite))
            return suite

    def _cached(self, lab: Lab) -> Suite:
        key = "suite-" + self.key(lab)
        if not (suite := self._cache.get(key, Suite)):
            suite = frozen_suite(self._assignment) if self._assignment.kit else self.build(lab)
            self._cache.put(key, suite)
        return suite

    def build(self, lab: Lab, public_only: bool = False) -> Suite:
        cases = build_cases(lab, self._assignment, public_only)
        if lab.matches:
            cases = self._judge.with_solutions_answers(lab, cases)
        cases = as_if_cached(cases)
        return Suite(cases, self._try_reference(lab, cases), self._try_starter(lab, cases))

    def _try_reference(self, lab: Lab, cases: list[Case]) -> Result | None:
        """Were the limits or the machine too tight for it, every student would fail by our fault."""
        judge, files = self._judge.without_support(), lab.reference()
        if not (language := judge.language_of(files)):
            return None
        reference = judge.run(files, lab, language, cases, seeks_slips=False)
        for check in reference.checks:
            # It need not keep a course's rules about the code.
            if not check.passed and check.id not in self._assignment.checks:
                cause = " ".join(map(judge.english(lab, language.name).message, check.findings[-1:]))
                kind = LastingError if check.verdict.graded else GraderError
                raise kind(f"the reference itself fails {check.id} here: {cause}")
        return reference

    def _try_starter(self, lab: Lab, cases: list[Case]) -> dict[str, Given]:
        """What the course's starter passes by itself, so that nobody earns that for nothing."""
        starter = self._assignment.starter
        if not (language := self._judge.language_of(starter)):
            return {}
        functions = [check for check in lab.checks if isinstance(check, Answers)]
        unaided = [dataclasses.replace(check, stand_in=None) for check in functions]

        def run(checks: list[Answers], seeks_slips: bool) -> Result:
            bare = dataclasses.replace(lab, checks=checks, given={})
            return self._judge.run(starter, bare, language, cases, seeks_slips)

        alone, aided = run(unaided, seeks_slips=False), run(functions, seeks_slips=True)
        if any(check.verdict is Verdict.GRADER_ERROR for check in (*alone.checks, *aided.checks)):
            raise GraderError("the course's starter could not be run")
        given = _passed(alone)
        if len(given) == len(functions):
            raise InputError(
                f"{self._assignment.file}: starter already passes {', '.join(given)}, and a starter must "
                "score 0. Take out what students are to write."
            )
        with_stand_ins = tuple(name for name in _passed(aided) if name not in given)
        nearly = tuple(check.id for check in aided.checks if check.near_miss)
        return {language.name: Given(given, with_stand_ins, nearly)}


def _passed(result: Result) -> tuple[str, ...]:
    return tuple(check.id for check in result.checks if check.passed)
