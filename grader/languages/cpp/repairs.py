"""What is left out of a build, so that a compile error costs only the code that it lies in."""

import re

from msgspec import Struct
from msgspec.structs import replace

from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.languages.cpp import braces, mending
from grader.languages.cpp.compiling import CompileError
from grader.languages.cpp.plan import BuildPlan
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Change, Function
from grader.languages.cpp.units import Project

_STEP = "grader-step-"
_OWN_FILE = re.compile(r"student(\d+)\.")
_UNDECLARED = re.compile(r"'(\w+)' was not declared|undeclared identifier '(\w+)'")
_UNCLOSED = re.compile(r"expected '}'")


class Flaw(Struct, frozen=True):
    """A compile error in the student's code."""

    text: str
    source: Source | None = None
    line: int = 0
    function: Function | None = None
    reported: int = 0  # the compiler's own line, where that is within the same function
    column: int = 0

    @property
    def finding(self) -> Finding:
        place = self.source.place(self.line) if self.source else None
        return Finding("compile-error", {"error": clean(self.text)}, Verdict.CRASHED, place=place)

    def is_beside(self, other: "Flaw") -> bool:
        """In the same function or, outside them, on the same line; `other` may be in another version."""
        if self.function and other.function:
            return self.function.key == other.function.key
        return bool(
            self.source and other.source and self.source.name == other.source.name and self.line == other.line
        )


