"""The child's side of a search: lists edits, and runs the code with each. It never knows which is right."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from grader.core.text import squash
from grader.languages.python.slips.edits import Candidate, Text
from grader.languages.python.slips.listing import Evidence, blocks_of, candidates
from grader.languages.python.slips.showing import shown
from grader.languages.python.slips.snapshot import Snapshot
from grader.languages.python.slips.switching import Steps, counting_steps, switch_to, switches
from grader.languages.python.slips.wire import MOST_EDITS, Begin, Plan, Ran, Shown, Task, Try
from grader.languages.python.statements import Statement, compiled
from grader.languages.python.submission import Submission
from grader.languages.python.wire import Hook, Response

_EDITS_IN_A_ROUND = 200
_CHARACTERS_OF_AN_EDIT = 120  # one that has more to compile counts as several
_COST_OF_LOADING = 3
_LOADING_STEPS = 20_000
_STEPS_AT_A_LIMIT = 100_000  # what an edit that runs into a limit is charged
_SPARE_DEPTH = 100


class EditTrials:
    def __init__(self, submission: Submission, order: Begin) -> None:
        self._submission, self._importer = submission, submission.importer
        self._recursion_limit = sys.getrecursionlimit()
        files = [*order.editable, *order.given]
        paths = {file: self._importer.path_of(file) for file in files}
        blocks = {
            file: blocks_of(Text(file, self._importer.source(path)), path) for file, path in paths.items()
        }
        self._unedited = {
            paths[file]: [each for block in blocks[file] for each in block.statements] for file in files
        }
        self._in_place: Mapping[int, Candidate] = {}
        self._snapshot: Snapshot | None = None
        self._loading_steps = 0
        ran, self._evidence = self._run_unedited(order)
        hooks = submission.hooks.signatures
        wanted = hooks.get(order.role, Hook("main", [], []))
        others = {squash(hook.spelling) for hook in hooks.values()} - {squash(wanted.spelling)}
        every_block = [block for file in files for block in blocks[file]]
        self._candidates = candidates(every_block, order.editable, wanted, others, self._evidence)
        self.plan = Plan(ran, _rounds(self._candidates))

    def _run_unedited(self, order: Begin) -> tuple[Ran, Evidence]:
        self._importer.edited = self._unedited
        with self._tracing() as loaded:
            Steps(_LOADING_STEPS)
            loading = self._submission.load()
        with self._tracing() as called:
            answer, steps = self._answer(order.task)
        troubles = [answer.trouble, *loading.troubles] if answer.trouble else loading.troubles
        is_found = order.role in loading.found or order.role in self._submission.order.scripts
        return Ran([] if answer.trouble else [answer.value], steps), Evidence(
            called, loaded, troubles, is_found
        )

    @contextmanager
    def _tracing(self) -> Iterator[dict[str, set[int]]]:
        """Collects the lines that run, by file."""
        lines: dict[str, set[int]] = defaultdict(set)
        files = {self._importer.path_of(file): file for file in self._submission.order.modules}

        def trace(frame: FrameType, event: str, _: object) -> Any:
            file = files.get(frame.f_code.co_filename)
            if file and event == "line":
                lines[file].add(frame.f_lineno)
            return trace if file else None

        sys.settrace(trace)
        try:
            yield lines
        finally:
            sys.settrace(None)

    def try_all(self, order: Try) -> Iterator[Ran]:
        steps_left = order.steps_left
        for number in order.edits:
            ran = self._try(number, order) if steps_left > 0 else Ran([], 0)
            steps_left -= ran.steps
            yield ran

    def _try(self, number: int, order: Try) -> Ran:
        ran, self._loading_steps = Ran([], 0), 0
        switch_to(number)
        if self._put_in_place(number, order.edits):
            for task in order.tasks:
                if self._snapshot:
                    self._snapshot.restore()
                answer, steps = self._answer(task)
                ran.steps += steps
                if answer.trouble:
                    break
                ran.values.append(answer.value)
        ran.steps += self._loading_steps
        return ran

    def _answer(self, task: Task) -> tuple[Response, int]:
        steps = Steps(task.steps)
        sys.setrecursionlimit(min(self._recursion_limit, _SPARE_DEPTH + task.steps))
        answer = self._submission.answer(task.question)
        sys.setrecursionlimit(self._recursion_limit)
        if answer.trouble and answer.trouble.kind in ("out-of-memory", "answer-too-large"):
            return answer, _STEPS_AT_A_LIMIT
        if answer.trouble and answer.trouble.kind == "endless-recursion":
            return answer, task.steps
        return answer, steps.taken

    def _put_in_place(self, number: int, round_: Sequence[int]) -> bool:
        """Load the code with this edit, and with the rest of its round that can be switched to."""
        candidate = self._candidates[number]
        if number not in self._in_place:
            sharing = [each for each in round_ if each >= number and self._candidates[each].host]
            group = sharing if candidate.host else [number]
            while not self._compile({each: self._candidates[each] for each in group}):
                if len(group) == 1:
                    return False
                group = group[: len(group) // 2]  # one of them is not Python
        elif not candidate.is_among(self._evidence.loaded) and self._snapshot:
            return True
        self._load(candidate)
        return True

    def _load(self, candidate: Candidate) -> None:
        steps = Steps(_LOADING_STEPS)
        self._submission.load()
        self._loading_steps = steps.taken
        self._snapshot = None
        if candidate.host and not candidate.is_among(self._evidence.loaded):
            self._snapshot = Snapshot(list(self._importer.modules.values()), self._submission.hooks.instances)

    def _compile(self, group: Mapping[int, Candidate]) -> bool:
        by_block: dict[tuple[Text, tuple[int, int]], dict[int, Candidate]] = defaultdict(dict)
        for number, candidate in group.items():
            by_block[candidate.text, candidate.lines][number] = candidate
        edited = dict(self._unedited)
        for (text, (first, last)), members in by_block.items():
            path = self._importer.path_of(text.file)
            alone = [splice for each in members.values() if not each.host for splice in each.change.splices]
            source = text.spliced_lines(alone or switches(text, members), first, last)
            code = compiled(counting_steps(source), path)
            if not isinstance(code, CodeType):
                return False
            replaced = [each for each in edited[path] if first <= each.first <= last]
            kept = [each for each in edited[path] if not first <= each.first <= last]
            new = Statement(first, last, code, replaced[0].defines)
            edited[path] = sorted([*kept, new], key=lambda each: each.first)
        self._importer.edited, self._in_place = edited, group
        return True

    def show(self, number: int) -> Shown:
        return shown(self._candidates[number])


def _rounds(found: Sequence[Candidate]) -> list[int]:
    rounds: list[int] = []
    cost = 0
    for candidate in found:
        if cost >= MOST_EDITS:
            break
        if cost // _EDITS_IN_A_ROUND >= len(rounds):
            rounds.append(0)
        rounds[-1] += 1
        cost += 1 + candidate.size // _CHARACTERS_OF_AN_EDIT + (0 if candidate.host else _COST_OF_LOADING)
    return rounds
