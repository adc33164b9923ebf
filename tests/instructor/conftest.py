import csv
from pathlib import Path

import pytest

from grader.cli.main import main


@pytest.fixture
def evening(tmp_path, monkeypatch, capsys):
    """Runs `grade` in an empty folder, and gives the exit status, the output and the rows of the CSV."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        marks = tmp_path / "marks.csv"
        marks.unlink(missing_ok=True)
        status = main([*map(str, arguments), "--csv", str(marks)])
        said = "".join(capsys.readouterr())
        rows = list(csv.DictReader(Path(marks).read_text("utf-8-sig").splitlines())) if marks.exists() else []
        return status, said, rows

    return run
