"""No right answer fails."""

import pytest
from support import ROOT, lost

from grader.cli.options import find_hand_ins

SOLUTIONS = sorted(path for path in (ROOT / "tests/data/solutions").iterdir() if path.is_dir())


@pytest.mark.parametrize("folder", SOLUTIONS, ids=lambda folder: folder.name)
def test_full_marks(grader, folder):
    (result,) = grader.grade_all(find_hand_ins([folder], grader.plugins).hand_ins)
    assert lost(result) == set()
