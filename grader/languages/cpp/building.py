"""Compiling a submission. An error inside a function costs that function, and the rest is still built."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.languages.cpp import mending
from grader.languages.cpp.choosing import Choice, main_of
from grader.languages.cpp.compiling import Sources, build
from grader.languages.cpp.source import Function, Source, with_includes
from grader.languages.cpp.toolchain import STANDARD, Bench

# First with the precompiled header. Then without, and as older compilers read it, since each header and each
# standard takes names from students' globals: count, data, size, move, next.
_DIALECTS = ((STANDARD, "common.h"), ("gnu++14", "driver.h"), ("gnu++98", "driver.h"))
_MOST_REPAIRS = 4
_OLD_NAMES = """
namespace grader_ {
__attribute__((weak)) long width;
inline void answer(long value) { grader_answer(&value, sizeof value); }
inline void broken(int which) { grader_broken(which); }
template <class T> void set(T& variable, long value) { variable = (T)value; }
template <class T> void set(const T&, long) {}
typedef grader_random_device random_device;
}
"""


class Step(Struct, frozen=True):
    """Statements that the driver can run. They follow the file that holds `source`, and so see its names."""

    name: str
    source: Source
    statements: str


class Plan(Struct, frozen=True):
    choice: Choice
    steps: Sequence[Step]
    supplied: dict[str, str] = {}  # headers that need not be handed in
    prelude: str = ""  # put before every file
    edits: Mapping[Source, Sequence[mending.Edit]] = {}


class Built(Struct, frozen=True):
    binary: bytes  # empty if nothing could be built
    errors: list[Finding]
    broken: dict[tuple[int, str], Finding]  # by file and name, the functions that were left out
    unusable: set[str]  # the steps that were left out


class _Error(Struct, frozen=True):
    text: str
    source: Source | None = None
    line: int = 0
    step: str = ""


def main_step(choice: Choice) -> list[Step]:
    for source in choice.sources:
        if main := main_of(source):
            arguments = ", ".join(["2", "arguments", "arguments + 2"][: len(main.parameters)])
            statements = f"char* arguments[] = {{word, word, 0}}; {mending.MAIN}({arguments});"
            return [Step("main", source, statements)]
    return []


class Builder:
    """Remembers the dialect that suited and what was broken, so that building again is quick."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._dialects = list(_DIALECTS)
        self._broken: dict[tuple[Source, Function], Finding] = {}
        self._unusable: set[str] = set()
        self._errors: list[Finding] = []
        self._without_launcher = False

    def build(self, plan: Plan) -> Built:
        binary = b""
        for _ in range(_MOST_REPAIRS):
            failures = {}
            for dialect in self._dialects:
                binary, failures[dialect] = self._compile(plan, *dialect)
                if binary or not failures[dialect]:
                    break
            best = min(failures, key=lambda dialect: len(failures[dialect]))
            self._dialects = [best]
            if binary or not self._repair(plan, failures[best]):
                break
        broken = {(source.index, function.name): error for (source, function), error in self._broken.items()}
        return Built(binary, self._errors, broken, self._unusable)

    def _repair(self, plan: Plan, errors: list[_Error]) -> bool:
        """Leave out what the errors lie in, if that is possible. Only the first in each function is told."""
        launcher = None if self._without_launcher else plan.choice.launcher
        repaired = False
        for error in errors:
            place = error.source.place(error.line) if error.source else None
            finding = Finding("compile-error", {"error": clean(error.text)}, Verdict.CRASHED, place=place)
            if error.source and (function := _function_at(error.source, error.line)):
                if (error.source, function) not in self._broken:
                    self._broken[error.source, function] = finding
                    self._errors.append(finding)
                    repaired = True
            elif error.step:
                if not repaired or errors[0].step:  # otherwise it may only follow from the student's error
                    self._unusable.add(error.step)
                    repaired = True
            elif launcher and error.source in (launcher, None):
                self._without_launcher = True
                self._unusable.add("main")
                return True
            elif not repaired:
                self._errors.insert(0, finding)
                return False
        return repaired

    def _compile(self, plan: Plan, standard: str, header: str) -> tuple[bytes, list[_Error]]:
        choice = plan.choice
        units = [unit for unit in choice.units if not (self._without_launcher and unit is choice.launcher)]
        texts = self._texts(plan, units)
        prelude = _OLD_NAMES + texts.pop("prelude.h")
        names = list(map(mending.file_name, units))
        built = build(self._bench, Sources(texts, names, standard, header == "common.h", prelude))
        if built.stopped:
            self._errors.insert(0, Finding("compile-stopped", verdict=Verdict.OUT_OF_TIME))
        by_name = {mending.file_name(source): source for source in choice.sources}
        return built.binary, [
            _Error(e.text, by_name.get(e.file), e.line, e.file.partition("grader-step-")[2])
            for e in built.errors
        ]

    def _texts(self, plan: Plan, units: list[Source]) -> dict[str, str]:
        sources = plan.choice.sources
        texts = {f"stubs/{name}": text for name, text in mending.stubs(sources, plan.supplied).items()}
        texts["prelude.h"] = (
            "".join(f"#include <{name}>\n" for name in mending.used_headers(sources)) + plan.prelude
        )
        for source in sources:
            edits = list(plan.edits.get(source, ()))
            for number, (holder, function) in enumerate(self._broken):
                if holder is source:
                    edits.append(mending.replace_body(source, function, f"grader_::broken({number});"))
            texts[mending.file_name(source)] = mending.mend(source, sources, edits) + "\n\n"
        for step in plan.steps:
            unit = next((unit for unit in units if step.source in with_includes(unit, sources)), None)
            if unit and step.name not in self._unusable:
                texts[mending.file_name(unit)] += (
                    f'#line 1 "grader-step-{step.name}"\n'
                    f"GRADER_STEP({step.name}) {{ long numbers[4]; "
                    "__builtin_memcpy(numbers, grader_input, 32); char* word = (char*)grader_input + 32; "
                    f"grader_::width = numbers[3]; {step.statements} }}\n"
                )
        return texts


def _function_at(source: Source, line: int) -> Function | None:
    return next(
        (f for f in source.functions if source.line_of(f.body[0]) <= line <= source.line_of(f.body[1])), None
    )
