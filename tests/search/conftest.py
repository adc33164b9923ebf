from decimal import Decimal

import pytest
from msgspec.structs import replace
from support import ROOT

from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.settings.reading import read_assignment


@pytest.fixture(scope="session")
def example(grader, plugins):
    """A grader for one of the example assignments."""
    made = {}

    def example(name, seed=0, near_miss=0.5):
        if (name, seed, near_miss) not in made:
            assignment = read_assignment(ROOT / "examples" / name / "grader.toml", plugins.labs, None)
            made[name, seed, near_miss] = Grader(
                plugins,
                replace(assignment, seed=seed, near_miss=Decimal(near_miss), solution={}),
                grader.sandbox,
                Cache(None),
            )
        return made[name, seed, near_miss]

    return example


@pytest.fixture
def described(grader, plugins, tmp_path):
    """A grader for the settings in this text."""

    def described(text):
        (tmp_path / "grader.toml").write_text(text)
        assignment = read_assignment(tmp_path / "grader.toml", plugins.labs, None)
        return Grader(plugins, assignment, grader.sandbox, Cache(None))

    return described
