"""The lab as a plugin. What is slow to import waits until it is needed."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import ClassVar

from grader.api.lab import Judgement, Lab
from grader.api.program import Case, Files, Program
from grader.labs.eight_way.hooks import Hooks
from grader.maze.grid import Grid


class EightWay(Lab):
    name = "eight-way"
    weights: ClassVar[Mapping[str, int]] = {
        "generate": 15,
        "find_path": 20,
        "shortest_path": 25,
        "dead_maze": 10,
        "render": 10,
        "save_path": 10,
        "run_time": 10,
    }
    hooks = Hooks
    folder = Path(__file__).parent
    recursion_limit = 10_000  # a route through all of the largest maze, at up to four frames a cell
    adapters: ClassVar[Mapping[str, str]] = {"cpp": "grader.labs.eight_way.cpp.program:open_program"}
    tools = "grader.labs.eight_way.tools:EightWayTools"

    def recognise(self, source: bytes) -> int:
        """A console program has no fixed names, but it prints the lab's symbols."""
        encodings = ("utf-8", "gbk")
        signs = sum(any(sign.encode(name) in source for name in encodings) for sign in ("☆", "▲", "无解"))
        return max(super().recognise(source), signs)

    def fixed_cases(self) -> Iterable[Case]:
        from grader.labs.eight_way import cases

        return cases.fixed_cases()

    def seeded_cases(self, seed: int) -> Iterable[Case]:
        from grader.labs.eight_way import cases

        return cases.seeded_cases(seed)

    def case_for(self, name: str, grid: Grid) -> Case:
        from grader.labs.eight_way import cases

        return cases.case_for(name, grid)

    def judge(self, program: Program, cases: Sequence[Case]) -> Judgement:
        from grader.labs.eight_way import judging

        return judging.judge(program, cases)

    def replay(self, program: Program, case: Case, cases: Sequence[Case]) -> Judgement:
        from grader.labs.eight_way import judging

        return judging.replay(program, case)

    def reference(self) -> Files:
        return {"maze.py": (files("grader.reference") / "eight_way" / "maze.py").read_bytes()}

    def read_maze(self, path: Path) -> Grid:
        from grader.maze.files import read_digits

        return read_digits(path)

    def write_maze(self, grid: Grid) -> str:
        from grader.labs.eight_way.grids import digit_lines

        return "".join(f"{line}\n" for line in [f"{grid.height} {grid.width}", *digit_lines(grid)])
