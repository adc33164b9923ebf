"""How a program that solves a maze file is best started, and whether what it prints can be trusted."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from grader.api.dialogue import FileScript, MazeText
from grader.api.execution import Executable, Execution, Job
from grader.api.program import Call, Case
from grader.console.base import executions, unmarked
from grader.console.notation import plain
from grader.console.paths import is_legal, without_repeats
from grader.console.walks import Coordinates, Numbers, Printed, WalkStyle, learn_style
from grader.core.model import Finding
from grader.maze.grid import Grid

_AGREEMENTS = ("y\n", "1\n", "2\n")  # to a question before the route
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d]{2,}")
_DOWN = re.compile(r"down|south|[下南↓]", re.IGNORECASE)
_LETTERED_MOVES = re.compile(r"(?:[dlurnesw][^a-z()]{0,4}){12}", re.IGNORECASE)
_FEWEST_DOWNS, _FEWEST_NUMBERS = 4, 12  # that the route of a sample takes to tell


class Start(Struct, frozen=True):
    """How a program is started on a maze."""

    main: bool = False  # through the student's own, instead of calling the loader and the solver
    keys: str = ""
    packed: bool = False  # the file has nothing between its cells
    sets_size: bool = False

    def job(self, script: FileScript, case: Case, halt_on_overflow: bool = False) -> Job:
        grid = case.grid
        calls = [Call(script.load, (script.file,), case), Call(script.solve, (), case)]
        if self.sets_size:
            calls.insert(1, Call(script.set_size, (grid.width, grid.height), case))
        pauses = "" if self.main else "\n\n" * case.size  # it may wait for Enter at every step
        text = replace(script.text, separator="") if self.packed else script.text
        return Job(
            calls=() if self.main else calls,
            arguments=[script.file] if self.main else (),
            files={script.file: _file(text, grid)},
            keys=self.keys + pauses,
            size=case.size + len(grid.cells) // 50,
            halt_on_overflow=halt_on_overflow,
            case=case,
        )


@lru_cache(maxsize=1024)
def _file(text: MazeText, grid: Grid) -> bytes:
    return text.write(grid).encode()


# Most ways of starting a program make it print the same.
_learned_style = lru_cache(maxsize=16)(learn_style)


class Rehearsal:
    """The samples, under one way of starting."""

    def __init__(self, executable: Executable, script: FileScript, start: Start, hurried: bool) -> None:
        self.start = start
        self.runs: list[Execution] = []
        self._samples: list[tuple[str, Case]] = []
        jobs = (replace(start.job(script, case), hurried=hurried) for case in script.samples)
        for case, run in zip(script.samples, executions(executable, jobs), strict=True):
            self.runs.append(run)
            if run.hung:
                break
            self._samples.append((plain(run.output), case))
        self._learned = _learned_style(tuple(self._samples))
        self.style = self._learned or WalkStyle()
        self._read = [(self.style.read(text, case), case) for text, case in self._samples]
        self.routes = sum(printed.route == case.key["route"] for printed, case in self._read)
        self.walks = sum(is_legal(printed.walk, case) for printed, case in self._read)
        self.waits = any(run.wanted_keys for run in self.runs)

    def unreadable(self, waits: bool) -> Finding | None:
        """Why no path can be had from this program, if it runs to its end and none can."""
        if self.walks or self.routes or any(run.fault for run in self.runs):
            return None
        if self._learned or any(len(printed.walk) > 2 for printed, _ in self._read):
            is_sure = all(self._is_plainly_read(*each) for each in self._read)
            return None if is_sure else unmarked("may-be-misread")
        # Words that are the same for every maze cannot be a path in any notation.
        is_silent = len({_NUMBER.sub("", text) for text, _ in self._samples}) == 1
        if is_silent and not waits and not any(run.written for run in self.runs):
            return Finding("prints-no-path")
        return unmarked("output-not-understood")

    def _is_plainly_read(self, printed: Printed, case: Case) -> bool:
        """Whether a wrong path is surely the program's, and not our reading of it."""
        walk = case.key["walk"]
        if set(printed.walk) <= set(walk):
            return len(printed.walk) <= len(walk)  # a longer one is several lists run together
        return isinstance(self.style.walk, Coordinates) and printed.walk[0] == walk[0]

    def may_tell_route(self, waits: bool) -> bool:
        """Whether only the walk was read, while the route may be in words, in a file or behind a question."""
        if not self._read or not all(_is_only_a_walk(*each) for each in self._read):
            return False
        rests = [self._besides_the_walk(text) for text, _ in self._samples]
        return (
            waits
            or any(run.written for run in self.runs)
            or len({frozenset(_WORD.findall(rest)) for rest in rests}) > 1
            or any(map(_may_list_a_route, rests))
        )

    def _besides_the_walk(self, text: str) -> str:
        reader = self.style.walk
        if isinstance(reader, Numbers):
            return _NUMBER.sub("", text)
        if isinstance(reader, Coordinates):
            return "\n".join(line for line in text.split("\n") if not reader.notation.pattern.search(line))
        return text


def _is_only_a_walk(printed: Printed, case: Case) -> bool:
    """A legal path with backtracking in it, by whichever hand, and nothing shorter after it."""
    steps = without_repeats(printed.route)
    return steps == without_repeats(printed.walk) and len(set(steps)) < len(steps) and is_legal(steps, case)


def _may_list_a_route(text: str) -> bool:
    return (
        len(_DOWN.findall(text)) >= _FEWEST_DOWNS
        or len(_NUMBER.findall(text)) >= _FEWEST_NUMBERS
        or bool(_LETTERED_MOVES.search(text))
    )


def _starts(executable: Executable, script: FileScript, tried: list[Rehearsal]) -> Iterator[Start]:
    """Each is worth trying after those in `tried`, which grows meanwhile."""

    def is_loaded() -> bool:
        return any(each.walks == len(script.samples) for each in tried)

    name = script.file + "\n"
    is_direct = script.load in executable.roles and script.solve in executable.roles
    if is_direct:
        yield Start()
    if executable.has_main:
        yield Start(main=True, keys=name)
        if not all(run.fault for run in tried[-1].runs) or not is_direct:
            yield from (Start(main=True, keys=keys) for keys in ("1\n" + name, name + "1\n"))
    if is_direct and not is_loaded():
        yield Start(packed=True)
    if is_direct and not is_loaded() and script.set_size in executable.roles:
        yield Start(sets_size=True)
    if is_direct and tried[0].waits:
        yield from (Start(keys=keys) for keys in _AGREEMENTS)


def rehearse(executable: Executable, script: FileScript) -> tuple[Rehearsal, bool]:
    """The first start that gives the route, or else the first that gets furthest.

    Also whether the program kept waiting for keys, however it was answered.
    """
    tried: list[Rehearsal] = []
    for start in _starts(executable, script, tried):
        # A sample takes no time, so one long wait is enough.
        hurried = any(run.hung for each in tried for run in each.runs)
        tried.append(Rehearsal(executable, script, start, hurried))
        if tried[-1].routes == len(script.samples):
            break
    best = max(tried, key=lambda each: (each.routes, each.walks))
    return best, all(each.waits for each in tried if each.start.main == best.start.main)
