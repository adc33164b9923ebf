"""The checks for pytest."""

import pytest
from marking import CHECKS, SINGLE_CASES, once

marking = once()

if SINGLE_CASES:

    @pytest.mark.parametrize("number", SINGLE_CASES)
    def test_case(number):
        assert marking.next_case()


@pytest.mark.parametrize("check", CHECKS)
def test_check(check):
    assert marking.marks()[check]
