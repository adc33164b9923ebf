"""Compiling a submission. An error inside a function costs that function, and the rest is still built."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing

from msgspec import Struct

from grader.api.program import Limits
from grader.core.errors import GraderError
from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.languages.cpp import mending
from grader.languages.cpp.choosing import Choice, main_of
from grader.languages.cpp.launcher import LOG, Launch
from grader.languages.cpp.source import Function, Source, with_includes
from grader.languages.cpp.toolchain import STANDARD, Bench, ask, environment

PROGRAM = "grader-program"
_COMPILER_LIMITS = Limits(cpu_seconds=10, wait_seconds=10, memory_mb=1500, output_kb=1024)
# First with the precompiled header. Then without, and as older compilers read it, since each header and each
# standard takes names from students' globals: count, data, size, move, next.
_DIALECTS = ((STANDARD, "common.h"), ("-std=gnu++14", "driver.h"), ("-std=gnu++98", "driver.h"))
_MOST_REPAIRS = 4
_LOCATED = re.compile(r"(?:^|from )(?:\./|stubs/\.\./)?(?:student(\d+)\.(?:cpp|h)|grader-step-(\w+)):(\d+)")
_ERROR = re.compile(r": (?:fatal )?error: (.*)|\b(undefined reference to .*|multiple definition of [^;]*)")


# Any other error that has no line of the student's is the machine's.
_STUDENTS_OWN = re.compile("undefined reference|multiple definition|the assembler refused")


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
        tools, choice = self._bench.tools, plan.choice
        units = [unit for unit in choice.units if not (self._without_launcher and unit is choice.launcher)]
        command = [*tools.compiler, standard, *tools.flags, "-include", tools.path(header)]
        command += ["-include", "prelude.h", "-idirafter", tools.path("stubs"), "-idirafter", "stubs"]
        if all(unit.name.lower().endswith(".c") for unit in units):
            command.append("-fpermissive")  # C needs no cast on what malloc gives
        command += ["-x", "c++", *map(mending.file_name, units), "-x", "none", "-o", f"{PROGRAM}.exe"]
        if tools.served:
            command += ["-shared", "-nodefaultlibs", "-Wl,-Bsymbolic"]
            command += ["-lc"] * any("atexit" in source.words for source in choice.sources)
        else:
            command.append(tools.path("harness.o"))
        files = {name: text.encode() for name, text in self._texts(plan, units).items()}
        with closing(self._bench.start(files)) as child:
            exchange = ask(child, Launch(command, environment()), 0, _COMPILER_LIMITS)
            if not exchange.fault and exchange.replies[0].startswith(b"0 "):
                return (child.home / f"{PROGRAM}.exe").read_bytes(), []
            log = "" if exchange.fault else (child.home / LOG).read_text("utf-8", "replace")
        if exchange.fault or re.search("File size limit exceeded|File too large", log):
            self._errors.insert(0, Finding("compile-stopped", verdict=Verdict.OUT_OF_TIME))
            return b"", []
        errors = _read_errors(log, {source.index: source for source in choice.sources})
        if not errors or not (errors[0].source or errors[0].step or _STUDENTS_OWN.match(errors[0].text)):
            raise GraderError(f"the compiler failed: {log[:200]}")
        return b"", errors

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
                name = f"grader_step_{step.name}"
                texts[mending.file_name(unit)] += (
                    f'#line 1 "grader-step-{step.name}"\n'
                    f"static void {name}(char* word, const long* numbers) {{ {step.statements} }} "
                    f'static grader_::Offer {name}_offer("{step.name}", {name});\n'
                )
        return texts


def _function_at(source: Source, line: int) -> Function | None:
    return next(
        (f for f in source.functions if source.line_of(f.body[0]) <= line <= source.line_of(f.body[1])), None
    )


def _read_errors(log: str, sources: Mapping[int, Source]) -> list[_Error]:
    """Each error at the student's line: its own, or the last one named before an error in a library."""
    errors: list[_Error] = []
    where = _Error("")
    for line in log.splitlines()[:2000]:
        line = line[:1000]
        found, error = _LOCATED.search(line), _ERROR.search(line)
        if found and ": note: " not in line:
            where = _Error(
                "", sources.get(int(found[1])) if found[1] else None, int(found[3]), found[2] or ""
            )
        elif (
            found and "requested here" in line and errors and not errors[-1].source
        ):  # clang names it afterwards
            errors[-1] = _Error(errors[-1].text, sources.get(int(found[1] or -1)), int(found[3]))
        if error and not (errors and "exit" in line and ("collect2" in line or "linker command" in line)):
            text = re.sub(r"grader_(?:::)?", "", error[1] or error[2])
            errors.append(_Error(text, where.source, where.line, where.step))
    if not errors and "Assembler messages" in log:
        errors.append(_Error("the assembler refused an asm statement"))  # its words could quote any file
    return errors
