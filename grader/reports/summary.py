"""What a class's marks add up to, for the terminal and the HTML index alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from grader.core.catalogue import Catalogue
from grader.core.model import Mark, Student, Verdict
from grader.grading.run import Run, highest_score, needs_review, number, unmarked
from grader.reports.causes import Cause, edit_line, first_cause, review_reasons, shared_causes, slips
from grader.reports.rows import is_adjusted, one_line

_BANDS = 10


class Rate(Struct, frozen=True):
    check: str
    passed: int
    graded: int

    @property
    def percent(self) -> int:
        """Rounded, but never to all or none."""
        if self.passed in (0, self.graded):
            return 100 if self.passed else 0
        return min(max(round(100 * self.passed / self.graded), 1), 99)


class Statistics(Struct, frozen=True):
    figures: dict[str, int | float]
    bands: list[tuple[str, int]]  # percentages, and how many scored in each range of them
    rates: list[Rate]


class Summary(Statistics, frozen=True):
    """Students are given by their place among the run's marks."""

    names: list[str]
    causes: list[str]  # of each student's first failure
    mistakes: list[Cause]  # those that several students made
    review: dict[int, str]
    slips: list[tuple[int, str]]


def statistics(run: Run) -> Statistics:
    return Statistics(figures(run), _bands(run.marks), _rates(run.marks))


def summarise(run: Run, words: Catalogue) -> Summary:
    marks = [(index, mark, run.words_for(mark, words)) for index, mark in enumerate(run.marks)]
    overall = statistics(run)
    return Summary(
        overall.figures,
        overall.bands,
        overall.rates,
        distinct_names([mark.student for mark in run.marks]),
        [first_cause(mark, said) for _, mark, said in marks],
        [cause for cause in shared_causes(run, words) if len(cause.students) > 1],
        {index: " ".join(review_reasons(mark, said)) for index, mark, said in marks if needs_review(mark)},
        [(index, edit_line(edit, said)) for index, mark, said in marks for edit in slips(mark)],
    )


def flags(mark: Mark) -> list[str]:
    """Labels of what is unusual about a mark."""
    facts = {
        "flag-late": mark.student.late,
        "verdict-near-miss": any(check.near_miss for check in mark.result.checks),
        "flag-adjusted": is_adjusted(mark),
        "flag-review": needs_review(mark),
    }
    return [label for label, holds in facts.items() if holds]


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


def figures(run: Run) -> dict[str, int | float]:
    scores = sorted(mark.score for mark in run.marks if mark.score is not None)
    middle = scores[(len(scores) - 1) // 2 : len(scores) // 2 + 1]
    pass_mark = run.assignment.pass_mark
    found = {
        "students": len(run.marks),
        "mean": number(round(sum(scores, Decimal(0)) / len(scores), 1)) if scores else None,
        "median": number(sum(middle, Decimal(0)) / len(middle)) if scores else None,
        "full": sum(mark.score is not None and mark.score >= mark.max_score for mark in run.marks),
        "passing": sum(score >= pass_mark for score in scores) if pass_mark else None,
        "late": sum(mark.student.late for mark in run.marks) or None,
        "ungraded": sum(highest_score(mark) is None for mark in run.marks) or None,
        "unmarked": sum(bool(unmarked(mark)) for mark in run.marks) or None,
    }
    return {name: figure for name, figure in found.items() if figure is not None}


def _bands(marks: Sequence[Mark]) -> list[tuple[str, int]]:
    scored = [(mark.score, mark.max_score) for mark in marks if mark.score is not None and mark.max_score]
    counts = Counter(min(int(_BANDS * score / most), _BANDS) for score, most in scored)
    step = 100 // _BANDS
    names = [f"{band * step}-{band * step + step - 1}" for band in range(_BANDS)] + ["100"]
    return [(name, counts[band]) for band, name in enumerate(names)]


def _rates(marks: Sequence[Mark]) -> list[Rate]:
    """The checks of any lab but the usual one carry its name."""
    usual = [lab for lab, _ in Counter(mark.result.lab for mark in marks).most_common(1)]
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: mark.result.lab not in usual):
        prefix = "" if mark.result.lab in usual else f"{mark.result.lab} "
        for check in mark.result.checks:
            if check.verdict.graded:
                verdicts[prefix + check.id].append(check.verdict)
    return [Rate(check, seen.count(Verdict.PASSED), len(seen)) for check, seen in verdicts.items()]
