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

    def example(name, seed=0):
        if (name, seed) not in made:
            assignment = read_assignment(ROOT / "examples" / name / "grader.toml", plugins.labs, None)
            made[name, seed] = Grader(plugins, replace(assignment, seed=seed, solution={}), grader.sandbox, Cache(None))
        return made[name, seed]

    return example


@pytest.fixture
def described(grader, plugins, tmp_path):
    """A grader for the settings in this text."""

    def described(text):
        (tmp_path / "grader.toml").write_text(text)
        assignment = read_assignment(tmp_path / "grader.toml", plugins.labs, None)
        return Grader(plugins, assignment, grader.sandbox, Cache(None))

    return described
