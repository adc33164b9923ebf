"""Fills the templates. All text is escaped, and a page may load nothing from anywhere."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import jinja2

from grader import __version__
from grader.core.catalogue import Catalogue
from grader.core.model import Mark, Tally
from grader.core.text import clean
from grader.grading.run import Likeness, Run, highest_score, number, so_far, unmarked
from grader.reports.feedback import failures, notes, replay_command
from grader.reports.html.figures import maze_figure, strip, time_chart
from grader.reports.html.listing import Listing, listing, remarks_on, shared_listings
from grader.reports.rows import adjustment_lines, check_rows, class_words, is_adjusted
from grader.reports.summary import flags, summarise

TEMPLATES = Path(__file__).parent / "templates"
_LONGEST_TEXT = 4000
_MOST_PAIRS_WITH_CODE = 30


def page_words(words: Catalogue) -> Catalogue:
    return class_words(words).preferring(TEMPLATES.parent)


def environment(words: Catalogue, *folders: Path) -> jinja2.Environment:
    """For our templates, and those in `folders` that build on them."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"points": _points, "clean": lambda text: clean(str(text), _LONGEST_TEXT)}
    helpers: list[Callable[..., object]] = [check_rows, failures, flags, highest_score, is_adjusted, notes]
    helpers += [maze_figure, replay_command, so_far, strip, tally_table, unmarked]
    templates.globals |= {helper.__name__: helper for helper in helpers}
    templates.globals |= {"say": lru_cache(512)(words.say), "lang": words.lang, "version": __version__}
    return templates


class Pages:
    def __init__(self, words: Catalogue) -> None:
        self._words = page_words(words)
        self._templates = environment(self._words)

    def student(self, run: Run, index: int, stamp: str = "") -> bytes:
        """`run` is one from `Run.for_students()`."""
        mark = run.marks[index]
        words, reference = run.words_for(mark, self._words), run.references.get(mark.result.lab)
        files = run.hand_ins[index].readable_files() if run.hand_ins else {}
        remarks = remarks_on(mark, words)
        shown = dict.fromkeys([*mark.result.files, *(file for file, _ in remarks)])
        return self._render(
            "student.html",
            stamp=stamp,
            mark=mark,
            words=words,
            adjustments=adjustment_lines(mark, self._words),
            chart=time_chart(mark.result.timings, reference.timings if reference else ()),
            listings=[listing(name, files[name], remarks) for name in shown if name in files],
        )

    def index(self, run: Run, files: Sequence[str], stamp: str) -> bytes:
        summary = summarise(run, self._words)
        return self._render(
            "index.html",
            stamp=stamp,
            run=run,
            summary=summary,
            links=[quote(file) for file in files],
            labs=list(dict.fromkeys(mark.result.lab for mark in run.marks)),
            passed_over=[self._words.message(finding) for finding in run.passed_over],
            passages=[_passages(run, pair) for pair in (run.similar or [])[:_MOST_PAIRS_WITH_CODE]],
        )

    def _render(self, template: str, **facts: object) -> bytes:
        return self._templates.get_template(template).render(facts).encode(errors="replace")


def _passages(run: Run, pair: Likeness) -> list[tuple[int, list[Listing]]]:
    """Each student's side. The reference's is left out, since the index lies among the students' pages."""
    sides = [(pair.first, pair.first_passages)]
    if pair.second is not None and not pair.identical:
        sides.append((pair.second, pair.second_passages))
    return [
        (index, shared_listings(run.hand_ins[index].readable_files(), passages)) for index, passages in sides
    ]


def tally_table(mark: Mark) -> tuple[list[str], dict[str, list[Tally | None]]]:
    """The checks, and a row of tallies for each group of mazes."""
    tallies = {(tally.group, tally.check): tally for tally in mark.result.tallies}
    checks = list(dict.fromkeys(check for _, check in tallies))
    groups = dict.fromkeys(group for group, _ in tallies)
    return checks, {group: [tallies.get((group, check)) for check in checks] for group in groups}


def _points(points: Decimal | None) -> str:
    return "–" if points is None else str(number(points))
