"""Compiling a submission. An error inside a function costs that function, and the rest is still built."""

import re
from collections.abc import Callable, Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.languages.cpp import braces, mending
from grader.languages.cpp.compiling import Build, CompileError, build
from grader.languages.cpp.plan import Dialect, Plan, to_compile
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Function
from grader.languages.cpp.toolchain import Workspace
from grader.languages.cpp.units import Project

_MOST_REPAIRS = 6
_STEP = "grader-step-"
_OWN_FILE = re.compile(r"student(\d+)\.")
_UNDECLARED = re.compile(r"'(\w+)' was not declared|undeclared identifier '(\w+)'")
_SYNTAX_ERROR = re.compile(
    r"expected|stray|missing terminating|extended character|not allowed here|conversion from 'int' to '\w+'"
)
_UNKNOWN_NAME = re.compile("not declared|undeclared|does not name|unknown type|no member")
_CPP20 = {"span", "ranges", "views", "contains", "concept", "starts_with", "ends_with", "ssize", "erase_if"}
_ONLY_CPP = re.compile(r"\b(?:using\s++namespace|cout|cin|nullptr)\b|::")


class Flaw(Struct, frozen=True):
    """A compile error in the student's code."""

    text: str
    source: Source | None = None
    line: int = 0
    function: Function | None = None
    reported: int = 0  # the compiler's own line, where it is within the same function
    column: int = 0

    @property
    def finding(self) -> Finding:
        place = self.source.place(self.line) if self.source else None
        error = clean(re.sub(r"grader_(?:::)?", "", self.text))
        return Finding("compile-error", {"error": error}, Verdict.CRASHED, place=place)


