"""The checks for pytest."""

import pytest
from marking import CHECKS, mark


@pytest.mark.parametrize("check", CHECKS)
def test_check(check):
    assert mark("maze.py")[0][check]
