"""`--csv`: a row of marks per student. An ungraded check is an empty cell, never a zero."""

import csv
import io
from pathlib import Path

from grader.catalogue import Catalogue
from grader.run import Run, number
from grader.storage import write_whole
from grader.text import clean


def write(run: Run, path: Path, words: Catalogue) -> None:
    checks = list(dict.fromkeys(check for mark in run.marks for check in mark.weights))
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(["name", "lab", "score", "max_score", *checks])
    for mark in run.marks:
        scores = [mark.score, mark.max_score, *map(mark.scores.get, checks)]
        rows.writerow([_as_text(mark.student.name), mark.result.lab, *map(number, scores)])
    write_whole(path, sheet.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read UTF-8


def _as_text(cell: str) -> str:
    cell = clean(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
