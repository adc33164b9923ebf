"""The verdict on run time, with made-up clocks so that no test depends on real time."""

import random

import pytest

from grader.api.program import Call, Case, Outcome
from grader.engine.examiner import Examiner
from grader.engine.growth import measure_growth
from grader.maze.grid import Grid

RUNGS = [
    Call("f", (), Case("", "ladder" if rung < 6 else "reserve", Grid(1, 1, "."), 12 * 4**rung, {}))
    for rung in range(7)
]


class Clocked:
    """Right up to `largest`, at a cost that noise can only raise."""

    def __init__(self, cost, seed, largest=10**9):
        self.cost, self.chance, self.largest = cost, random.Random(seed), largest

    def run(self, calls, apart):
        size = calls[0].case.size
        spike = self.chance.choice([0, 0, 0, 0, 0.003])
        return [Outcome(size <= self.largest, seconds=self.cost(size) * self.chance.uniform(1, 1.8) + spike)]

    def lacks(self, function):
        return None

    def restart(self):
        pass


def verdict(program):
    finding = measure_growth(Examiner(program), RUNGS, lambda _, value: value).finding
    return finding and finding.label


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        (lambda n: 5e-5 + 1e-7 * n, None),
        (lambda n: 1e-4 * n, None),
        (lambda n: 0.05 + 1e-6 * n, None),
        (lambda n: 1e-7 * n * n.bit_length(), None),
        (lambda n: 5e-5 + 1e-7 * n + 2e-9 * n * n, "cost-grows-too-fast"),
        (lambda n: 5e-5 + 5e-7 * n + 1e-9 * n * n, "cost-grows-too-fast"),
    ],
)
def test_noise_does_not_change_the_verdict(cost, expected):
    assert {verdict(Clocked(cost, seed)) for seed in range(300)} == {expected}


@pytest.mark.parametrize(("largest", "expected"), [(100, "too-few-sizes"), (400, None)])
def test_it_is_judged_on_the_sizes_that_are_solved(largest, expected):
    assert verdict(Clocked(lambda n: 0.01 + 1e-6 * n, 0, largest)) == expected
