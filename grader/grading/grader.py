"""From hand-ins to results. Whatever goes wrong on our side leaves a result ungraded, never at zero."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from grader import __version__
from grader.api.lab import Lab
from grader.api.program import Case, Files
from grader.core.errors import GraderError, InputError
from grader.core.model import CheckResult, Doubt, Finding, Result, Verdict
from grader.core.storage import Cache, code_stamp, digest
from grader.core.text import clean
from grader.grading.plugins import Plugins
from grader.grading.privacy import with_public_feedback
from grader.grading.suite import PUBLIC_SEED, Suite, build_cases, frozen_path, read_frozen, read_mazes
from grader.intake.handin import HandIn, Unreadable
from grader.languages.base import Language
from grader.sandbox import cores
from grader.sandbox.child import Cancelled
from grader.sandbox.pool import Sandbox
from grader.settings.assignment import Assignment

_DOUBTFUL = (Doubt("doubtful"),)
_RARE_LAB = 4  # times fewer hand-ins than the usual lab has
_TRIES = 6  # a worker may be killed from outside; a real fault of ours fails them all quickly


class Grader:
    def __init__(self, plugins: Plugins, assignment: Assignment, sandbox: Sandbox, cache: Cache) -> None:
        self.plugins, self.assignment, self.sandbox, self.cache = plugins, assignment, sandbox, cache
        self.labs = [plugins.labs[assignment.lab]] if assignment.lab else list(plugins.labs.values())
        self._keys: dict[str, str] = {}
        self._suites: dict[str, Suite] = {}
        self._lock = threading.RLock()

    def grade_all(
        self, hand_ins: Sequence[HandIn], jobs: int = 1, on_done: Callable[[], object] = lambda: None
    ) -> list[Result]:
        """Threads suffice: each spends its time waiting for its child, and they share one answer key."""
        if self.assignment.mazes:
            self._refuse_bad_mazes(hand_ins)
        results: dict[int, Result] = {}
        waiting = iter(enumerate(hand_ins))
        errors: list[BaseException] = []

        def work(core: int | None) -> None:
            try:
                with cores.keeping_to(core):
                    while not errors and (job := next(waiting, None)):
                        results[job[0]] = self.grade(job[1])
                        on_done()
            except BaseException as error:
                errors.append(error)
                self.sandbox.cancel()

        count, usable = max(min(jobs, len(hand_ins)), 1), cores.usable()
        # With cores to spare, the system knows better which of them are free.
        own, *others = usable if count == len(usable) else [None] * count
        workers = [threading.Thread(target=work, args=[core]) for core in others]
        try:
            for worker in workers:
                worker.start()
            work(own)
            for worker in workers:
                while worker.is_alive():
                    worker.join(0.1)  # with a time-out, so that Ctrl-C gets through on Windows
        except BaseException as error:
            errors.append(error)
            self.sandbox.cancel()
            for worker in workers:
                with suppress(RuntimeError):
                    worker.join()
        if errors:
            raise next((error for error in errors if not isinstance(error, Cancelled)), errors[0])
        return self._give_all_a_lab([results[index] for index in range(len(hand_ins))])

    def grade(self, hand_in: HandIn) -> Result:
        """The result has no lab if none could be recognised."""
        try:
            files = hand_in.read()
        except Unreadable as problem:
            return _blanket(replace(problem.finding, verdict=Verdict.NOT_CHECKED), hand_in.notes)
        except Exception as error:
            return _blanket(_our_fault(error), hand_in.notes)
        recognised = self.recognise(files)
        if not recognised:
            label = "no-lab-code" if any(self._sources(files).values()) else "no-code"
            return _blanket(Finding(label, verdict=Verdict.MISSING), hand_in.notes)
        lab, language = recognised
        key = "result-" + digest(self._key(lab), language.name, language.toolchain(), dict(files))
        result = self.cache.get(key, Result)
        if not result:
            result = self._judge(files, lab, language, lambda: self.suite(lab).cases)
            if self._may_tell_secrets(result):
                public = [case for case in self.suite(lab).cases if not case.private]
                result = with_public_feedback(result, self._judge(files, lab, language, lambda: public))
            if all(check.verdict.graded for check in result.checks):
                self.cache.put(key, result)
        return replace(result, notes=(*hand_in.notes, *result.notes), digest=digest(dict(files)))

    def _may_tell_secrets(self, result: Result) -> bool:
        has_secrets = self.assignment.seed != PUBLIC_SEED or bool(self.assignment.mazes)
        told = result.notes or any(check.findings for check in result.checks)
        return has_secrets and result.lab in self._suites and bool(told)

    def recognise(self, files: Files) -> tuple[Lab, Language] | None:
        best, choice = 0 if self.assignment.lab else 1, None
        for language, source in self._sources(files).items():
            for lab in self.labs if source else ():
                if (signs := lab.recognise(source)) >= best:
                    best, choice = signs + 1, (lab, language)
        return choice

    def _sources(self, files: Files) -> dict[Language, bytes]:
        return {
            language: b"\n".join(
                code for name, code in files.items() if name.lower().endswith(language.suffixes)
            )
            for language in self.plugins.languages.values()
        }

    def _judge(self, files: Files, lab: Lab, language: Language, cases: Callable[[], list[Case]]) -> Result:
        for _ in range(_TRIES):
            try:
                suite = cases()
                with closing(language.open(files, lab, self.sandbox, self.assignment.limits)) as program:
                    judgement = lab.judge(program, suite)
                by_id = {check.id: check for check in judgement.checks}
                checks = tuple(
                    replace(by_id[id], findings=program.respelled(by_id[id].findings)) for id in lab.weights
                )
                return Result(
                    lab.name,
                    language.name,
                    checks,
                    program.files,
                    program.respelled((*program.notes, *judgement.notes)),
                    tuple(judgement.tallies),
                    tuple(judgement.timings),
                    program.doubts
                    + (
                        _DOUBTFUL
                        if program.review or _is_doubtful({check.verdict for check in checks})
                        else ()
                    ),
                )
            except InputError:
                raise
            except Exception as error:
                fault = _our_fault(error)
                if not isinstance(error, GraderError):
                    break
        return Result(lab.name, language.name, _all_checks(lab, fault), doubts=_DOUBTFUL)

    def _key(self, lab: Lab) -> str:
        """All that a result depends on, but for the submission. Weights are not part of it."""
        with self._lock:
            if lab.name not in self._keys:
                settings = self.assignment
                here = Path(__file__).parents[1]
                code = code_stamp([here] if lab.folder.is_relative_to(here) else [here, lab.folder])
                mazes = list(read_mazes(lab, settings.mazes).items())
                self._keys[lab.name] = digest(
                    __version__, code, lab.name, str(settings.seed), mazes, settings.limits
                )
            return self._keys[lab.name]

    def suite(self, lab: Lab) -> Suite:
        with self._lock:
            if lab.name not in self._suites:
                key = "suite-" + self._key(lab)
                if not (suite := self.cache.get(key, Suite)):
                    suite = self._build_suite(lab)
                    self.cache.put(key, suite)
                self._suites[lab.name] = suite
            return self._suites[lab.name]

    def _build_suite(self, lab: Lab) -> Suite:
        mazes = read_mazes(lab, self.assignment.mazes)
        if frozen_path(lab).exists():
            return read_frozen(lab, self.assignment.seed, mazes)
        cases = build_cases(lab, self.assignment.seed, mazes)
        files = lab.reference()
        language = next((each for each, source in self._sources(files).items() if source), None)
        if not language:
            return Suite(cases)
        reference = self._judge(files, lab, language, lambda: cases)
        # Were the limits or the machine too tight for the reference, every student would fail by our fault.
        for check in reference.checks:
            for finding in check.findings[-1:]:
                cause = self.plugins.catalogue("en").preferring(lab.folder).message(finding)
                raise GraderError(f"the reference itself fails {check.id} here: {cause}")
        return Suite(cases, reference)

    def references(self, results: Iterable[Result]) -> dict[str, Result]:
        """The reference's own result for each lab that was run."""
        found = {}
        for name in {result.lab for result in results if result.tallies}:
            with suppress(GraderError):
                if reference := self.suite(self.plugins.labs[name]).reference:
                    found[name] = reference
        return found

    def _refuse_bad_mazes(self, hand_ins: Sequence[HandIn]) -> None:
        """Before anyone is graded. The mazes are for the lab of the first submission that shows one."""
        for hand_in in hand_ins:
            with suppress(Unreadable, GraderError):
                if recognised := self.recognise(hand_in.read()):
                    self.suite(recognised[0])
                    return

    def _give_all_a_lab(self, results: list[Result]) -> list[Result]:
        """Those without code are marked out of the same checks as most of the class."""
        labs = [result.lab for result in results]
        lab = max(self.labs, key=lambda lab: labs.count(lab.name))
        rare = {name for name in set(labs) if labs.count(name) * _RARE_LAB <= labs.count(lab.name)}

        def placed(result: Result) -> Result:
            if not result.lab:
                return replace(result, lab=lab.name, checks=_all_checks(lab, *result.checks[0].findings))
            if result.lab in rare:  # more likely the wrong upload than a second lab
                unusual = Finding("unusual-lab", {"lab": result.lab, "usual": lab.name})
                return replace(result, notes=(*result.notes, unusual))
            return result

        return list(map(placed, results))


def _is_doubtful(verdicts: set[Verdict]) -> bool:
    """Something went ungraded, or work that was written earned nothing at all."""
    is_zero = Verdict.PASSED not in verdicts and verdicts != {Verdict.MISSING}
    return is_zero or not all(verdict.graded for verdict in verdicts)


def _our_fault(error: Exception) -> Finding:
    cause = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
    return Finding("grader-error", {"error": clean(cause)}, Verdict.GRADER_ERROR, private=True)


def _blanket(finding: Finding, notes: tuple[Finding, ...]) -> Result:
    return Result("", "", (CheckResult.of("", finding),), notes=notes, doubts=_DOUBTFUL)


def _all_checks(lab: Lab, *findings: Finding) -> tuple[CheckResult, ...]:
    return tuple(CheckResult.of(check, *findings) for check in lab.weights)
