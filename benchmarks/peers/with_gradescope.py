"""A Gradescope autograder: unittest with gradescope-utils, printing results.json."""

import sys
import unittest

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from marking import CHECKS, once

marking = once()


def test_for(name, passes):
    def test(self):
        self.assertTrue(passes())

    test.__doc__ = name
    return weight(1)(test)


tests = {f"test_check_{name}": test_for(name, lambda name=name: marking.marks()[name]) for name in CHECKS}
Checks = type("Checks", (unittest.TestCase,), tests)
JSONTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))
