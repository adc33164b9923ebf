"""One submission's run on some cases, with the course's files beside it. A fault of ours is tried again."""

from collections.abc import Sequence
from contextlib import closing

from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Case, Files, Program
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Result
from grader.engine.marking import judge
from grader.grading import course
from grader.grading.plugins import Plugins
from grader.grading.retries import Retries
from grader.languages.base import Language
from grader.sandbox.pool import Sandbox
from grader.settings.assignment import Assignment


class Judge:
    def __init__(self, plugins: Plugins, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment, self.sandbox = assignment, sandbox
        self._plugins = plugins
        self._retries = Retries(sandbox.pause)

    def without_support(self) -> "Judge":
        """For the reference, which knows nothing of the course's files. One may even have its name."""
        return Judge(self._plugins, replace(self.assignment, support={}), self.sandbox)

    def sources(self, files: Files) -> dict[Language, bytes]:
        """The student's own code in each language that has any."""
        own = course.without_support(files, self.assignment.support)
        found = {}
        for language in self._plugins.languages.values():
            if code := b"\n".join(own[name] for name in own if name.lower().endswith(language.suffixes)):
                found[language] = code
        return found

    def language_of(self, files: Files) -> Language | None:
        return next(iter(self.sources(files)), None)

    def open(self, files: Files, lab: Lab, language: Language) -> Program:
        files = course.with_support(files, self.assignment.support)
        return language.open(files, lab, self.sandbox, self.assignment.limits)

    def run(
        self, files: Files, lab: Lab, language: Language, cases: Sequence[Case], seeks_slips: bool
    ) -> Result:
        def attempt() -> Result:
            with closing(self.open(files, lab, language)) as program:
                return judge(lab, language.name, program, cases, self.assignment.points(lab), seeks_slips)

        return self._retries.run(attempt, self.assignment.limits.total_seconds)

    def with_solutions_answers(self, lab: Lab, cases: list[Case]) -> list[Case]:
        from grader.engine.recording import with_answers_of

        solution = self.assignment.solution
        if not (language := self.language_of(solution)):
            raise InputError(f"{self.assignment.file}: solution holds no source code of its own.")

        def attempt() -> list[Case]:
            with closing(self.open(solution, lab, language)) as program:
                return with_answers_of(lab, program, cases)

        try:
            return self._retries.run(attempt, self.assignment.limits.total_seconds)
        except InputError as error:
            raise InputError(f"{self.assignment.file}: {error}") from error

    def english(self, lab: Lab, language: str) -> Catalogue:
        """For errors, which are all in English."""
        return self._plugins.catalogue("en").preferring(lab.folder / language, lab.folder)
