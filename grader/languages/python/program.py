"""The judge's side of a Python submission. Nothing that the child says is trusted to be more than data."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from grader.api.outline import Definition, Outline, reached_from
from grader.api.program import Call, Files, Limits, Outcome, Program, StandIn, Verify
from grader.api.signature import Signature
from grader.core.model import Doubt, Edit, Finding, Place, Verdict
from grader.core.text import clean
from grader.languages.choosing import Choice, names_in
from grader.languages.python.hangs import Hangs
from grader.languages.python.questions import encoded
from grader.languages.python.runner import GARBLED, IMPORT_SIZE, UNDECODABLE, Runner, decode
from grader.languages.python.sources import Sources
from grader.languages.python.wire import Batch, Load, Response, Weigh
from grader.sandbox.child import Child, reply_limit

_USUAL_REPLY_BYTES = 8000
_CACHED_BYTES_PER_MAZE = 100  # room for a table for each width, but not for any maze or walk
_LONGEST_SEARCHED = 100_000  # characters of source
_ANSWERS = msgspec.msgpack.Decoder(Response)


class PythonProgram(Program):
    def __init__(
        self,
        sources: Sources,
        signatures: Sequence[Signature],
        start: Callable[[Files], Child],
        limits: Limits,
    ) -> None:
        self._signatures, self._limits = {each.role: each for each in signatures}, limits
        self.spellings = {each.role: each.name for each in signatures if each.name}
        self._hangs = Hangs(limits)
        self._excess: Counter[str] = Counter()
        self._charged: set[Place | None] = set()  # syntax errors that a check has met
        order, choices = _bind(sources, signatures, limits)
        self._runner = Runner(sources, order, start, limits)
        if order.files:
            self._runner.child()
        self.files = tuple(dict.fromkeys([*self._runner.found.values(), *order.scripts.values()]))
        self._choice_notes = [note for choice in choices for note in choice.notes]
        self.doubts = tuple(doubt for choice in choices for doubt in choice.doubts)
        if not self.files:
            self.doubts += (Doubt("nothing-to-call"),)

    @property
    def notes(self) -> tuple[Finding, ...]:  # type: ignore[override]
        """A syntax error is among them only until a check meets it, or it is mended."""
        errors = [error for error in self._runner.syntax_errors if error.place not in self._charged]
        return (*errors, *self._runner.notes, *self._choice_notes)

    def lacks(self, function: str) -> Finding | None:
        runner, signature = self._runner, self._signatures[function]
        if script := runner.order.scripts.get(function):
            is_empty = all(line.lstrip()[:1] in "#" for line in runner.sources.texts[script].splitlines())
            return Finding("not-written", {"function": function}, Verdict.MISSING) if is_empty else None
        if runner.unloadable or function in runner.found:
            return runner.unloadable
        if signature.dialogue:
            return Finding("missing-script", {"file": signature.file}, Verdict.MISSING)
        outlines = (runner.sources.outlines[file] for file, roles in runner.order.files if function in roles)
        if runner.syntax_errors and any(names_in(outline, [signature.spelling]) for outline in outlines):
            self._charged.add(runner.syntax_errors[0].place)
            return runner.syntax_errors[0]
        return Finding("missing-function", {"function": function}, Verdict.MISSING)

    def outlines(self) -> Sequence[Outline]:
        sources = self._runner.sources
        return [sources.outlines[file] for file in sources.with_imports(self.files)]

    def place(self, file: str, line: int) -> Place | None:
        return self._runner.sources.place(file, line)

    def slips(self, calls: Sequence[Call], verify: Verify) -> Iterator[Edit]:
        from grader.languages.python.slips.search import Search

        sources = self._runner.sources
        files = list(sources.texts)
        if len(files) > 1:
            files = sources.with_imports(self.files or [file for file, _ in self._runner.order.files[:1]])
        if sum(len(sources.texts[file]) for file in files) > _LONGEST_SEARCHED:
            return iter(())
        editable = [file for file in files if file not in sources.support]
        given = [file for file in files if file in sources.support]
        return Search(self._runner, calls, verify, self._limits).edits(editable, given)

    def mend(self, edits: Sequence[Edit]) -> None:
        self._hangs = Hangs(self._limits)
        self._runner.switch_to(self._runner.sources.mended(edits))

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        if not self._runner.child():
            return [Outcome(fault=self._runner.unloadable, fatal=True)]
        extra = IMPORT_SIZE if apart or self._runner.order.scripts else 0
        asked = [encoded(call, extra, self._limits) for call in calls]
        batch = Batch([each.question for each in asked], apart)
        exchange = self._runner.ask(batch, [each.size for each in asked], self._hangs.limits_for(calls))
        outcomes: list[Outcome] = []
        for reply, call, (_, size, likely) in zip(exchange.replies, calls, asked, strict=False):
            if len(reply) > _USUAL_REPLY_BYTES and self._is_flooding(call.function, len(reply), size):
                outcome = Outcome(fault=Finding("answer-too-large"), fatal=True)
            else:
                outcome = self._outcome(reply, likely, exchange.seconds, is_alone=len(calls) == 1)
            if outcome.fault and self._runner.syntax_errors:
                outcome = replace(outcome, fault=self._cause(outcome.fault, call.function))
            outcomes.append(outcome)
            if outcome.fatal:
                self.close()
                return outcomes
        if exchange.fault:
            fault = self._runner.fatal(exchange)
            fault = self._hangs.told(fault, calls[len(outcomes)], outcomes, self._runner.loading_seconds)
            outcomes.append(Outcome(fault=fault, fatal=True))
        return outcomes

    def _outcome(
        self, reply: bytes, likely: Mapping[bytes, object], seconds: float, is_alone: bool
    ) -> Outcome:
        try:
            answer = _ANSWERS.decode(reply)
            value = likely.get(bytes(answer.value)) or msgspec.msgpack.decode(answer.value)
        except UNDECODABLE:
            return Outcome(fault=GARBLED, fatal=True)
        if not is_alone and 0 <= answer.micros < seconds * 1e6:
            seconds = answer.micros / 1e6
        if not answer.trouble:
            return Outcome(value, None, answer.output, answer.type_name, seconds)
        fault = self._runner.finding(answer.trouble)
        return Outcome(value, fault, answer.output, answer.type_name, seconds, answer.trouble.is_fatal)

    def _cause(self, fault: Finding, function: str) -> Finding:
        """A crash of a function that uses an unreadable table or class is put down to the syntax error."""
        if fault.label == "exception":
            reached = reached_from(self._signatures[function].spelling, self.outlines())
            broken = (error for error in self._runner.syntax_errors if self._lies_in(error.place, reached))
            fault = next(broken, fault)
        if fault.label == "syntax-error":
            self._charged.add(fault.place)
        return fault

    def _lies_in(self, place: Place | None, definitions: Sequence[tuple[Outline, Definition]]) -> bool:
        if not place:
            return False
        line = self._runner.sources.mended_line(place.file, place.line)
        return any(
            within.file == place.file and each.line <= line <= each.last_line for within, each in definitions
        )

    def _is_flooding(self, function: str, length: int, size: int) -> bool:
        """Hundreds of answers that are each just within the limit would fill the judge's memory."""
        self._excess[function] += max(0, length - _USUAL_REPLY_BYTES - (reply_limit(size) - reply_limit(0)))
        return self._excess[function] > 2 * reply_limit(0)

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        self.close()
        if stand_ins is not None:
            self._hangs = Hangs(self._limits)
            self._runner.order.stand_ins = dict(stand_ins)

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        # Ending on the maze that came first leaves equal what is only overwritten.
        cycle = [call for calls in (*rounds[1:], rounds[0]) for call in calls]
        self.run(rounds[0][:1], apart=True)  # or a set might already hold all that these mazes would add
        before = self._weigh_after(rounds[0])
        # A little may be kept of mazes that are new, as a cache does, but nothing of the same ones again.
        for allowed in (_CACHED_BYTES_PER_MAZE, 0):
            if not isinstance(before, dict):
                return before
            after = self._weigh_after(cycle)
            if not isinstance(after, dict):
                return after
            kept = (sum(after.values()) - sum(before.values())) // len(rounds)
            if kept <= 0:
                break
            if kept > allowed and after:
                growth = Counter(after)
                growth.subtract(before)
                return Finding(
                    "variable-grows", {"name": clean(growth.most_common(1)[0][0], 60), "bytes": kept}
                )
            before = after
        return None

    def _weigh_after(self, calls: Sequence[Call]) -> dict[str, int] | Finding | None:
        last = self.run(calls)[-1]
        if last.fatal:
            return last.fault
        exchange = self._runner.ask(Weigh(), [100 * IMPORT_SIZE])
        if exchange.fault:
            return exchange.fault
        sizes = decode(exchange.replies[0], dict[str, int])
        return GARBLED if sizes is None else sizes

    def close(self) -> None:
        self._runner.close()


def _bind(sources: Sources, signatures: Sequence[Signature], limits: Limits) -> tuple[Load, list[Choice]]:
    """Which files to look in for each role."""
    order = Load([], {}, list(sources.texts), [], {}, limits.output_for(IMPORT_SIZE))
    groups: dict[tuple[bool, str], list[Signature]] = {}
    for signature in signatures:
        groups.setdefault((bool(signature.dialogue), signature.file), []).append(signature)
    choices = []
    for (is_script, file), group in groups.items():
        roles = [signature.role for signature in group]
        if is_script:
            choice = sources.choose_script(file)
            order.scripts |= {role: script for role in roles for script in choice.ranked[:1]}
        else:
            choice = sources.choose([signature.spelling for signature in group], file)
            order.files += [(each, roles) for each in choice.ranked]
        choices.append(choice)
    return order, choices
