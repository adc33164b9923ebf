"""A Gradescope autograder: unittest with gradescope-utils, printing results.json."""

import sys
import unittest

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from marking import CHECKS, mark


def test_for(check):
    def test(self):
        self.assertTrue(mark("maze.py")[0][check])

    test.__doc__ = check
    return weight(1)(test)


Checks = type("Checks", (unittest.TestCase,), {f"test_{check}": test_for(check) for check in CHECKS})
JSONTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))
