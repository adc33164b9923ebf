"""`--csv`: a row of marks per student. An ungraded check is an empty cell, never a zero."""

import csv
import io
import re
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.model import Mark
from grader.core.storage import write_whole
from grader.grading.run import Run, needs_review, number
from grader.reports.causes import review_reasons
from grader.reports.rows import adjustment_lines, class_words, one_line

# Excel would drop the zeros of 0042, round a long number, and make a date of 3-4.
_MANGLED = re.compile(r"0[0-9]+|[0-9]{12,}|[0-9]+([-/:.eE][0-9]+)+")
# Where lists are separated by semicolons, Excel starts a cell after each.
_FORMULA = re.compile(r"(^|;)(?=[ \"]*[-=+@＝＋－＠])")


def write(run: Run, path: Path, words: Catalogue) -> None:
    checks = list(dict.fromkeys(check for mark in run.marks for check in mark.weights))
    said = class_words(words)
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    remarks = ["raw_score", "adjustments", "late", "submitted", "review", "path", "version", "seed"]
    remarks += ["near_miss", "not_reached"]
    rows.writerow(["name", "id", "lab", "score", "max_score", *checks, *remarks])
    for mark in run.marks:
        student = mark.student
        scores = [mark.score, mark.max_score, *map(mark.scores.get, checks), mark.raw_score]
        after = [
            " | ".join(adjustment_lines(mark, said)),
            "yes" if student.late else "",
            student.submitted,
            _review(mark, run.words_for(mark, words)),
            student.path,
            f"maze-grader {run.version}",
            str(run.assignment.seed),
            " ".join(check.id for check in mark.result.checks if check.status == "near-miss"),
            " ".join(check.id for check in mark.result.checks if check.status == "not-reached"),
        ]
        before = (student.name, student.id, mark.result.lab)
        rows.writerow([*map(_as_text, before), *map(number, scores), *map(_as_text, after)])
    write_whole(path, sheet.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read UTF-8


def _review(mark: Mark, words: Catalogue) -> str:
    return (" ".join(review_reasons(mark, words)) or "yes") if needs_review(mark) else ""


def _as_text(cell: str) -> str:
    cell = one_line(cell, 2000)
    return f'="{cell}"' if _MANGLED.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)
