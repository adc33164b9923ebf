"""An exception in the child as plain data, with the student's own line."""

import os
from contextlib import suppress

from grader.languages.python.wire import Trouble, TroubleKind
from grader.sandbox.faults import report_if_machines


class EndlessOutput(BaseException):
    pass


class AnswerTooLarge(Exception):
    pass


class UnusableAnswer(Exception):
    pass


class WrongParameters(Exception):
    pass


_KINDS: dict[type[BaseException], TroubleKind] = {
    BaseException: "exception",
    SyntaxError: "syntax-error",
    RecursionError: "endless-recursion",
    MemoryError: "out-of-memory",
    EOFError: "asks-for-input",
    SystemExit: "exits",
    NotImplementedError: "not-written",
    PermissionError: "not-allowed",
    ModuleNotFoundError: "no-such-module",
    EndlessOutput: "endless-output",
    AnswerTooLarge: "answer-too-large",
    UnusableAnswer: "unusable-answer",
    WrongParameters: "wrong-parameters",
}


def printable(text: str) -> str:
    """Lone surrogates cannot be sent."""
    return text.encode(errors="replace").decode()


def innermost_line(error: BaseException, root: str) -> tuple[str, int] | None:
    """Where it left the student's code, if it was ever there."""
    found, trace = None, error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename.startswith(root):
            found = trace.tb_frame.f_code.co_filename, trace.tb_lineno or 0
        trace = trace.tb_next
    return found


def describe(error: BaseException, root: str) -> Trouble:
    report_if_machines(error)
    file, line = innermost_line(error, root) or ("", 0)
    text = ""
    error.__traceback__ = None  # its frames may hold all the memory
    with suppress(BaseException):  # a student's own __str__ may fail
        text = str(error)[:1000]
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(root):
        file, line, text = error.filename or "", error.lineno or 0, error.msg
    if not isinstance(error, (UnusableAnswer, WrongParameters)):
        text = f"{type(error).__name__}: {text}".removesuffix(": ").replace(root, "")
    kind = next(_KINDS[base] for base in type(error).__mro__ if base in _KINDS)
    return Trouble(kind, printable(text), printable(file.removeprefix(root).replace(os.sep, "/")), line)