class Repairs:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.units = list(project.units)
        self.flaws: list[Flaw] = []  # in the order in which they were met
        self.broken: dict[Function, Flaw] = {}  # their bodies are left out
        self.removed: set[Function] = set()  # and of these, their heads too
        self.unusable: set[str] = set()  # the steps that are left out
        self.hoisted: set[tuple[Function, str]] = set()
        self._changes: list[tuple[Source, Change]] = []
        self.stray_lines: set[tuple[Source, int]] = set()

    def applied_to(self, plan: BuildPlan) -> BuildPlan:
        changes = {source: list(own) for source, own in plan.changes.items()}
        for source, change in self._changes:
            changes[source].append(change)
        for number, (function, flaw) in enumerate(self.broken.items()):
            if flaw.source and function in self.removed:
                changes[flaw.source].append(mending.replacing(flaw.source, function.span, ""))
            elif flaw.source and function not in plan.replaced:
                body = f"{{ grader_broken({number}); }}"
                changes[flaw.source].append(mending.replacing(flaw.source, function.body, body))
        return replace(
            plan, steps=[step for step in plan.steps if step.name not in self.unusable], changes=changes
        )

    def flaw(self, error: CompileError) -> Flaw:
        own, sources = _OWN_FILE.search(error.file), self._project.sources
        source = next((each for each in sources if own and each.index == int(own[1])), None)
        line = error.line
        if not source and _UNCLOSED.match(error.text):  # it is noticed only after the harness
            source = next((each for each in sources if each.bare.count("{") > each.bare.count("}")), None)
            line = len(source.lines) if source else 0
        if not source:
            return Flaw(error.text)
        line = min(line, source.lines.number(len(source.text.rstrip())))
        function = source.function_at(line)
        if function and line < source.lines.number(function.at):
            function = None  # stray words before it are taken for a part of its head
        return Flaw(error.text, source, line, function, line, error.column)

    def repair(self, errors: list[CompileError]) -> bool:
        """Leave out what the errors lie in, if that is possible. Only the first in each function is told."""
        before, flaws = set(self.broken), [self.flaw(error) for error in errors]
        if self._blame_braces(flaws) or self._hoist_counters(flaws):
            return True
        if errors[0].file.startswith(_STEP) and not flaws[0].source:
            self.unusable.update(
                each.file.removeprefix(_STEP) for each in errors if each.file.startswith(_STEP)
            )
            return True
        if flaws[0].text.startswith("stray"):  # such errors are told before all others
            first = flaws[0].source
            flaws.sort(key=lambda flaw: (flaw.source is not first, flaw.line))
        for flaw in flaws:
            if not self._leave_out_function(flaw, was_broken=flaw.function in before):
                return flaw is not flaws[0] or self._leave_out_other(flaw)  # a later one may only follow
            if not _parentheses_pair(flaw):
                break
        return True

    def _break(self, function: Function, flaw: Flaw) -> None:
        if function not in self.broken:
            self.broken[function] = flaw
            self.flaws.append(flaw)

    def _leave_out_function(self, flaw: Flaw, was_broken: bool) -> bool:
        function, source = flaw.function, flaw.source
        if not function or not source or function in self.removed:
            return False
        if was_broken or flaw.line < source.lines.number(function.body[0]):
            if not self._follows_an_end(source, function.span[0]):
                return False
            self.removed.add(function)
        self._break(function, flaw)
        return True

    def _follows_an_end(self, source: Source, offset: int) -> bool:
        """If it does not, the cause of an error here lies in what comes before."""
        before = source.bare[:offset].rstrip()
        return before[-1:] in ";{}" or (source, source.lines.number(len(before))) in self.stray_lines

    def _leave_out_other(self, flaw: Flaw) -> bool:
        """The file that is there only for its main, or stray lines outside every function."""
        self.flaws.append(replace(flaw, function=None))
        launcher = self._project.launcher
        if launcher and launcher in self.units and flaw.source in (launcher, None):
            self.units.remove(launcher)
            self.unusable.add("main")
            return True
        if not (source := flaw.source) or flaw.function or (source, flaw.line) in self.stray_lines:
            return False
        if not self._follows_an_end(source, source.lines.span(flaw.line)[0]):
            return False
        lines = _stray_lines(source, flaw.line)
        self.stray_lines.update((source, line) for line in lines)
        self._changes += [(source, mending.replacing(source, source.lines.span(line), "")) for line in lines]
        return bool(lines)

    def _blame_braces(self, flaws: list[Flaw]) -> bool:
        """The compiler notices a missing brace only in some later function."""
        for source in self._project.sources:
            for function in source.syntax.functions:
                if function.is_unbalanced and function not in self.broken:
                    first = source.lines.number(function.span[0])
                    if flaw := next((f for f in flaws if f.source is not source or f.line >= first), None):
                        line = _suspect_line(source, function)
                        own = flaw if flaw.function is function else Flaw(flaw.text, source, reported=line)
                        self._break(function, replace(own, line=line, function=function))
                        return True
        return False

    def _hoist_counters(self, flaws: list[Flaw]) -> bool:
        """In old Visual C++, the i of `for (int i = 0; ...)` lives on after its loop."""
        count = len(self.hoisted)
        for flaw in flaws:
            found, source, function = _UNDECLARED.search(flaw.text), flaw.source, flaw.function
            if not found or not source or not function:
                continue
            name = found[1] or found[2]
            if (function, name) in self.hoisted:
                continue
            loop = re.compile(rf"\bfor\s*+\(\s*+(int)\s++{name}\s*+=[^;,]*+;")
            loops = list(loop.finditer(source.bare, *function.body))
            if loops and source.lines.number(loops[0].start()) < flaw.line:
                self.hoisted.add((function, name))
                self._changes.append((source, (function.body[0] + 1, function.body[0] + 1, f" int {name};")))
                self._changes += [(source, (*each.span(1), "")) for each in loops]
        return len(self.hoisted) > count


def _stray_lines(source: Source, first: int) -> list[int]:
    """This line, and the prose or pasted output that follows it."""
    heads = {source.lines.number(function.at) for function in source.syntax.functions}
    lines: list[int] = []
    for line in range(first, len(source.lines) + 1):
        code = source.with_directives[slice(*source.lines.span(line))].strip()
        is_code = ";" in code or re.match(r"#\s*[a-z]|struct|class|enum|template", code)
        if line in heads or "{" in code or "}" in code or (lines and is_code):
            break
        lines.append(line)
        if code.endswith(";"):
            break
    return lines


def _suspect_line(source: Source, function: Function) -> int:
    """Where its braces and its indentation part ways."""
    first, last = source.lines.number(function.span[0]), source.lines.number(function.span[1] - 1)
    lines = source.bare[source.lines.span(first)[0] : function.span[1]].split("\n")
    return min(first + braces.first_disagreement(lines), last)


def _parentheses_pair(flaw: Flaw) -> bool:
    """If they do not, the errors after it may be its doing."""
    text = flaw.source.bare[slice(*flaw.function.span)] if flaw.source and flaw.function else ""
    return text.count("(") == text.count(")")
