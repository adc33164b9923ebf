"""The lab as a plugin. What is slow to import waits until it is needed."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import ClassVar

from grader.api.lab import Judgement, Lab
from grader.api.program import Case, Files, Program
from grader.labs.wall_follower import judging, loading
from grader.labs.wall_follower.hooks import Hooks
from grader.maze.grid import Grid


class WallFollower(Lab):
    name = "wall-follower"
    weights: ClassVar[Mapping[str, int]] = {
        "turn_right": 5,
        "turn_left": 5,
        "wheres_ahead": 5,
        "move_forward": 5,
        "load_maze": 5,
        "path": 20,
        "duplicates": 25,
        "any_size": 10,
        "memory": 10,
        "run_time": 10,
    }
    hooks = Hooks
    tools = "grader.labs.wall_follower.tools:WallFollowerTools"
    folder = Path(__file__).parent
    adapters: ClassVar[Mapping[str, str]] = {"cpp": "grader.labs.wall_follower.cpp.program:open_program"}

    def fixed_cases(self) -> Iterable[Case]:
        from grader.labs.wall_follower import cases

        return cases.fixed_cases()

    def seeded_cases(self, seed: int) -> Iterable[Case]:
        from grader.labs.wall_follower import cases

        return cases.seeded_cases(seed)

    def case_for(self, name: str, grid: Grid) -> Case:
        from grader.labs.wall_follower import cases

        return cases.case_for(name, grid)

    def judge(self, program: Program, cases: Sequence[Case]) -> Judgement:
        return judging.judge(program, cases)

    def replay(self, program: Program, case: Case, cases: Sequence[Case]) -> Judgement:
        return judging.replay(program, case, cases)

    def reference(self) -> Files:
        return {"maze.py": (files("grader.reference") / "wall_follower" / "maze.py").read_bytes()}

    def read_maze(self, path: Path) -> Grid:
        from grader.maze.files import read_walled

        return read_walled(path)

    def write_maze(self, grid: Grid) -> str:
        return loading.maze_text(grid)
