"""What a class's marks add up to, for the terminal and the HTML index alike."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from grader.core.catalogue import Catalogue
from grader.core.model import Finding, Mark, Student, Verdict
from grader.core.text import clean
from grader.grading.run import Run, needs_review, number
from grader.intake.handin import DOUBTS
from grader.reports.feedback import failures

_BANDS = 10


class Rate(Struct, frozen=True):
    check: str
    passed: int
    graded: int

    @property
    def percent(self) -> int:
        return 100 * self.passed // self.graded if self.graded else 0


class Mistake(Struct):
    label: str
    check: str
    example: str  # as it was put to the first of the students
    students: list[int]


class Summary(Struct, frozen=True):
    """Students are given by their place among the run's marks."""

    names: list[str]
    causes: list[str]  # the label of each student's first failure
    figures: dict[str, int | float | None]
    bands: list[tuple[str, int]]  # percentages, and how many scored in each range of them
    rates: list[Rate]
    mistakes: list[Mistake]
    review: list[tuple[int, str]]


def class_words(words: Catalogue) -> Catalogue:
    return words.preferring(Path(__file__).parents[1] / "gradebook")


def summarise(run: Run, words: Catalogue) -> Summary:
    causes, mistakes = _mistakes(run, words)
    return Summary(
        distinct_names([mark.student for mark in run.marks]),
        causes,
        _figures(run),
        _bands(run.marks),
        _rates(run.marks),
        mistakes,
        [
            (index, review_reason(run, mark, words))
            for index, mark in enumerate(run.marks)
            if needs_review(mark)
        ],
    )


def distinct_names(students: Sequence[Student]) -> list[str]:
    counts = Counter(student.name for student in students)
    ids = Counter((student.name, student.id) for student in students)
    names = []
    for student in students:
        name = one_line(student.name, 60)
        if counts[student.name] > 1:
            by_id = student.id and ids[student.name, student.id] == 1
            name += f" ({one_line(student.id if by_id else student.path)})"
        names.append(name)
    return names


def one_line(text: str, limit: int = 300) -> str:
    return " ".join(clean(text, limit).split())


def _figures(run: Run) -> dict[str, int | float | None]:
    scores = sorted(mark.score for mark in run.marks if mark.score is not None)
    middle = scores[(len(scores) - 1) // 2 : len(scores) // 2 + 1]
    figures = {
        "students": len(run.marks),
        "mean": number(round(sum(scores, Decimal(0)) / len(scores), 1)) if scores else None,
        "median": number(sum(middle, Decimal(0)) / len(middle)) if scores else None,
        "full": sum(mark.score is not None and mark.score >= mark.max_score for mark in run.marks),
        "passing": sum(score >= run.assignment.pass_mark for score in scores)
        if run.assignment.pass_mark
        else None,
        "late": sum(mark.student.late for mark in run.marks) or None,
        "ungraded": len(run.marks) - len(scores) or None,
    }
    return {name: figure for name, figure in figures.items() if figure is not None}


def _bands(marks: Sequence[Mark]) -> list[tuple[str, int]]:
    scored = [(mark.score, mark.max_score) for mark in marks if mark.score is not None and mark.max_score]
    counts = Counter(min(int(_BANDS * score / most), _BANDS) for score, most in scored)
    step = 100 // _BANDS
    names = [f"{band * step}-{band * step + step - 1}" for band in range(_BANDS)] + ["100"]
    return [(name, counts[band]) for band, name in enumerate(names)]


def _rates(marks: Sequence[Mark]) -> list[Rate]:
    several = len({mark.result.lab for mark in marks}) > 1
    verdicts: dict[str, list[Verdict]] = {}
    for mark in marks:
        for check in mark.result.checks:
            verdicts.setdefault(f"{mark.result.lab} {check.id}" if several else check.id, []).append(
                check.verdict
            )
    return [
        Rate(check, seen.count(Verdict.PASSED), sum(verdict.graded for verdict in seen))
        for check, seen in verdicts.items()
    ]


def _mistakes(run: Run, words: Catalogue) -> tuple[list[str], list[Mistake]]:
    causes = []
    mistakes: dict[tuple[str, ...], Mistake] = {}
    for index, mark in enumerate(run.marks):
        failed = [(checks, check.findings[0]) for checks, check in failures(mark.result) if check.findings]
        causes.append(failed[0][1].label if failed else "")
        is_blank = all(check.verdict is Verdict.MISSING for check in mark.result.checks)
        for checks, finding in failed:
            if not finding.verdict.graded or is_blank:
                continue  # it teaches nothing
            if finding.label.startswith("needs-") and finding is not failed[0][1]:
                continue  # it follows from another mistake
            key = (mark.result.lab, finding.label, checks[0])
            if key not in mistakes:
                mistakes[key] = Mistake(finding.label, checks[0], _said(run, mark, finding, words), [])
            if index not in mistakes[key].students[-1:]:
                mistakes[key].students.append(index)
    return causes, sorted(mistakes.values(), key=lambda mistake: -len(mistake.students))


def _said(run: Run, mark: Mark, finding: Finding, words: Catalogue) -> str:
    return one_line(run.words_for(mark, words).message(finding))


def review_reason(run: Run, mark: Mark, words: Catalogue) -> str:
    result = mark.result
    findings = [finding for check in result.checks for finding in check.findings]
    reasons = [finding for finding in findings if not finding.verdict.graded or not result.language][:1]
    reasons += [note for note in result.notes if note.label in DOUBTS]
    reasons = reasons or [note for note in result.notes if note.label != "latest-attempt"][:2] or findings[:1]
    return " ".join(_said(run, mark, finding, words) for finding in reasons)


def adjustment_lines(mark: Mark, words: Catalogue) -> list[str]:
    lines = []
    for change in mark.adjustments:
        line = words.say(f"adjustment-{change.kind}", points=number(change.points))
        line = f"{change.check}: {line}" if change.check else line
        lines.append(
            words.say("adjustment-why", change=line, reason=one_line(change.reason, 1000))
            if change.reason
            else line
        )
    return lines
