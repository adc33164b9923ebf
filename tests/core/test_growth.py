"""The verdict on run time. Noise is tried on made-up clocks."""

import random

import networkx
import pytest
from support import ROOT, lost

from grader.api.program import Call, Case, Outcome
from grader.engine.examiner import Examiner
from grader.engine.growth import measure_growth
from grader.labs.search import ladders as search_ladders
from grader.labs.wall_follower import ladders as wall_ladders
from grader.maze.dice import Dice
from grader.maze.grid import Grid

STEEP = "cost-grows-too-fast"
# The wall-follower's sizes.
CASES = [
    Case(f"ladder-{shape}-{size}", group, Grid(1, 1, "."), size, {"shape": shape})
    for shape, group, sizes in (
        ("tall", "ladder", (14, 35, 176, 1583, 12_599)),
        ("tall", "reserve", (32_047, 88_215)),
        ("wide", "ladder", (303, 2579)),
        ("wide", "reserve", (10_329, 30_993)),
    )
    for size in sizes
]


class Clocked:
    """Right up to `largest`. Its speed drifts by up to 1.8 times, and now and then a call is held up."""

    def __init__(self, cost, seed=None, largest=10**9, shapes=("tall", "wide")):
        self.cost, self.largest, self.shapes = cost, largest, shapes
        self.chance = None if seed is None else random.Random(seed)
        self.slowness, self.asked = 1, []

    def run(self, calls, apart):
        case = calls[0].case
        self.asked.append(case)
        seconds = 4e-5 + (self.cost(case.size) if case.key["shape"] in self.shapes else 2e-7 * case.size)
        if self.chance:
            if self.chance.random() < 0.3:
                self.slowness = self.chance.choice([1, self.chance.uniform(1, 1.8)])
            seconds = seconds * self.slowness + self.chance.choice([0] * 9 + [0.001])
        return [Outcome(case.size <= self.largest, seconds=seconds)]

    def lacks(self, function):
        return None

    def restart(self):
        pass


def calls_for(cases):
    return [Call("f", (), case) for case in cases]


def growth(program):
    return measure_growth(Examiner(program), CASES, calls_for, lambda _, value: value)


def verdict(program):
    finding = growth(program).finding
    return finding and finding.label


COSTS = {
    "linear": (lambda n: 1e-7 * n, None),
    "much work a step": (lambda n: 2e-5 * n, None),
    "very much work a step": (lambda n: 2e-4 * n, None),
    "slow to start": (lambda n: 0.05 + 1e-6 * n, None),
    "n log n": (lambda n: 1e-7 * n * n.bit_length(), None),
    "outgrows the caches": (lambda n: n * (1.5e-6 if n > 50_000 else 7e-7), None),
    "searches a list": (lambda n: 1e-7 * n + 1e-9 * n * n, STEEP),
    "shifts a list": (lambda n: 2e-7 * n + 4e-11 * n * n, STEEP),
    "copies an array": (lambda n: 1.5e-6 * n + 2.5e-10 * n * n, STEEP),
    "wastes time on small mazes": (lambda n: 1e-7 * n + 1e-10 * n * n + (0.05 if n < 5000 else 0), STEEP),
    "is padded to look linear": (lambda n: 5e-10 * n * max(n, 14_000), STEEP),
}


@pytest.mark.parametrize("name", COSTS)
def test_noise_does_not_change_the_verdict(name):
    cost, expected = COSTS[name]
    assert {verdict(Clocked(cost, seed)) for seed in range(300)} == {expected}


def test_a_heap_that_misses_the_caches_of_a_busy_machine_passes():
    seconds_a_step = {12_599: 7e-7, 32_047: 1.2e-6, 88_215: 2.2e-6}
    assert verdict(Clocked(lambda n: n * seconds_a_step.get(n, 5e-7), shapes=["tall"])) is None


def test_noise_does_not_change_the_verdict_on_answers_that_need_reading():
    def finding(seed):
        examiner = Examiner(Clocked(lambda n: 2e-5 * n, seed), read=lambda _, value: [value])
        return measure_growth(examiner, CASES, calls_for, lambda _, claim: claim == [True]).finding

    assert {finding(seed) for seed in range(300)} == {None}


def test_growth_on_one_shape_is_enough():
    assert verdict(Clocked(lambda n: 2e-9 * n * n, shapes=["wide"])) == STEEP


def test_a_plainly_linear_program_climbs_each_ladder_once_and_no_further():
    program = Clocked(lambda n: 3e-7 * n)
    assert verdict(program) is None
    assert program.asked == [case for case in CASES if case.group == "ladder"]


def test_a_wrong_answer_on_a_reserve_rung_costs_nothing():
    program = Clocked(lambda n: 1e-5 * n, largest=20_000)
    measured = growth(program)
    assert any(case.size > 20_000 for case in program.asked)
    assert measured.trial.ok and not measured.finding


@pytest.mark.parametrize(("largest", "expected"), [(100, "too-few-sizes"), (400, None)])
def test_it_is_judged_on_the_sizes_that_are_solved(largest, expected):
    assert verdict(Clocked(lambda n: 0.01 + 1e-6 * n, largest=largest)) == expected


def graph_of(grid):
    graph = networkx.grid_2d_graph(grid.height, grid.width)
    return graph.subgraph(cell for cell in graph if grid.is_open(*cell))


@pytest.mark.parametrize("largest", [(49, 49), (20, 20), (21, 60), (50, 22)])
def test_the_searches_ladders_are_seeded_solvable_and_within_the_promise(largest):
    first, second = ([grid for *_, grid in search_ladders.rungs(Dice(seed), largest)] for seed in (1, 2))
    assert first[3] != second[3] and first[-1] != second[-1]
    for grid in first:
        assert grid.height <= largest[0] and grid.width <= largest[1]
        assert networkx.has_path(graph_of(grid), (0, 0), (grid.height - 1, grid.width - 1))


def test_the_wall_followers_ladders_are_seeded():
    first, second = ([grid for *_, grid in wall_ladders.rungs(Dice(seed))] for seed in (1, 2))
    assert all(one != other for one, other in zip(first[2:], second[2:], strict=True))


@pytest.mark.parametrize(
    "name",
    [
        "linear-eight-way-recursion-through-any",
        "quadratic-eight-way-visited-list",
        "quadratic-np-append",
        "quadratic-padded-on-small-mazes",
        "quadratic-slice-copy",
    ],
)
def test_a_borderline_program(grade, name):
    """benchmarks/stability.py grades all of them fifty times."""
    result = grade((ROOT / "tests/data/run-time" / name / "maze.py").read_bytes())
    assert lost(result) == ({"run_time"} if name.startswith("quadratic") else set())
