"""A CI log, which students can read and in which their text could pass for the runner's commands."""

import os
import sys
from contextlib import ExitStack, redirect_stderr, suppress
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from grader.core.catalogue import Catalogue
from grader.core.errors import GraderError, InputError
from grader.grading.run import Run


class CiLog:
    """Surrounds all that a command prints. Outside CI it does nothing."""

    def __init__(self, piped: bool = False) -> None:
        self._on_github = os.environ.get("GITHUB_ACTIONS") == "true"
        self._stream = sys.stderr if piped else sys.stdout
        self._token = os.urandom(16).hex()
        self._annotations: list[str] = []
        self._redirection = ExitStack()

    def __enter__(self) -> Self:
        if self._on_github:
            print(f"::stop-commands::{self._token}", file=self._stream, flush=True)
            # The runner reads the two streams in no fixed order, so only one can be fenced.
            self._redirection.enter_context(redirect_stderr(self._stream))
        return self

    def publish(self, graded: Run, words: Catalogue) -> Run:
        """Tells the service of the run, and gives what may be printed of it."""
        if not self._on_github and "GITLAB_CI" not in os.environ:
            return graded
        shown = graded.for_students()
        if graded.is_class:  # the instructor's own pipeline, where students of one name must be told apart
            pairs = zip(shown.marks, graded.marks, strict=True)
            marks = [replace(mark, student=whole.student) for mark, whole in pairs]
            shown = replace(shown, marks=marks, similar=graded.similar)
        if self._on_github:
            from grader.reports import github

            workspace = Path(os.path.abspath(os.environ.get("GITHUB_WORKSPACE", ".")))
            self._annotations = list(github.annotations(shown, words, workspace))
            # The summary only repeats the log, so it is not worth a failed step.
            with suppress(KeyError, OSError), open(os.environ["GITHUB_STEP_SUMMARY"], "ab") as file:
                file.write(github.summary(shown, words, github.SUMMARY_BYTES - file.tell()))
        return shown

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if not self._on_github:
            return
        self._redirection.close()
        print(f"\n::{self._token}::", *self._annotations, sep="\n", file=self._stream, flush=True)
        if isinstance(error, Exception) and ("::" in str(error) or "##[" in str(error)):
            # It is printed after the fence, and may quote a file's name.
            kind = InputError if isinstance(error, InputError) else GraderError
            raise kind(str(error).replace(":", ": ").replace("##[", "## [")) from error
