"""A third lab: count the dead ends of a maze."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from grader import hookimpl, hookspec
from grader.api.lab import Judgement, Lab
from grader.api.program import Call, Case, Program
from grader.api.trial import Attempt, Examiner, case_of, every_failure, shown
from grader.core.model import CheckResult, Finding
from grader.maze.grid import Grid
from grader.maze.picture import crop

CAUSES = {"doors-counted": every_failure(lambda attempt: attempt.value == attempt.case.key["count"] + 2)}


class Hooks:
    @hookspec
    def count_dead_ends(self, rows: list[str]) -> int:
        """How many open cells off the border have just one open cell beside, above or below them."""


def make_case(name: str, group: str, grid: Grid) -> Case:
    def ways_out(row: int, column: int) -> int:
        return sum(grid.is_open(row + step, column) + grid.is_open(row, column + step) for step in (-1, 1))

    inner = [(row, column) for row in range(1, grid.height - 1) for column in range(1, grid.width - 1)]
    count = sum(grid.is_open(*cell) and ways_out(*cell) == 1 for cell in inner)
    return Case(name, group, grid, size=len(grid.cells), key={"count": count})


def difference(attempt: Attempt) -> Finding:
    facts = {"given": shown(attempt.value), "expected": attempt.case.key["count"]}
    return Finding("wrong-count", facts, picture=crop(attempt.case.grid))


class DeadEnds(Lab):
    name = "dead-ends"
    weights: ClassVar[Mapping[str, int]] = {"count": 10}
    hooks = Hooks
    folder = Path(__file__).parent

    def fixed_cases(self) -> Iterator[Case]:
        yield make_case("tiny-1", "tiny", Grid.from_rows(["#.##", "#..#", "#.##"]))

    def seeded_cases(self, seed: int) -> Iterator[Case]:
        from grader.maze.dice import Dice  # late, so that numpy does not slow every start
        from grader.maze.generators import tree_maze

        dice = Dice(seed, self.name)
        for side in range(5, 20, 2):
            yield make_case(f"random-{side}", "random", tree_maze("prim", side + 4, side, dice))

    def judge(self, program: Program, cases: Sequence[Case]) -> Judgement:
        calls = [Call("count_dead_ends", (case.grid.rows(),), case) for case in cases]
        trial = Examiner(program).trial(calls, lambda call, value: value == case_of(call).key["count"])
        check = CheckResult.of("count", *trial.findings(difference, CAUSES))
        return Judgement([check], trial.tallies("count"))


@hookimpl
def grader_labs() -> list[Lab]:
    return [DeadEnds()]
