"""`--gradescope`: results.json. It has no way to say "no mark", so an ungraded result says so in words."""

import json
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.storage import write_whole
from grader.grading.run import Run, number, so_far
from grader.reports.plain import earned, only_mark, overview, row_text
from grader.reports.rows import check_rows


def write(run: Run, path: Path, words: Catalogue) -> None:
    """Manual points that are not given yet are left to a question of Gradescope's own."""
    run = run.for_students()
    whole = only_mark(run, path)
    mark, words = so_far(whole), run.words_for(whole, words)
    tests = []
    for row in check_rows(mark):
        test: dict[str, object] = {
            "name": words.say("ungraded-name", check=row.id) if row.score is None else row.id,
            "status": "passed" if row.passed else "failed",
            "output": row_text(row, words),
        }
        if row.score is not None:
            test |= {"score": number(row.score), "max_score": number(row.weight)}
        tests.append(test)
    document = _document("\n".join(overview(whole, words)), number(earned(mark)), mark.score is not None)
    write_whole(path, _encoded(document | {"tests": tests}))


def ungraded(words: Catalogue) -> bytes:
    """The file that stands until grading has ended, and stays if it never does."""
    return _encoded(_document(words.say("ungraded"), 0, graded=False))


def _document(output: str, score: float | None, graded: bool) -> dict[str, object]:
    return {
        "score": score,
        "output": output,
        "output_format": "text",  # the default would read a student's text as HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"graded": graded},
    }


def _encoded(document: dict[str, object]) -> bytes:
    return json.dumps(document, indent=1).encode() + b"\n"