class Builder:
    """Remembers the dialect that suited and what was left out, so that building again is quick."""

    def __init__(self, workspace: Workspace, project: Project) -> None:
        self._workspace, self._project = workspace, project
        self._units = list(project.units)
        self._dialects = list(_dialects(project))
        self._hoisted: dict[tuple[Function, str], tuple[Source, list[mending.Change]]] = {}
        self.compiles = 0
        self.stopped = False  # at one of our limits
        self.fatal: Flaw | None = None  # why nothing could be built
        self.broken: dict[Function, Flaw] = {}  # their bodies are left out
        self.removed: set[Function] = set()  # and of these, their heads too
        self.in_launcher: Flaw | None = None
        self.unusable: set[str] = set()  # the steps that are left out

    @property
    def flaws(self) -> list[Flaw]:
        return [flaw for flaw in (self.fatal, *self.broken.values(), self.in_launcher) if flaw]

    @property
    def needs_old_scopes(self) -> bool:
        return bool(self._hoisted)

    def build(
        self, plan_for: Callable[[Collection[Function]], Plan], gives_up: Callable[[Flaw], bool] | None = None
    ) -> bytes:
        """Empty if nothing could be built. `plan_for` is told the functions that are removed."""
        for _ in range(_MOST_REPAIRS):
            built = self._compile_somehow(plan_for(self.removed))
            self.stopped = built.stopped
            if built.binary or built.stopped:
                return built.binary
            if not self._repair(built.errors) or (gives_up and any(map(gives_up, self.flaws))):
                break
        self.fatal = self.fatal or next(iter(self.flaws), None) or self._flaw(built.errors[0])
        return b""

    def build_again(self, plan: Plan) -> bytes:
        """With stand-ins. What fails now is not the student's doing."""
        return self._compile(plan, self._dialects[0]).binary

    def _compile_somehow(self, plan: Plan) -> Build:
        tried: dict[Dialect, Build] = {}
        for dialect in self._dialects:
            built = tried[dialect] = self._compile(plan, dialect)
            if not built.binary and self._may_be_our_marks(built):
                dialect = replace(dialect, marks_unset=False)
                built = tried[dialect] = self._compile(plan, dialect)
            if built.binary or built.stopped:
                self._dialects = [dialect]
                return built
            if self._is_final(built, dialect):
                break
        best = min(tried, key=lambda dialect: len(tried[dialect].errors))
        self._dialects = list(dict.fromkeys([best, *self._dialects]))
        return tried[best]

    def _may_be_our_marks(self, built: Build) -> bool:
        flaw = self._flaw(built.errors[0]) if built.errors else Flaw("")
        marked = flaw.function.unset if flaw.function else ()
        return any(flaw.source and flaw.source.lines.number(end) == flaw.line for end, _ in marked)

    def _is_final(self, built: Build, dialect: Dialect) -> bool:
        """No other dialect would accept it."""
        text = built.errors[0].text
        if dialect.as_c and any(unit.is_c for unit in self._units):
            return False
        if dialect.joined and self._flaw(built.errors[0]).source not in self._project.units[self._units[0]]:
            return False  # an earlier file's macros may be the cause
        may_be_in_library = _may_be_cpp20(self._project) or _includes_everything(self._project)
        return bool(_SYNTAX_ERROR.search(text) or (_UNKNOWN_NAME.search(text) and not may_be_in_library))

    def _compile(self, plan: Plan, dialect: Dialect) -> Build:
        self.compiles += 1
        changes = {source: list(own) for source, own in plan.changes.items()}
        for source, hoisting in self._hoisted.values():
            changes[source] += hoisting
        for number, (function, flaw) in enumerate(self.broken.items()):
            if flaw.source and function in self.removed:
                changes[flaw.source].append(mending.replacing(flaw.source, function.span, ""))
            elif flaw.source and function not in plan.replaced:
                changes[flaw.source].append(
                    mending.replacing(flaw.source, function.body, f"{{ grader_broken({number}); }}")
                )
        steps = [step for step in plan.steps if step.name not in self.unusable]
        return build(
            self._workspace, to_compile(replace(plan, steps=steps, changes=changes), dialect, self._units)
        )

    def _flaw(self, error: CompileError) -> Flaw:
        own = _OWN_FILE.search(error.file)
        source = next((each for each in self._project.sources if own and each.index == int(own[1])), None)
        line = min(error.line, len(source.lines)) if source else 0
        function = source.function_at(line) if source else None
        return Flaw(error.text, source, line, function, line, error.column)

    def _repair(self, errors: list[CompileError]) -> bool:
        """Leave out what the errors lie in, if that is possible. Only the first in each function is told."""
        before, flaws = set(self.broken), [self._flaw(error) for error in errors]
        if self._blame_braces(flaws) or self._hoist_counters(flaws):
            return True
        if errors[0].file.startswith(_STEP):  # after a student's error, it may only follow from that
            self.unusable.update(
                error.file.removeprefix(_STEP) for error in errors if error.file.startswith(_STEP)
            )
            return True
        for flaw in flaws:
            if not self._leave_out(flaw, was_broken=flaw.function in before):
                return flaw is not flaws[0] or self._give_up_on(flaw)
            if not _parentheses_pair(flaw):
                break  # the errors after it may be its doing
        return True

    def _leave_out(self, flaw: Flaw, was_broken: bool) -> bool:
        function, source = flaw.function, flaw.source
        if not function or not source or function in self.removed:
            return False
        if was_broken or flaw.line < source.lines.number(function.body[0]):
            if source.bare[: function.span[0]].rstrip()[-1:] not in ";{}":
                return False  # the cause lies in what comes before it
            self.removed.add(function)
        self.broken.setdefault(function, flaw)
        return True

    def _give_up_on(self, flaw: Flaw) -> bool:
        """Only the file that is there for its main can be done without."""
        launcher = self._project.launcher
        if launcher and launcher in self._units and flaw.source in (launcher, None):
            self._units.remove(launcher)
            self.unusable.add("main")
            self.in_launcher = flaw
            return True
        self.fatal = replace(flaw, function=None)
        return False

    def _blame_braces(self, flaws: list[Flaw]) -> bool:
        """The compiler notices a missing brace only in some later function."""
        for source in self._project.sources:
            for function in source.syntax.functions:
                if function.is_unbalanced and function not in self.broken:
                    line = suspect_line(source, function)
                    first = source.lines.number(function.span[0])
                    if flaw := next((f for f in flaws if f.source is not source or f.line >= first), None):
                        own = flaw if flaw.function is function else Flaw(flaw.text, source, reported=line)
                        self.broken[function] = replace(own, line=line, function=function)
                        return True
        return False

    def _hoist_counters(self, flaws: list[Flaw]) -> bool:
        """In old Visual C++, the i of `for (int i = 0; ...)` lives on after its loop."""
        count = len(self._hoisted)
        for flaw in flaws:
            found = _UNDECLARED.search(flaw.text)
            if found and flaw.source and flaw.function and flaw.function not in self.broken:
                name, (start, end) = found[1] or found[2], flaw.function.body
                loops = list(
                    re.compile(rf"\bfor\s*+\(\s*+(int)\s++{name}\s*+=[^;,]*+;").finditer(
                        flaw.source.bare, start, end
                    )
                )
                if loops and flaw.source.lines.number(loops[0].start()) < flaw.line:
                    changes = [
                        (start + 1, start + 1, f" int {name};"),
                        *((*loop.span(1), "") for loop in loops),
                    ]
                    self._hoisted.setdefault((flaw.function, name), (flaw.source, changes))
        return len(self._hoisted) > count


def suspect_line(source: Source, function: Function) -> int:
    """Where its braces and its indentation part ways."""
    first, last = source.lines.number(function.span[0]), source.lines.number(function.span[1] - 1)
    lines = source.bare[source.lines.span(first)[0] : function.span[1]].split("\n")
    return min(first + braces.first_disagreement(lines), last)


def _parentheses_pair(flaw: Flaw) -> bool:
    text = flaw.source.bare[slice(*flaw.function.span)] if flaw.source and flaw.function else ""
    return text.count("(") == text.count(")")


def _dialects(project: Project) -> Iterator[Dialect]:
    """Newer standards take names from students' globals, such as count, data, size, move and next."""
    has_c = any(unit.is_c for unit in project.units)
    if has_c and not any(_ONLY_CPP.search(unit.bare) for unit in project.units if unit.is_c):
        yield Dialect()
    elif len(project.units) > 1:
        yield Dialect(as_c=False, joined=True)
    yield Dialect(as_c=False)
    if _includes_everything(project):
        yield Dialect(as_c=False, precompiled=False)
    if _may_be_cpp20(project):
        yield Dialect("gnu++20", as_c=False)
    if not has_c:
        yield from (Dialect("gnu++14", as_c=False), Dialect("gnu++98", as_c=False))


def _may_be_cpp20(project: Project) -> bool:
    return any(source.words & _CPP20 for source in project.sources)


def _includes_everything(project: Project) -> bool:
    return any("bits/" in include[2] for source in project.sources for include in source.includes)
