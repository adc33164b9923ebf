"""A lab's calls, answered by a C or C++ submission."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from grader.api.outline import Outline
from grader.api.program import Call, Outcome, Program, StandIn, Verify
from grader.api.signature import Signature
from grader.console.base import Console
from grader.console.driving import open_console
from grader.console.file_program import FileProgram
from grader.core.model import Doubt, Edit, Finding, Place, Verdict
from grader.languages.choosing import Choice
from grader.languages.cpp import calling, storage
from grader.languages.cpp.executable import CppExecutable
from grader.languages.cpp.loader import Loader
from grader.languages.cpp.source import Source
from grader.languages.cpp.toolchain import Workspace
from grader.languages.cpp.version import Version

if TYPE_CHECKING:
    from grader.languages.cpp.slips import SlipSearch

_CALLS_FOR_A_SLIP = 40  # the engine tries the rest


class _Running:
    """One build, with all that has been learned from running it."""

    def __init__(self, executable: CppExecutable, signatures: Sequence[Signature]) -> None:
        self.executable = executable
        self.console: Console = open_console(executable, signatures)
        self.loaders: dict[str, Loader] = {}


class CppProgram(Program):
    def __init__(
        self, sources: Sequence[Source], choice: Choice, signatures: Sequence[Signature], workspace: Workspace
    ) -> None:
        self._choice, self._signatures = choice, {signature.role: signature for signature in signatures}
        self._original = self._version = Version(sources, choice.ranked[0], signatures, workspace)
        self._stand_ins: dict[str, StandIn] = {}
        self._builds: dict[tuple[Version, frozenset[tuple[str, StandIn]]], _Running | None] = {}
        self._in_use: _Running | None = None
        self._doubts: list[Doubt] = []
        self._met: list[Finding] = []  # the compile errors that some check has run into
        project = self._version.project
        self.files = tuple(dict.fromkeys(source.name for source in (project.chosen, *project.sources)))
        self.prints_answers = any(signature.dialogue for signature in signatures)
        self.isolates_calls = not self.prints_answers
        self.spellings = {role: signature.spelling for role, signature in self._signatures.items()}

    @property
    def notes(self) -> tuple[Finding, ...]:  # type: ignore[override]
        errors = [flaw.finding for flaw in self._version.own_flaws if self._version.binary]
        notes = [*self._choice.notes, *(error for error in errors if error not in self._met)]
        if self._version.repairs.hoisted:
            notes.append(Finding("counter-outlives-loop"))
        return (*notes, *(self._in_use.console.notes if self._in_use else ()))

    @property
    def doubts(self) -> tuple[Doubt, ...]:  # type: ignore[override]
        doubts = [*self._choice.doubts, *self._doubts]
        if flaws := self._version.own_flaws:
            doubts.append(Doubt("does-not-compile", place=flaws[0].finding.place))
        for lack in map(self._version.lacks, self._signatures.values()):
            if lack and not lack.verdict.graded:
                doubts.append(Doubt.of(lack))
        doubts += self._in_use.console.doubts if self._in_use else ()
        return tuple(doubt for index, doubt in enumerate(doubts) if doubt not in doubts[:index])

    def outlines(self) -> Sequence[Outline]:
        return [source.outline for source in self._version.project.sources]

    def place(self, file: str, line: int) -> Place | None:
        return next((source.place(line) for source in self._original.sources if source.name == file), None)

    def lacks(self, function: str) -> Finding | None:
        signature = self._signatures[function]
        lack = self._version.lacks(signature)
        self._meet(lack)
        return self._running().console.lacks(function) if signature.dialogue and not lack else lack

    def _meet(self, fault: Finding | None) -> None:
        if fault and fault.label == "compile-error" and fault not in self._met:
            self._met.append(fault)

    def calls_on(self, function: str, other: str) -> bool:
        """Only a table can stand in, and only for a function whose declaration is understood."""
        return self._version.interface.can_stand_in(other) and super().calls_on(function, other)

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        if stand_ins is not None:
            self._stand_ins = dict(stand_ins)
        elif self._in_use:
            self._in_use.console.restart()

    def _running(self) -> _Running:
        can_stand_in = self._version.interface.can_stand_in
        usable = {role: each for role, each in self._stand_ins.items() if each.rows and can_stand_in(role)}
        running = self._build(usable)
        if not running:
            self._doubts.append(Doubt("stand-in-refused"))
            running = self._build({})
        assert running
        if self._in_use and self._in_use is not running:
            self._in_use.executable.close()
        self._in_use = running
        return running

    def _build(self, stand_ins: Mapping[str, StandIn]) -> _Running | None:
        key = self._version, frozenset(stand_ins.items())
        if key not in self._builds:
            executable = self._version.executable(stand_ins)
            self._builds[key] = _Running(executable, self._version.signatures) if executable else None
        return self._builds[key]

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        """Every call starts from a fresh state, but for small ones in one maze."""
        if not calls:
            return []
        signature = self._signatures[calls[0].function]
        if lack := self._version.lacks(signature):
            return [Outcome(fault=lack, fatal=True)]
        outcomes = []
        for outcome in self._answers(signature, calls, apart):
            outcomes.append(outcome)
            self._meet(outcome.fault)
            if outcome.fatal:
                break
        return outcomes

    def _answers(self, signature: Signature, calls: Sequence[Call], apart: bool) -> Iterable[Outcome]:
        running, script = self._running(), self._version.interface.script
        if signature.dialogue:
            return running.console.run(calls)
        if not script:
            return calling.call_apart(running.executable, calls)
        if signature.leaves and isinstance(running.console, FileProgram):
            loader = Loader(running.executable, signature, script, running.console)
            return running.loaders.setdefault(signature.role, loader).run(calls)
        batches = [[call] for call in calls] if apart else [calls]
        return (each for batch in batches for each in calling.call_in_maze(running.executable, script, batch))

    def carries_over(self, function: str) -> Finding | None:
        signature = self._signatures[function]
        is_driven = signature.dialogue and not self._version.lacks(signature)
        return self._running().console.carries_over(function) if is_driven else None

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        signatures = [self._signatures[call.function] for calls in rounds for call in calls]
        if lack := next(filter(None, map(self._version.lacks, set(signatures))), None):
            return lack
        if not self._version.workspace.toolchain.sanitized:
            return Finding("no-sanitizer", verdict=Verdict.NOT_CHECKED)
        if any(signature.dialogue for signature in signatures):
            return self._running().console.memory_fault(rounds)
        return calling.memory_fault(self._running().executable, rounds)

    def fixed_storage(self, wholly: bool = False) -> Finding | None:
        version = self._version
        if not version.binary:
            return None
        usage = self._running().executable.usage
        if wholly and usage.grows:
            return None
        used = {name for signature in version.signatures for name in version.needed_by(signature)}
        return storage.fixed_storage(version.project.sources, used, usage)

    @cached_property
    def _search(self) -> "SlipSearch":
        from grader.languages.cpp.slips import SlipSearch

        return SlipSearch(self._original)

    def slips(self, calls: Sequence[Call], verify: Verify) -> Iterator[Edit]:
        def passes(version: Version) -> bool:
            current = self._version
            self._switch_to(version)
            try:
                tried = calls[:_CALLS_FOR_A_SLIP]
                return all(
                    not each.fault and verify(call, each.value)
                    for call, each in zip(tried, self.run(tried), strict=False)
                )
            finally:
                self._switch_to(current)

        return self._search.slips(self._version, self._signatures[calls[0].function], passes)

    def mend(self, edits: Sequence[Edit]) -> None:
        self._switch_to(self._search.mended(edits))

    def _switch_to(self, version: Version) -> None:
        self.close()
        self._version, self._in_use = version, None

    def close(self) -> None:
        if self._in_use:
            self._in_use.executable.close()
