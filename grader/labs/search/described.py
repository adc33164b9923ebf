"""A lab made from its description."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from grader.api.check import Answers, Check, Memory, RunTime, is_plain
from grader.api.lab import Lab
from grader.api.program import Call, Case
from grader.api.tables import answers_named, exact
from grader.core.lazy import lazy
from grader.labs.search import diagnoses, matching, posing
from grader.labs.search.demands import Demand
from grader.labs.search.description import ABOUT_ANOTHER, CheckTable, MazeTable, read_description
from grader.labs.search.reading import AnswerReader
from grader.labs.search.routes import is_dead
from grader.labs.search.samples import sample_answer

_CASES = "grader.labs.search.cases"
_FRAMES_PER_CELL = 4


def describe(bare: Lab, tables: Mapping[str, Any]) -> Lab:
    description = read_description(tables)
    maze = description.maze
    own = {name: check for name, check in description.checks.items() if check.demand not in ABOUT_ANOTHER}
    answers = {name: _answers(name, check, maze) for name, check in own.items()}
    checks = [
        answers.get(name) or _about_another(name, check, list(answers.values()))
        for name, check in description.checks.items()
    ]
    base = next(iter(own.values())).base
    return replace(
        bare,
        signatures=tuple(posing.signature(name, check, maze) for name, check in own.items()),
        checks=tuple(checks),
        fixed_cases=lazy(f"{_CASES}:described_cases", seed=None, bounds=description.bounds),
        seeded_cases=lazy(f"{_CASES}:described_cases", bounds=description.bounds),
        read_maze=partial(posing.read_maze, maze=maze, base=base),
        write_maze=partial(posing.write_maze, maze=maze, base=base),
        case_for=lazy(f"{_CASES}:described_case", bounds=description.bounds),
        recursion_limit=1000 + _FRAMES_PER_CELL * maze.largest[0] * maze.largest[1],
        matches=tuple(name for name, check in own.items() if check.demand == "match"),
        facts={
            "description": description,
            "sample_answer": partial(sample_answer, maze=maze),
            "files_mark_ends": bool(posing.marked_in_files(maze)),
        },
    )


def _answers(name: str, check: CheckTable, maze: MazeTable) -> Answers:
    demand = Demand(check)

    def suits(case: Case) -> bool:
        if is_dead(case) and not check.has_dead_mazes:
            return False
        return not demand.is_ordered or check.must in case.key

    def calls(case: Case) -> Iterator[Call]:
        if suits(case):
            yield posing.call_on(case, name, check, maze)

    answers = Answers(
        name,
        exact(check.points),
        name,
        calls,
        demand.is_met,
        demand.difference,
        covers=lambda case: is_plain(case) and suits(case),
        idle=(lambda call: None, lambda call: True),
        may_be_slow=lambda case: not case.key["gentle"],
        in_table=True,
    )
    if check.demand == "match":
        read = partial(matching.without_layout, is_printed=check.run is not None)
        idle = (*answers.idle, lambda call: False)
        return replace(answers, read=read, verify=matching.matches, difference=matching.difference, idle=idle)
    read = partial(AnswerReader(check, maze, demand.is_met).read)
    return replace(answers, read=read, causes=demand.causes(), other_forms=demand.other_forms())


def _about_another(name: str, check: CheckTable, others: list[Answers]) -> Check:
    of = answers_named(check.of, others, f"checks.{name}.of")
    if check.demand == "linear":
        return RunTime(name, exact(check.points), of=(of,), needs=of, causes=diagnoses.SLOW)
    return Memory(name, exact(check.points), of=(of,), needs=of)
