"""The judge's side of a Python submission. Nothing that the child says is trusted to be more than data."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Call, Limits, Outcome, Program, StandIn
from grader.core.model import Finding, Place, Verdict
from grader.core.text import clean, squash
from grader.languages.python.choosing import rank
from grader.languages.python.reach import definitions, reaches
from grader.languages.python.wire import Answer, Batch, Load, Loaded, Question, Trouble, Weigh
from grader.sandbox.child import Child, Exchange, reply_limit

T = TypeVar("T")

_IMPORT_SIZE = 300  # importing may take as long as a call of this size
_MOST_SKIPPED = 4
_USUAL_REPLY_BYTES = 8000
_KEPT_BYTES_PER_MAZE = 100  # more than a counter, less than any maze or walk
_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)
_VERDICTS = {
    "out-of-memory": Verdict.OUT_OF_MEMORY,
    "endless-output": Verdict.OUT_OF_TIME,
    "not-written": Verdict.MISSING,
    "unusable-answer": Verdict.WRONG,
    "answer-too-large": Verdict.WRONG,
    "wrong-parameters": Verdict.WRONG,
}
_GARBLED = Finding("garbled-reply", verdict=Verdict.CRASHED)
_ANSWERS = msgspec.msgpack.Decoder(Answer)


class PythonProgram(Program):
    def __init__(
        self, sources: Mapping[str, str], start: Callable[[], Child], lab: Lab, limits: Limits
    ) -> None:
        self._sources, self._start, self._limits = sources, start, limits
        ranked, rivals = rank(sources, lab.functions)
        self._load = Load(ranked, [], {}, limits.output_for(_IMPORT_SIZE))
        self._child: Child | None = None
        self._found: dict[str, str] = {}
        self._unloadable: Finding | None = None
        self._noted: list[Finding] = []
        self._excess: Counter[str] = Counter()
        if self._load.files:
            self._running()
        self.files = tuple(file for file in self._load.files if file in self._found.values())
        self.review = bool(rivals) or not self._found
        if rivals:
            self._noted.append(
                Finding("several-versions", {"file": clean(ranked[0]), "others": clean(", ".join(rivals))})
            )
        self.notes = tuple(self._noted)

    def _running(self) -> Child | None:
        """A child with the submission loaded. A statement that kills it is left out of the next."""
        while not self._unloadable and not (self._child and self._child.alive):
            self._child = self._start()
            exchange = self._ask(self._child, self._load, [_IMPORT_SIZE])
            if exchange.fault:
                self._skip_or_give_up(exchange)
            elif loaded := _decode(exchange.replies[0], Loaded):
                self._found = loaded.found
                self._note_import([self._finding(trouble) for trouble in loaded.troubles])
            else:
                self._unloadable = _GARBLED
        return None if self._unloadable else self._child

    def _skip_or_give_up(self, exchange: Exchange) -> None:
        fault = self._fatal(exchange)
        top_level = [place for place, scope in self._stack(exchange) if scope == "<module>"]
        if top_level and len(self._load.skipped) < _MOST_SKIPPED:
            self._load.skipped.append((top_level[0].file, top_level[0].line))
            self._noted.append(Finding("import-stopped", verdict=fault.verdict, place=top_level[0]))
        else:
            self._unloadable = fault

    def _note_import(self, findings: list[Finding]) -> None:
        """Every syntax error, but only the first other fault: the rest mostly follow from it."""
        self._noted += [finding for finding in findings if finding.label == "syntax-error"]
        for finding in [finding for finding in findings if finding.label != "syntax-error"][:1]:
            label = (
                f"import-{finding.label}" if finding.label in ("exits", "asks-for-input") else "import-failed"
            )
            self._noted.append(replace(finding, label=label))

    def _ask(self, child: Child, request: object, sizes: Sequence[int]) -> Exchange:
        try:
            return child.ask(msgspec.msgpack.encode(request), sizes, self._limits)
        except BaseException:
            child.close()
            raise

    def lacks(self, function: str) -> Finding | None:
        if self._unloadable or function in self._found:
            return self._unloadable
        missing = Finding("missing-function", {"function": function}, Verdict.MISSING)
        if squash(function) not in definitions(self._sources.values()):
            return missing
        return next((note for note in self._noted if note.label == "syntax-error"), missing)

    def calls_on(self, function: str, other: str) -> bool:
        return reaches(self._sources.values(), function, other)

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        child = self._running()
        if not child:
            return [Outcome(fault=self._unloadable, fatal=True)]
        extra = _IMPORT_SIZE if apart else 0
        sizes = [(call.case.size if call.case else 0) + extra for call in calls]
        questions, likelies = zip(*map(_encoded, calls, sizes, repeat(self._limits)), strict=True)
        exchange = self._ask(child, Batch(questions, apart), sizes)
        outcomes: list[Outcome] = []
        for reply, call, size, likely in zip(exchange.replies, calls, sizes, likelies, strict=False):
            if len(reply) > _USUAL_REPLY_BYTES and self._is_flooding(call.function, len(reply), size):
                self.close()
                return [*outcomes, Outcome(fault=Finding("answer-too-large"), fatal=True)]
            try:
                answer = _ANSWERS.decode(reply)
                value = likely.get(bytes(answer.value)) or msgspec.msgpack.decode(answer.value)
            except _UNDECODABLE:
                self.close()
                return [*outcomes, Outcome(fault=_GARBLED, fatal=True)]
            fault = self._finding(answer.trouble) if answer.trouble else None
            fatal = answer.trouble is not None and answer.trouble.is_fatal
            seconds = exchange.seconds
            if len(calls) > 1 and 0 <= answer.micros < seconds * 1e6:
                seconds = answer.micros / 1e6
            outcomes.append(Outcome(value, fault, answer.output, answer.type_name, seconds, fatal))
            if fatal:
                self.close()
                return outcomes
        if exchange.fault:
            outcomes.append(Outcome(fault=self._fatal(exchange), fatal=True))
        return outcomes

    def _is_flooding(self, function: str, length: int, size: int) -> bool:
        """Hundreds of answers that are each just within the limit would fill the judge's memory."""
        self._excess[function] += max(0, length - _USUAL_REPLY_BYTES - (reply_limit(size) - reply_limit(0)))
        return self._excess[function] > 2 * reply_limit(0)

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        self.close()
        if stand_ins is not None:
            self._load.stand_ins = dict(stand_ins)

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        # Ending on the maze that came first leaves equal what is only overwritten.
        first, later = rounds[0], [call for calls in rounds[1:] for call in calls]
        weights = []
        self.run(first[:1], apart=True)  # or a set might already hold all that these mazes would add
        for calls in (first, [*later, *first]):
            fault = self.run(calls)[-1].fault
            if not (self._child and self._child.alive):
                return fault
            exchange = self._ask(self._child, Weigh(), [100 * _IMPORT_SIZE])
            sizes = None if exchange.fault else _decode(exchange.replies[0], dict[str, int])
            if sizes is None:
                return exchange.fault or _GARBLED
            weights.append(sizes)
        before, after = weights
        kept = (sum(after.values()) - sum(before.values())) // len(rounds)
        if kept <= _KEPT_BYTES_PER_MAZE or not after:
            return None
        name = max(after, key=lambda name: after[name] - before.get(name, 0))
        return Finding("variable-grows", {"name": clean(name, 60), "bytes": kept})

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _place(self, file: str, line: int) -> Place | None:
        lines = self._sources.get(file, "").split("\n")
        if file not in self._sources or not 0 < line <= len(lines):
            return None
        return Place(clean(file), line, clean(lines[line - 1].strip(), 160))

    def _finding(self, trouble: Trouble) -> Finding:
        verdict = _VERDICTS.get(trouble.kind, Verdict.CRASHED)
        place = self._place(trouble.file, trouble.line)
        return Finding(trouble.kind, {"error": clean(trouble.text)}, verdict, place=place)

    def _stack(self, exchange: Exchange) -> list[tuple[Place, str]]:
        """The student's frames in the last stack that the child wrote, innermost first."""
        stacks = [part for part in exchange.noise.split("(most recent call first)") if "child.py" in part]
        # faulthandler escapes what is not ASCII, and cuts a deep stack short of our own frames.
        last = (stacks or [exchange.noise])[-1]
        by_ending = {"/" + file.encode("ascii", "backslashreplace").decode(): file for file in self._sources}
        home = self._child.home.name if self._child else ""
        frames = []
        for path, line, scope in _FRAME.findall(last.replace("\r", "")):
            ending = re.sub(r"\\(?![xuU][0-9a-f]{2})", "/", path.rpartition(home)[2])
            if place := self._place(by_ending.get(ending, ""), int(line)):
                frames.append((place, scope))
        return frames

    def _fatal(self, exchange: Exchange) -> Finding:
        places = [place for place, _ in self._stack(exchange)]
        fault = exchange.fault or _GARBLED
        # The innermost frame of an endless loop is a matter of chance; the outermost holds the loop.
        chance = fault.label in ("out-of-time", "out-of-memory")
        return replace(fault, place=places[-1 if chance else 0] if places else None)


@lru_cache(maxsize=2048)
def _encoded(call: Call, size: int, limits: Limits) -> tuple[msgspec.Raw, dict[bytes, object]]:
    """The question, and the likely answers by their encoding."""
    encode = msgspec.msgpack.encode
    asked = call.function, call.args, limits.output_for(size), reply_limit(size)
    before = tuple(_encoded(each, size, limits)[0] for each in call.before)
    question = Question(*asked, call.files, call.collect, call.seed, call.members, call.tuples, before)
    return msgspec.Raw(encode(question)), {encode(answer): answer for answer in call.likely}


_UNDECODABLE = (msgspec.DecodeError, RecursionError, UnicodeError, OverflowError, TypeError, ValueError)


def _decode(reply: bytes, kind: type[T]) -> T | None:
    try:
        decoded: T = msgspec.msgpack.decode(reply, type=kind)
    except _UNDECODABLE:
        return None
    return decoded
