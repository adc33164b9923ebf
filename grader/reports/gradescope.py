"""`--gradescope`: results.json. It has no way to say "no mark", so an ungraded result says so in words."""

import json
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.model import Verdict
from grader.core.storage import write_whole
from grader.grading.run import Run, number
from grader.reports.plain import earned, feedback_text, kit_words, only_mark, overview


def write(run: Run, path: Path, words: Catalogue) -> None:
    run = run.for_students()
    mark = only_mark(run, path)
    words = kit_words(run.words_for(mark, words))
    tests = []
    for check in mark.result.checks:
        score = mark.scores[check.id]
        test: dict[str, object] = {
            "name": words.say("ungraded-name", check=check.id) if score is None else check.id,
            "status": "passed" if check.verdict is Verdict.PASSED else "failed",
            "output": feedback_text(check, words),
        }
        if score is not None:
            test |= {"score": number(score), "max_score": number(mark.weights[check.id])}
        tests.append(test)
    document = _document("\n".join(overview(mark, words)), number(earned(mark)), mark.score is not None)
    write_whole(path, _encoded(document | {"tests": tests}))


def ungraded(words: Catalogue) -> bytes:
    """The file that stands until grading has ended, and stays if it never does."""
    return _encoded(_document(kit_words(words).say("ungraded"), 0, graded=False))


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
