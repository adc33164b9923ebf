"""Fills the templates. All text is escaped, and a page may load nothing from anywhere."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from msgspec.structs import replace

from grader.core.catalogue import Catalogue
from grader.core.model import Mark
from grader.core.text import clean
from grader.grading.run import Run, number
from grader.reports.feedback import failures, notes, replay_command
from grader.reports.html.figures import maze_figure, time_chart
from grader.reports.rows import adjustment_lines, class_words
from grader.reports.summary import summarise

_HERE = Path(__file__).parent
_LONGEST_TEXT = 4000


class Pages:
    def __init__(self, words: Catalogue) -> None:
        self._words = words
        self._said = class_words(words).preferring(_HERE)
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            auto_reload=False,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {"points": _points, "clean": lambda text: clean(text, _LONGEST_TEXT)}
        self._lab_words: dict[tuple[str, str], Catalogue] = {}
        # Most of a page is the same for most of a class, and is rendered once.
        self._part = lru_cache(512)(
            lambda template, **facts: Markup(self._render(template, **facts).decode())
        )
        self._templates.globals |= {
            "say": lru_cache(512)(self._said.say),
            "lang": words.lang,
            "maze_figure": maze_figure,
        }

    def student(self, run: Run, mark: Mark) -> bytes:
        """`run` is one from `Run.for_students()`."""
        result = mark.result
        reference = run.references.get(result.lab)
        if not (words := self._lab_words.get(kind := (result.lab, result.language))):
            words = self._lab_words[kind] = run.words_for(mark, self._words)
        checks = tuple(
            (one.id, one.verdict, mark.scores[one.id], mark.weights[one.id]) for one in result.checks
        )
        tallies = tuple(replace(tally, seconds=0) for tally in result.tallies)
        chart = time_chart(result.timings, reference.timings if reference else ())
        return self._render(
            "student.html",
            mark=mark,
            version=run.version,
            words=words,
            failures=failures(result),
            notes=notes(result),
            adjustments=adjustment_lines(mark, self._said),
            strip=self._part("strip.html", checks=checks),
            tables=self._part("tables.html", checks=checks, tallies=tallies, words=words),
            chart=chart,
            axes=chart and self._part("axes.html", axes=chart.axes),
            replay=lambda case: replay_command(mark.student.path, case),
        )

    def index(self, run: Run, files: Sequence[str]) -> bytes:
        # The index lies among the students' pages, so it too is without the private cases.
        public = run.for_students()
        marks = [
            replace(shown, student=mark.student) for shown, mark in zip(public.marks, run.marks, strict=True)
        ]
        summary = summarise(replace(public, marks=marks), self._words)
        return self._render(
            "index.html",
            marks=marks,
            summary=summary,
            review=summary.review,
            links=[quote(file) for file in files],
            labs=list(dict.fromkeys(mark.result.lab for mark in marks)),
            similar=run.similar,
            version=run.version,
            private=run.assignment.seed != public.assignment.seed or bool(run.assignment.mazes),
        )

    def _render(self, template: str, **facts: object) -> bytes:
        return self._templates.get_template(template).render(facts).encode(errors="replace")


def _points(points: Decimal | None) -> str:
    return "–" if points is None else str(number(points))
