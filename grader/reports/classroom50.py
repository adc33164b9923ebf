"""`--classroom50`: result.json, which takes whole numbers only."""

import json
import os
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.model import Verdict
from grader.core.storage import write_whole
from grader.grading.run import Run
from grader.reports.plain import earned, feedback_text, kit_words, only_mark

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
    mark = only_mark(run, path)
    words = kit_words(run.words_for(mark, words))
    # By the weights alone, so that the whole class is marked out of the same number.
    scale = next((n for n in (1, 10) if not any(weight * n % 1 for weight in mark.weights.values())), 100)

    def scored(score: Decimal | None, most: Decimal) -> dict[str, int]:
        low, high = (int((n * scale).to_integral_value(ROUND_HALF_UP)) for n in (score or Decimal(0), most))
        return {"score": min(max(low, 0), high), "max-score": high}

    tests = [
        {
            "test-name": check.id if check.verdict.graded else words.say("ungraded-name", check=check.id),
            "passed": check.verdict is Verdict.PASSED,
            **scored(mark.scores[check.id], mark.weights[check.id]),
            "output": feedback_text(check, words, mark.student.path),
        }
        for check in mark.result.checks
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
