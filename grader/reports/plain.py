"""A student's result as plain text, for the services and tools that show it."""

from decimal import Decimal
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import CheckResult, Mark
from grader.core.text import clean
from grader.grading.run import Run
from grader.reports.feedback import explain, notes
from grader.reports.student_view import points

_LONGEST = 8000


def kit_words(words: Catalogue) -> Catalogue:
    return words.preferring(Path(__file__).parents[1] / "handout")


def kit_notice(run: Run, words: Catalogue) -> list[str]:
    """What a check in a student's kit does not cover. Nothing, in the instructor's grader."""
    in_kit = any((folder / "frozen.json").exists() for folder in run.lab_folders.values())
    return [kit_words(words).say("public-mazes-only")] if in_kit else []


def only_mark(run: Run, path: Path) -> Mark:
    if len(run.marks) != 1:
        raise InputError(f"{path}: this format holds one submission, but there are {len(run.marks)}.")
    return run.marks[0]


def feedback_text(check: CheckResult, words: Catalogue, path: str = "") -> str:
    """`words` are those for this mark. With the submission's path, it ends with the command to replay it."""
    return clean("\n".join(line.text for line in explain(check.findings, words, path)), _LONGEST)


def overview(mark: Mark, words: Catalogue) -> list[str]:
    """The total, or that there is none, and all else that is not about one check."""
    said, result = kit_words(words), mark.result
    total = said.say("total", points=points(mark.score, mark.max_score))
    lines = [said.say("ungraded") if mark.score is None else total]
    if result.files:
        files = clean(", ".join(result.files))
        lines.append(words.say("graded-files", lab=result.lab, language=result.language, files=files))
    if mark.adjustments:
        from grader.reports.summary import adjustment_lines, class_words

        lines += adjustment_lines(mark, class_words(words))
    lines += (words.say("note", note=words.message(note)) for note in notes(result))
    return [clean(line, _LONGEST) for line in lines]


def earned(mark: Mark) -> Decimal:
    """For formats that demand a number: where there is no total, the points of what could be graded."""
    return sum(filter(None, mark.scores.values()), Decimal(0)) if mark.score is None else mark.score
