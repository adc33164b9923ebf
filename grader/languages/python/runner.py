"""Keeps a child alive with the submission loaded, and tells what went wrong in it."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from grader.api.program import Files, Limits
from grader.core.model import Finding, Place, Verdict
from grader.core.text import clean
from grader.languages.python.sources import Sources
from grader.languages.python.wire import Load, Loaded, Trouble
from grader.sandbox.child import Child, Exchange

T = TypeVar("T")

IMPORT_SIZE = 300  # importing may take as long as a call of this size
GARBLED = Finding("garbled-reply", verdict=Verdict.CRASHED)
UNDECODABLE = (msgspec.DecodeError, RecursionError, UnicodeError, OverflowError, TypeError, ValueError)
_MOST_SKIPPED = 4
_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)
_VERDICTS = {
    "out-of-memory": Verdict.OUT_OF_MEMORY,
    "endless-output": Verdict.OUT_OF_TIME,
    "not-written": Verdict.MISSING,
    "unusable-answer": Verdict.WRONG,
    "answer-too-large": Verdict.WRONG,
    "wrong-parameters": Verdict.WRONG,
}
_IMPORT_LABELS = {"exits": "import-exits", "asks-for-input": "import-asks-for-input"}


class Runner:
    def __init__(
        self, sources: Sources, order: Load, start: Callable[[Files], Child], limits: Limits
    ) -> None:
        self.sources, self.order = sources, order
        self.found: dict[str, str] = {}  # the file of each role's function
        self.unloadable: Finding | None = None
        self.syntax_errors: list[Finding] = []
        self.loading_seconds = 0.0
        self._start, self._limits = start, limits
        self._child: Child | None = None
        self._stopped: list[Finding] = []  # top-level statements that killed a child
        self._failed: list[Finding] = []

    @property
    def notes(self) -> list[Finding]:
        """Of the statements that failed, only the first: the rest mostly follow from it."""
        return self._stopped + self._failed[:1]

    def switch_to(self, sources: Sources) -> None:
        self.close()
        self.sources, self.unloadable = sources, None
        self.child()

    def child(self) -> Child | None:
        """A child with the submission loaded. A statement that kills it is left out of the next."""
        while not self.unloadable and not (self._child and self._child.alive):
            self._child = self._start(self.sources.copies())
            places = [note.place for note in self._stopped if note.place]
            self.order.skipped = [(at.file, self.sources.mended_line(at.file, at.line)) for at in places]
            exchange = self.ask(self.order, [IMPORT_SIZE])
            self.loading_seconds = exchange.seconds
            if exchange.fault:
                self._skip_or_give_up(exchange)
            elif loaded := decode(exchange.replies[0], Loaded):
                self._take_in(loaded)
            else:
                self.unloadable = GARBLED
        return None if self.unloadable else self._child

    def _skip_or_give_up(self, exchange: Exchange) -> None:
        fault = self.fatal(exchange)
        top_level = [place for place, scope in self._stack(exchange) if scope == "<module>"]
        if top_level and len(self._stopped) < _MOST_SKIPPED:
            self._stopped.append(Finding("import-stopped", verdict=fault.verdict, place=top_level[0]))
        else:
            self.unloadable = fault

    def _take_in(self, loaded: Loaded) -> None:
        replaced = {role: file for role, file in self.found.items() if role in self.order.stand_ins}
        self.found = replaced | {
            role: file for role, file in loaded.found.items() if file in self.sources.texts
        }
        findings = [self.finding(trouble) for trouble in loaded.troubles]
        self.syntax_errors = [each for each in findings if each.label == "syntax-error"]
        self._failed = [
            replace(each, label=_IMPORT_LABELS.get(each.label, "import-failed"))
            for each in findings
            if each.label != "syntax-error"
        ]

    def ask(self, request: object, sizes: Sequence[int], limits: Limits | None = None) -> Exchange:
        assert self._child
        return self._child.ask(msgspec.msgpack.encode(request), sizes, limits or self._limits)

    def close(self) -> None:
        if self._child:
            self._child.close()

    def finding(self, trouble: Trouble) -> Finding:
        verdict = _VERDICTS.get(trouble.kind, Verdict.CRASHED)
        place = self.sources.place(trouble.file, trouble.line)
        return Finding(trouble.kind, {"error": clean(trouble.text)}, verdict, place=place)

    def fatal(self, exchange: Exchange) -> Finding:
        places = [place for place, _ in self._stack(exchange)]
        fault = exchange.fault or GARBLED
        # The innermost frame of an endless loop is a matter of chance; the outermost holds the loop.
        chance = fault.label in ("out-of-time", "out-of-memory")
        return replace(fault, place=places[-1 if chance else 0] if places else None)

    def _stack(self, exchange: Exchange) -> list[tuple[Place, str]]:
        """The student's frames in the last stack that the child wrote, innermost first."""
        stacks = [part for part in exchange.noise.split("(most recent call first)") if "child.py" in part]
        # faulthandler escapes what is not ASCII, and cuts a deep stack short of our own frames.
        last = (stacks or [exchange.noise])[-1]
        by_ending = {
            "/" + each.encode("ascii", "backslashreplace").decode(): each for each in self.sources.texts
        }
        home = self._child.home.name if self._child else ""
        frames = []
        for path, line, scope in _FRAME.findall(last.replace("\r", "")):
            ending = re.sub(r"\\(?![xuU][0-9a-f]{2})", "/", path.rpartition(home)[2])
            if place := self.sources.place(by_ending.get(ending, ""), int(line)):
                frames.append((place, scope))
        return frames


def decode(reply: bytes | msgspec.Raw, kind: type[T]) -> T | None:
    try:
        decoded: T = msgspec.msgpack.decode(reply, type=kind)
    except UNDECODABLE:
        return None
    return decoded
