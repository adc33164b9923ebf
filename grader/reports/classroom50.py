"""`--classroom50`: result.json, which takes whole numbers only."""

import json
import os
from collections.abc import Collection
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.storage import write_whole
from grader.grading.run import Run, so_far
from grader.reports.plain import earned, only_mark, row_text
from grader.reports.rows import check_rows

# The keys that repeat a variable of the service's. The entry script has this table too, for a failed install.
VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "owner": "OWNER",
    "assignment_type": "ASSIGNMENT_TYPE",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}
SCHEMA = "classroom50/result/v1"


def write(run: Run, path: Path, words: Catalogue) -> None:
    run = run.for_students()
    mark = so_far(only_mark(run, path))
    words = run.words_for(mark, words)
    scale = _scale(mark.weights.values())

    def scored(score: Decimal | None, most: Decimal) -> dict[str, int]:
        low, high = (int((n * scale).to_integral_value(ROUND_HALF_UP)) for n in (score or Decimal(0), most))
        highest = high - 1 if (score or 0) < most else high  # rounding never gives full marks
        return {"score": max(min(low, highest), 0), "max-score": high}

    tests = [
        {
            "test-name": words.say("ungraded-name", check=row.id) if row.score is None else row.id,
            "passed": row.passed,
            **scored(row.score, row.weight),
            "output": row_text(row, words, mark.student.path),
        }
        for row in check_rows(mark)
    ]
    given = {key: os.environ.get(variable, "") for key, variable in VARIABLES.items()}
    document = {
        "schema": SCHEMA,
        **given,
        "review": given["review"] or given["commit"],
        "assignment_type": given["assignment_type"] or "individual",
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        **scored(earned(mark), mark.max_score),
        "tests": tests,
    }
    write_whole(path, json.dumps(document, indent=1).encode() + b"\n")


def _scale(weights: Collection[Decimal]) -> int:
    """By the weights alone, so that the whole class is marked out of the same number."""
    return next((n for n in (1, 10) if not any(weight * n % 1 for weight in weights)), 100)
