"""A student's result as plain text, for the services and tools that show it."""

from decimal import Decimal
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import CheckResult, Mark
from grader.core.text import clean
from grader.grading.run import Run, so_far, unmarked
from grader.reports.feedback import explain, notes
from grader.reports.rows import Row, adjustment_lines, class_words, points

_LONGEST = 8000


def kit_words(words: Catalogue) -> Catalogue:
    return words.preferring(Path(__file__).parents[1] / "handout")


def kit_notice(run: Run, words: Catalogue) -> list[str]:
    """What a check in a student's kit does not cover. Nothing, in the instructor's grader."""
    return [kit_words(words).say("public-mazes-only")] if run.assignment.kit else []


def only_mark(run: Run, path: Path) -> Mark:
    if len(run.marks) != 1:
        raise InputError(f"{path}: this format holds one submission, but there are {len(run.marks)}.")
    return run.marks[0]


def feedback_text(check: CheckResult, words: Catalogue, path: str = "") -> str:
    """`words` are those for this mark. With the submission's path, it ends with the command to replay it."""
    return clean("\n".join(line.text for line in explain(check.findings, words, path)), _LONGEST)


def row_text(row: Row, words: Catalogue, path: str = "") -> str:
    """The feedback on a check, after its status where that says more than passed or failed."""
    if not row.result:
        return words.say(f"verdict-{row.status}")
    text = feedback_text(row.result, words, path)
    if row.status == row.result.verdict:
        return text
    return f"[{words.say(f'verdict-{row.status}')}] {text}".rstrip()


def overview(mark: Mark, words: Catalogue) -> list[str]:
    """The total, or that there is none, and all else that is not about one check."""
    result = mark.result
    lines = [total_line(mark, words)]
    if result.files:
        files = clean(", ".join(result.files))
        lines.append(words.say("graded-files", lab=result.lab, language=result.language, files=files))
    if mark.adjustments:
        lines += adjustment_lines(mark, class_words(words))
    lines += (words.say("note", note=words.message(note)) for note in notes(result))
    return [clean(line, _LONGEST) for line in lines]


def total_line(mark: Mark, words: Catalogue) -> str:
    marked, waiting = so_far(mark), unmarked(mark)
    if marked.score is None:
        return words.say("ungraded")
    score = points(marked.score, marked.max_score)
    return words.say("total-so-far" if waiting else "total", points=score, checks=", ".join(waiting))


def earned(mark: Mark) -> Decimal:
    """For formats that demand a number: where there is no total, the points of what could be graded."""
    return sum(filter(None, mark.scores.values()), Decimal(0)) if mark.score is None else mark.score
