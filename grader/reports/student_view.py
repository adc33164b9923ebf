"""One student's report in the terminal. The mistake to start with comes last, where the eye is."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from grader.core.catalogue import Catalogue
from grader.core.model import CheckResult, Mark
from grader.core.text import clean
from grader.grading.run import Run, so_far, unmarked
from grader.reports import student_tables
from grader.reports.feedback import Line, explain, failures, notes
from grader.reports.plain import kit_notice
from grader.reports.rows import Row, adjustment_lines, check_rows, class_words, points

_SCREEN_LINES = 23  # of 24; the prompt takes one
_PICTURE_ROWS = (21, 13, 9, 7, 5)
_LINE_STYLES = {"cause": "bold", "code": "cyan", "hint": "green", "command": "cyan"}
_MAZE_STYLES = {r"#|\d": "dim", r"(?<!\w)[<>^vo/\\](?!\w)": "bold cyan", r"\bX\b": "bold reverse red"}


def show_student(run: Run, mark: Mark, console: Console, words: Catalogue, verbose: bool = False) -> None:
    report = _Report(run, mark, run.words_for(mark, words), console)
    lines = report.whole() if verbose else report.brief()
    if len(lines) > _SCREEN_LINES:
        lines.append(report.score())
    console.print(Text("\n").join(lines), soft_wrap=True)


class _Report:
    def __init__(self, run: Run, mark: Mark, words: Catalogue, console: Console) -> None:
        self._run, self._mark, self._words, self._console = run, mark, words, console
        self._rows = {row.id: row for row in check_rows(mark)}
        self._failures = failures(mark.result)
        self._reference = run.references.get(mark.result.lab)

    def brief(self) -> list[Text]:
        first, others = self._failures[:1], self._failures[1:]
        lines = [
            *self._head(),
            *student_tables.mazes(self._mark.result, self._reference, self._words, fold=True),
        ]
        if passed := [row.id for row in self._rows.values() if row.passed]:
            lines += self._wrapped(
                Text.assemble((self._words.say("passed-checks"), "green"), " ", ", ".join(passed))
            )
        for ids, check in others:
            lines += self._summary(ids, check)
        lines += self._remarks(verbose=False)
        for ids, check in first:
            lines += self._fitted(ids, check, lines_above=len(lines))
        return lines

    def _fitted(self, ids: Sequence[str], check: CheckResult, lines_above: int) -> list[Text]:
        """With the largest picture that leaves all on one screen, or else this mistake and the score."""
        drafts = [self._failure(ids, check, rows) for rows in _PICTURE_ROWS]
        rooms = (_SCREEN_LINES - lines_above, _SCREEN_LINES - 1)
        fitting = (draft for room in rooms for draft in drafts if len(draft) <= room)
        return next(fitting, drafts[-1][: rooms[-1]])

    def whole(self) -> list[Text]:
        lines = [*self._head(), Text(), *student_tables.checks(self._rows.values(), self._words), Text()]
        lines += student_tables.mazes(self._mark.result, self._reference, self._words, fold=False)
        for ids, check in self._failures:
            lines += self._failure(ids, check, None)
        return [*lines, Text(), *self._remarks(verbose=True)]

    def score(self) -> Text:
        mark = so_far(self._mark)
        style = {None: "yellow", mark.max_score: "green"}.get(mark.score, "red")
        score = points(mark.score, mark.max_score)
        if unmarked(self._mark):
            score = self._words.say("so-far", points=score)
        return Text.assemble((f"{clean(mark.student.name, 60)}: ", "bold"), (score, f"bold {style}"))

    def _head(self) -> list[Text]:
        mark, result, line = so_far(self._mark), self._mark.result, self.score()
        if result.files:
            files = clean(", ".join(result.files))
            graded = self._words.say("graded-files", lab=result.lab, language=result.language, files=files)
            line.append(f"   {graded}", "dim")
        lines = self._wrapped(line)
        if mark.score is None:
            known = {check: score for check, score in mark.scores.items() if score is not None}
            share = points(sum(known.values()), sum(mark.weights[check] for check in known))
            lines += self._wrapped(Text(self._words.say("partly-graded", points=share)))
        return lines

    def _title(self, ids: Sequence[str]) -> Text:
        """Such as "path 10/20, near miss:"."""
        rows = [self._rows[name] for name in ids]
        scores = [row.score for row in rows if row.score is not None]
        share = points(sum(scores) if len(scores) == len(rows) else None, sum(row.weight for row in rows))
        status = self._words.say(f"verdict-{rows[0].status}")
        return Text(f"{', '.join(ids)} {share}, {status}:", f"bold {student_tables.status_style(rows[0])}")

    def _summary(self, ids: Sequence[str], check: CheckResult) -> list[Text]:
        """The cause, and the line to look at."""
        cause, *rest = explain(check.findings, self._words, with_output=False, picture_rows=1)
        lines = self._wrapped(Text.assemble(self._title(ids), " ", cause.text))
        return [*lines, *self._styled([line for line in rest if line.kind == "code"][-1:])]

    def _failure(self, ids: Sequence[str], check: CheckResult, picture_rows: int | None) -> list[Text]:
        path, options = self._mark.student.path, self._run.settings_options
        explained = list(
            explain(check.findings, self._words, path, picture_rows=picture_rows, options=options)
        )
        lines = [Text(), *self._wrapped(Text.assemble(self._title(ids), " ", (explained[0].text, "bold")))]
        if any(finding.label == "cost-grows-too-fast" for finding in check.findings):
            lines += student_tables.growth(self._mark.result, self._reference, self._words, check.findings)
        return [*lines, *self._styled(explained[1:])]

    def _remarks(self, verbose: bool) -> Iterator[Text]:
        words, mark = self._words, self._mark
        waiting: list[Row] = [row for row in self._rows.values() if not row.result and not row.passed]
        yield from (Text(self._title([row.id]).plain.removesuffix(":"), "yellow") for row in waiting)
        for note in notes(mark.result):
            first, *rest = explain([note], words)
            shown = [line for line in rest if verbose or not self._failures or line.kind != "hint"]
            yield from self._styled([Line("detail", words.say("note", note=first.text)), *shown])
        told = [*adjustment_lines(mark, class_words(words))] if mark.adjustments else []
        yield from self._styled(Line("detail", text) for text in (*told, *kit_notice(self._run, words)))

    def _styled(self, lines: Iterable[Line]) -> Iterator[Text]:
        for line in lines:
            text = Text(line.text, _LINE_STYLES.get(line.kind, ""))
            for pattern, style in _MAZE_STYLES.items() if line.kind == "maze" else ():
                text.highlight_regex(pattern, style)
            yield from [text] if line.kind in ("maze", "command") else self._wrapped(text)

    def _wrapped(self, text: Text) -> list[Text]:
        lines = list(text.wrap(self._console, self._console.width))
        for line in lines:
            line.rstrip()
        return lines
