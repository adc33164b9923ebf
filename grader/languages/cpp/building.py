"""Compiling a submission, in the first dialect that takes it and without what none takes."""

import re
from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from grader.languages.cpp.compiling import Build, build
from grader.languages.cpp.plan import BuildPlan, Dialect, to_compile
from grader.languages.cpp.repairs import Flaw, Repairs
from grader.languages.cpp.syntax import Function
from grader.languages.cpp.toolchain import Workspace
from grader.languages.cpp.units import Project

_MOST_REPAIRS = 6
_SYNTAX_ERROR = re.compile(
    r"expected|stray|missing terminating|extended character|not allowed here|conversion from 'int' to '\w+'"
)
_UNKNOWN_NAME = re.compile("not declared|undeclared|does not name|unknown type|no member")
_CPP20 = {"span", "ranges", "views", "contains", "concept", "starts_with", "ends_with", "ssize", "erase_if"}
_ONLY_CPP = re.compile(r"\b(?:using\s++namespace|cout|cin|nullptr)\b|::")


class Builder:
    """Remembers the dialect that suited and what was left out, so that building again is quick."""

    def __init__(self, workspace: Workspace, project: Project, likely: Dialect | None = None) -> None:
        self._workspace, self._project = workspace, project
        likeliest_first = filter(None, [likely, *_dialects(project)])
        self.dialects = list(dict.fromkeys(likeliest_first))
        self.repairs = Repairs(project)
        self.compiles = 0
        self.stopped = False  # at one of our limits

    def build(
        self, plan_for: Callable[[Collection[Function]], BuildPlan], is_hopeless: Callable[[Flaw], bool]
    ) -> bytes:
        """Empty if nothing could be built. `plan_for` is told the functions that are removed."""
        repairs = self.repairs
        for _ in range(_MOST_REPAIRS):
            built = self._compile_somehow(plan_for(repairs.removed), is_hopeless)
            self.stopped = built.stopped
            if built.binary or built.stopped:
                return built.binary
            if not repairs.repair(built.errors) or any(map(is_hopeless, repairs.flaws)):
                break
        repairs.flaws = repairs.flaws or [repairs.flaw(built.errors[0])]
        return b""

    def build_again(self, plan: BuildPlan) -> bytes:
        """With stand-ins. What fails now is not the student's doing."""
        return self._compile(plan, self.dialects[0]).binary

    def _compile_somehow(self, plan: BuildPlan, is_hopeless: Callable[[Flaw], bool]) -> Build:
        tried: dict[Dialect, Build] = {}
        for dialect in self.dialects:
            built = tried[dialect] = self._compile(plan, dialect)
            if built.errors and _has_our_mark(self.repairs.flaw(built.errors[0])):
                plain = replace(dialect, marks_unset=False)
                tried[plain] = self._compile(plan, plain)
                dialect = min(dialect, plain, key=lambda each: len(tried[each].errors))
                built = tried[dialect]
            if not built.errors:
                self.dialects = [dialect]
                return built
            first = self.repairs.flaw(built.errors[0])
            if is_hopeless(first) or self._is_final(first, dialect):
                break
        best = min(tried, key=lambda dialect: len(tried[dialect].errors))
        self.dialects = list(dict.fromkeys([best, *self.dialects]))
        return tried[best]

    def _is_final(self, flaw: Flaw, dialect: Dialect) -> bool:
        """No other dialect would accept it."""
        project, units = self._project, self.repairs.units
        if dialect.as_c and any(unit.is_c for unit in units):
            return False
        if dialect.joined and flaw.source not in project.units[units[0]]:
            return False  # an earlier file's macros may be the cause
        may_be_in_library = _may_be_cpp20(project) or _includes_everything(project)
        return bool(
            _SYNTAX_ERROR.search(flaw.text) or (_UNKNOWN_NAME.search(flaw.text) and not may_be_in_library)
        )

    def _compile(self, plan: BuildPlan, dialect: Dialect) -> Build:
        self.compiles += 1
        return build(self._workspace, to_compile(self.repairs.applied_to(plan), dialect, self.repairs.units))


def _has_our_mark(flaw: Flaw) -> bool:
    marked = flaw.function.unset if flaw.function else ()
    return any(flaw.source and flaw.source.lines.number(end) == flaw.line for end, _ in marked)


def _dialects(project: Project) -> Iterator[Dialect]:
    """Newer standards take names from students' globals, such as count, data, size, move and next."""
    has_c = any(unit.is_c for unit in project.units)
    if has_c and not any(_ONLY_CPP.search(unit.bare) for unit in project.units if unit.is_c):
        yield Dialect()
        if len(project.units) > 1:
            yield Dialect(shares_globals=True)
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
