"""What one build is made from, and the files that the compiler is given for it."""

from collections.abc import Sequence

from msgspec import Struct

from grader.languages.cpp import mending
from grader.languages.cpp.compiling import BuildInput
from grader.languages.cpp.harness import Step
from grader.languages.cpp.headers import used_headers
from grader.languages.cpp.lexing import changed
from grader.languages.cpp.snippets import fill
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Change, Function
from grader.languages.cpp.units import Project

_JOINED = "joined.cpp"


class BuildPlan(Struct):
    project: Project
    steps: list[Step]
    supplied_header: str  # for each one that was not handed in
    prelude: list[str]  # put before every unit
    changes: dict[Source, list[Change]]
    replaced: set[Function] = set()  # by stand-ins


class Dialect(Struct, frozen=True):
    """One way to compile a project."""

    standard: str = "gnu++17"
    as_c: bool = True  # for .c files
    joined: bool = False  # all units as one, since each costs a start of the compiler
    precompiled: bool = True
    marks_unset: bool = True
    shares_globals: bool = False  # C files that each define one, as GCC allowed until version 10


def to_compile(plan: BuildPlan, dialect: Dialect, units: Sequence[Source]) -> BuildInput:
    sources = list(dict.fromkeys(source for unit in units for source in plan.project.units[unit]))
    names = {source: mending.file_name(source, dialect.as_c) for source in sources}
    files = {f"stubs/{name}": text for name, text in mending.stubs(sources, plan.supplied_header).items()}
    for source in sources:
        changes = [*plan.changes[source], *mending.usual_changes(source, sources, dialect.as_c)]
        changes += mending.unset_marks(source) if dialect.marks_unset else ()
        once = "#pragma once\n#line 1\n" if dialect.joined and source.is_header else ""
        files[names[source]] = once + changed(source.code, changes) + "\n\n"
    for unit in units:
        files[names[unit]] += fill("end_of_file", number=unit.index)
    for step in plan.steps:
        if (unit := plan.project.unit_of(step.source)) in units:
            files[names[unit]] += step.code
    compiled = [names[unit] for unit in units]
    if dialect.joined:
        files[_JOINED] = "".join(f'#include "{name}"\n' for name in compiled)
        compiled = [_JOINED]
    prelude = used_headers(sources) + "".join(plan.prelude)
    return BuildInput(files, compiled, dialect.standard, dialect.precompiled, prelude, dialect.shares_globals)
