"""A hand-in that is no single program: it cannot be built at all, or it has a program in each file."""

from collections.abc import Iterator, Mapping, Sequence

from grader.api.outline import Outline
from grader.api.program import Call, Outcome, Program, StandIn, Verify
from grader.core.model import Doubt, Edit, Finding, Place


class Unbuilt(Program):
    """It cannot be run, for one reason."""

    def __init__(self, why: Finding) -> None:
        self._why = why
        if not why.verdict.graded:
            self.doubts = (Doubt.of(why),)

    def lacks(self, function: str) -> Finding:
        return self._why

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        return [Outcome(fault=self._why, fatal=True)]

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        """Nothing runs."""

    def mend(self, edits: Sequence[Edit]) -> None:
        """It offers no slips."""

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding:
        return self._why

    def close(self) -> None:
        """Nothing runs."""


class ProgramPerFile(Program):
    """Each role is answered by the program that is built from its own file."""

    def __init__(self, by_role: Mapping[str, Program]) -> None:
        self._by_role, self._all = by_role, list(dict.fromkeys(by_role.values()))
        self.files = tuple(dict.fromkeys(file for program in self._all for file in program.files))
        self.prints_answers = any(program.prints_answers for program in self._all)
        self.isolates_calls = not self.prints_answers
        self.spellings = {role: name for program in self._all for role, name in program.spellings.items()}

    @property
    def notes(self) -> tuple[Finding, ...]:  # type: ignore[override]
        return tuple(note for program in self._all for note in program.notes)

    @property
    def doubts(self) -> tuple[Doubt, ...]:  # type: ignore[override]
        return tuple(doubt for program in self._all for doubt in program.doubts)

    def lacks(self, function: str) -> Finding | None:
        return self._by_role[function].lacks(function)

    def outlines(self) -> Sequence[Outline]:
        return list({each.file: each for program in self._all for each in program.outlines()}.values())

    def place(self, file: str, line: int) -> Place | None:
        return next((program.place(file, line) for program in self._all if file in program.files), None)

    def calls_on(self, function: str, other: str) -> bool:
        program = self._by_role[function]
        return program is self._by_role[other] and program.calls_on(function, other)

    def slips(self, calls: Sequence[Call], verify: Verify) -> Iterator[Edit]:
        return self._by_role[calls[0].function].slips(calls, verify)

    def mend(self, edits: Sequence[Edit]) -> None:
        for program in self._all:
            program.mend([edit for edit in edits if edit.file in program.files])

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        return self._by_role[calls[0].function].run(calls, apart) if calls else []

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        for program in self._all:
            program.restart(stand_ins)

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        for program in self._all:
            own = [[call for call in calls if self._by_role[call.function] is program] for calls in rounds]
            if any(own) and (fault := program.memory_fault(own)):
                return fault
        return None

    def fixed_storage(self, wholly: bool = False) -> Finding | None:
        return next(filter(None, (program.fixed_storage(wholly) for program in self._all)), None)

    def close(self) -> None:
        for program in self._all:
            program.close()
