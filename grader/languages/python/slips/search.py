"""The judge's side of a search: has a child try edits, and verifies what comes back."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import msgspec

from grader.api.program import Call, Limits, Verify
from grader.core.model import Edit, Verdict
from grader.core.text import clean
from grader.languages.python.questions import encoded
from grader.languages.python.runner import IMPORT_SIZE, UNDECODABLE, Runner, decode
from grader.languages.python.slips.wire import MOST_EDITS, Begin, Plan, Ran, Show, Shown, Task, Try

MOST_STEPS = 1_500_000  # turns of loops, over all edits
_STEPS_OF_A_CRASH, _STEPS_OF_A_HANG = 50_000, 500_000  # what an edit that kills the child is charged
_STEPS_FOR_ANY_CALL, _STEPS_PER_CELL = 100, 30
_PATIENCE = 8  # times as many steps, once few edits are left
_SMALL, _LARGE = 60, 400  # sizes of calls
_FEW = 6
_LONGEST_EDIT = 4000


class _SearchOver(Exception):
    """The search cannot go on: its steps are used up, or the child does not answer."""


class Search:
    def __init__(self, runner: Runner, calls: Sequence[Call], verify: Verify, limits: Limits) -> None:
        self._runner, self._verify, self._limits = runner, verify, limits
        self._failing = failing = calls[0]
        largest = max(_LARGE, 2 * _size(failing))
        self._calls = [call for call in calls if _size(call) <= largest]
        # Most edits die on the first calls that they meet, so those should be cheap.
        small = sorted((call for call in calls if _size(call) <= _SMALL), key=_size)
        self._killers = [*_sample(small, 3), failing] if _size(failing) > _SMALL else [failing]
        self._verdicts: dict[tuple[Call, bytes], bool] = {}
        self._steps_left, self._slowness = MOST_STEPS, 1.0

    def edits(self, editable: Sequence[str], given: Sequence[str]) -> Iterator[Edit]:
        """Those that pass, from the first round in which any does."""
        self._order = Begin(
            self._failing.function, self._task(self._failing, _PATIENCE), [*editable], [*given]
        )
        has_found = False
        with suppress(_SearchOver):
            for numbers in self._rounds():
                shown = (self._shown(number, editable) for number in self._passing(numbers))
                for edit in filter(None, shown):
                    has_found = True
                    self._runner.close()
                    yield edit
                    self._begin()
                if has_found:
                    break
        self._runner.close()

    def _begin(self) -> Plan:
        """In a new child: one that has seen other checks' inputs may have seen this one's answers."""
        self._runner.close()
        if not self._runner.child():
            raise _SearchOver
        exchange = self._runner.ask(self._order, [_size(self._failing) + IMPORT_SIZE])
        if exchange.fault or not (plan := decode(exchange.replies[0], Plan)):
            raise _SearchOver
        return plan

    def _rounds(self) -> Iterator[list[int]]:
        plan = self._begin()
        if plan.unedited.values:
            if self._is_right(self._failing, plan.unedited.values[0]):
                return  # then it fails by what other calls leave behind, and any edit would seem to mend it
            self._slowness = max(1, 4 * plan.unedited.steps / _usual_steps(self._failing))
        numbers = iter(range(MOST_EDITS))
        for count in plan.rounds:
            yield list(islice(numbers, max(count, 0)))

    def _passing(self, numbers: list[int]) -> Iterator[int]:
        for killer in self._killers:
            numbers = self._survivors(numbers, killer)
        while numbers:
            number, *numbers = numbers
            if killer_found := self._first_failure(number):
                self._killers.append(killer_found)
                numbers = self._survivors(numbers, killer_found)
            else:
                yield number

    def _survivors(self, numbers: list[int], call: Call) -> list[int]:
        patience = 1 if len(numbers) > _FEW else _PATIENCE
        runs = self._run(numbers, [call], patience)
        return [number for number, values in runs if values and self._is_right(call, values[0])]

    def _first_failure(self, number: int) -> Call | None:
        rest = [call for call in self._calls if call not in self._killers]
        sample = _sample(rest, _FEW)
        for calls in (sample, [call for call in rest if call not in sample]):
            for _, values in self._run([number], calls, _PATIENCE) if calls else ():
                for index, call in enumerate(calls):
                    if index >= len(values) or not self._is_right(call, values[index]):
                        return call
        return None

    def _run(
        self, numbers: list[int], calls: Sequence[Call], patience: int
    ) -> list[tuple[int, list[msgspec.Raw]]]:
        """An edit that kills the child gives no values, and the rest go to a new one."""
        tasks, size = [self._task(call, patience) for call in calls], sum(map(_size, calls))
        runs: list[Ran] = []
        while left := numbers[len(runs) :]:
            if self._steps_left <= 0:
                raise _SearchOver
            exchange = self._runner.ask(Try(left, tasks, self._steps_left), [size] * len(left))
            new = [decode(reply, Ran) or Ran([], 0) for reply in exchange.replies]
            self._steps_left -= sum(max(ran.steps, 0) for ran in new)
            runs += new
            if exchange.fault:
                runs.append(Ran([], 0))
                has_crashed = exchange.fault.verdict is Verdict.CRASHED
                self._steps_left -= _STEPS_OF_A_CRASH if has_crashed else _STEPS_OF_A_HANG
                self._begin()
        return [(number, ran.values) for number, ran in zip(numbers, runs, strict=True)]

    def _task(self, call: Call, patience: int) -> Task:
        steps = min(int(_usual_steps(call) * self._slowness * patience), MOST_STEPS)
        return Task(encoded(call, 0, self._limits).question, steps)

    def _is_right(self, call: Call, value: msgspec.Raw) -> bool:
        """Most edits give one of a few answers."""
        key = call, bytes(value)
        if key not in self._verdicts:
            try:
                decoded = encoded(call, 0, self._limits).likely.get(key[1]) or msgspec.msgpack.decode(value)
            except UNDECODABLE:
                return False
            self._verdicts[key] = self._verify(call, decoded)
        return self._verdicts[key]

    def _shown(self, number: int, editable: Collection[str]) -> Edit | None:
        exchange = self._runner.ask(Show(number), [0])
        if exchange.fault or not (shown := decode(exchange.replies[0], Shown)):
            raise _SearchOver
        place = self._runner.sources.place(shown.file, shown.line)
        is_small = 0 < shown.first <= shown.last + 1 and len(shown.text) < _LONGEST_EDIT
        if not (place and is_small and shown.file in editable):
            return None
        role = self._failing.function  # a whole program is its own function
        function = clean(shown.function) or (role if role in self._runner.order.scripts else "")
        return Edit(shown.file, shown.first, shown.last, shown.text, shown.label, place, function)


def _sample(calls: list[Call], count: int) -> list[Call]:
    return calls[:: max(len(calls) // count, 1)][:count]


def _size(call: Call) -> int:
    """A short walk may lie in a large maze."""
    return max(call.case.size, len(call.case.grid.cells) // 4) if call.case else 0


def _usual_steps(call: Call) -> int:
    return _STEPS_FOR_ANY_CALL + _STEPS_PER_CELL * _size(call)
