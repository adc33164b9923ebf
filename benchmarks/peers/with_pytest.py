"""The checks for pytest."""

import pytest
from marking import CHECKS, once

marking = once()


@pytest.mark.parametrize("check", CHECKS)
def test_check(check):
    assert marking.marks()[check]
