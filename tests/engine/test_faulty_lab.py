"""A fault in a plugin's lab leaves its own check ungraded, and nothing else."""

from dataclasses import replace
from pathlib import Path

from support import RIGHT, check_of, lost, with_body

from grader import hookimpl
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.labs.wall_follower.lab import wall_follower
from grader.settings.assignment import Assignment


def careless(call, value):
    return len(value) > 0


class Plugin:
    @hookimpl
    def grader_labs(self):
        lab = wall_follower()
        checks = [
            replace(check, verify=careless) if check.id == "load_maze" else check for check in lab.checks
        ]
        return [
            replace(
                lab,
                name="careless",
                folder=Path(__file__).parent,
                checks=checks,
                reference=dict,
                variant=None,
            )
        ]


def test_a_verifier_that_raises_costs_only_its_check_and_names_its_line(grade, grader):
    using = Grader(Plugins(Plugin()), Assignment("careless"), grader.sandbox, Cache(None))
    result = grade(with_body("load_maze", "return None", RIGHT), using)
    (finding,) = check_of(result, "load_maze").findings
    assert lost(result) == {"load_maze"} and not finding.verdict.graded
    assert f"test_faulty_lab.py, line {careless.__code__.co_firstlineno + 1}" in finding.params["error"]
