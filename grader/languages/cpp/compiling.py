"""From the texts of C and C++ files to a program, or to the compiler's errors with their lines."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import closing

from msgspec import Struct, msgpack
from msgspec.structs import replace

from grader.api.program import Limits
from grader.core.errors import GraderError
from grader.languages.cpp.launcher import LOG, Launch
from grader.languages.cpp.protocol import PROGRAM, read_reply
from grader.languages.cpp.sanitizer import plain_name
from grader.languages.cpp.toolchain import STANDARD, Toolchain, Workspace, environment, raise_if_machines
from grader.sandbox.child import Child

_LIMITS = Limits(cpu_seconds=10, wait_seconds=10, memory_mb=1500, output_kb=1024)
_PRELUDE, _UNDEFINED_UNIT = "grader-prelude.h", "grader-undefined.c"
# What every C compiler accepted until lately, and Visual C++ still does.
_C_LENIENCY = [
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-return-type",
]
# Headers of the system and of the driver have absolute paths. A linker puts the folder before ours.
_LOCATED = re.compile(r"(?:^|from )(?:\./|stubs/\.\./)?(\w[\w.+-]*):(\d+)(?::(\d+))?")
_LINKER_LOCATED = re.compile(r"([\w.+-]+):(\d+):(?:\([^)]*\):)? (?:undefined reference|multiple definition)")
_ERROR = re.compile(
    r": (?:fatal )?error: (.*)"
    r"|\b(undefined reference to .*|multiple definition of [^;]*"
    r"|duplicate symbol '.*|relocation truncated to fit)"
)
_SUMMARY = re.compile(r"ld returned \d+ exit status|linker command failed")
_UNDEFINED = re.compile(
    r"undefined reference to `([\w.$]+)'|^ +\"([\w.$]+)\", referenced from:", re.MULTILINE
)
_TOO_LARGE = re.compile("File size limit exceeded|File too large")
# Any other error that has no line of the student's is the machine's.
_STUDENTS_OWN = re.compile("undefined ref|multiple def|duplicate symbol|relocation truncated|the assembler")


class BuildInput(Struct, frozen=True):
    files: Mapping[str, str]  # by safe names; those in stubs/ are found only after the system's headers
    units: Sequence[str]  # those to compile: as C if they end in .c, otherwise as C++
    standard: str = STANDARD  # of C++
    precompiled: bool = True  # with the usual headers, which is faster, but they take up names
    prelude: str = ""  # put before each unit
    shares_globals: bool = False  # in C; the sanitizer does not guard such globals


class CompileError(Struct, frozen=True):
    text: str
    file: str = ""
    line: int = 0
    column: int = 0


class Build(Struct, frozen=True):
    binary: bytes = b""
    errors: list[CompileError] = []
    stopped: bool = False  # at our limit on time, memory or the size of a file


def build(workspace: Workspace, sources: BuildInput) -> Build:
    """A function that is declared and never defined is a fault only when it is called, as on Linux."""
    built, log = _run(workspace, sources, _build_commands(workspace.toolchain, sources))
    symbols = {gnu or apple for gnu, apple in _UNDEFINED.findall(log)}
    if not symbols or not all(_is_called(symbol, sources) for symbol in symbols):
        return built
    files = {**sources.files, _UNDEFINED_UNIT: "".join(map(_stand_in, enumerate(sorted(symbols))))}
    completed = replace(sources, files=files, units=[*sources.units, _UNDEFINED_UNIT])
    return _run(workspace, completed, _build_commands(workspace.toolchain, completed))[0]


def _is_called(symbol: str, sources: BuildInput) -> bool:
    call = re.compile(rf"\b{re.escape(plain_name(symbol))}\s*\(")
    return any(call.search(text) for text in sources.files.values())


def _stand_in(numbered: tuple[int, str]) -> str:
    number, symbol = numbered
    head = f"void grader_undefined_{number}(void)"
    return f'{head} __asm__("{symbol}");\n{head} {{ grader_undefined("{symbol}"); }}\n'


def _compilers(toolchain: Toolchain, sources: BuildInput) -> list[tuple[list[str], list[str]]]:
    """For each language that is used, its command, and then the arguments that name its units."""
    shared = [*toolchain.flags, "-idirafter", toolchain.path("stubs"), "-idirafter", "stubs"]
    c_units = [unit for unit in sources.units if unit.endswith(".c")]
    cpp_units = [unit for unit in sources.units if unit not in c_units]
    cpp_header = "common.h" if sources.precompiled and sources.standard == STANDARD else "driver.h"
    common = ["-fcommon"] if sources.shares_globals else []
    languages = (
        ("c", c_units, ["-std=gnu17", *_C_LENIENCY, *common], "driver.h"),
        ("c++", cpp_units, [f"-std={sources.standard}"], cpp_header),
    )
    return [
        (
            [
                *toolchain.compiler,
                *options,
                *shared,
                "-include",
                toolchain.path(header),
                "-include",
                _PRELUDE,
            ],
            [argument for unit in units for argument in ("-x", language, unit)],  # g++ forgets -x after a .c
        )
        for language, units, options, header in languages
        if units
    ]


def _build_commands(toolchain: Toolchain, sources: BuildInput) -> list[list[str]]:
    *earlier, (last, last_units) = _compilers(toolchain, sources)
    commands = [[*command, "-c", *units] for command, units in earlier]
    objects = [f"{os.path.basename(unit)[:-2]}.o" for _, units in earlier for unit in units[2::3]]
    return [*commands, [*last, *toolchain.link_flags, *objects, *last_units, "-o", f"{PROGRAM}.exe"]]


def _run(workspace: Workspace, sources: BuildInput, commands: list[list[str]]) -> tuple[Build, str]:
    """Also what the command that failed has printed."""
    files = {name: text.encode() for name, text in {**sources.files, _PRELUDE: sources.prelude}.items()}
    with closing(workspace.start(files)) as child:
        for command in commands:
            done = _run_compiler(child, command)
            if not done or (done[0] and _TOO_LARGE.search(done[1])):
                return Build(stopped=True), ""
            if done[0]:
                return Build(errors=_students_errors(done[1])), done[1]
        return Build((child.home / f"{PROGRAM}.exe").read_bytes()), ""


def _run_compiler(child: Child, command: list[str]) -> tuple[int, str] | None:
    """Its exit status and all that it printed, or None if it was stopped at a limit."""
    exchange = child.ask(msgpack.encode(Launch(command, environment())), [0], _LIMITS)
    if exchange.fault and exchange.fault.label == "process-died":
        raise GraderError(f"the C++ launcher stopped: {exchange.noise[-200:]}")
    if exchange.fault:
        return None
    status, log = read_reply(exchange.replies[0]).status, (child.home / LOG).read_text("utf-8", "replace")
    if status:
        raise_if_machines(status, log)
    return status, log


def _students_errors(log: str) -> list[CompileError]:
    errors = read_errors(log)
    if not errors or not (errors[0].file or _STUDENTS_OWN.match(errors[0].text)):
        raise GraderError(f"the compiler failed: {log[:200]}")
    return errors


def read_errors(log: str) -> list[CompileError]:
    """Each error at a line of the sources: its own, or the one that led to an error in a library."""
    errors: list[CompileError] = []
    where, in_library = CompileError(""), False
    for whole_line in log.splitlines()[:2000]:
        line = whole_line[:1000]
        named = _location(line)
        if named and ": note: " not in line:
            where = named  # g++ names it before the error
        elif named and in_library and "requested here" in line:  # and clang after
            errors[-1], in_library = replace(named, text=errors[-1].text), False
        if text := _error_text(line):
            errors.append(replace(where, text=text))
            in_library = not named
    if not errors and "Assembler messages" in log:
        return [CompileError("the assembler refused an asm statement")]  # its words could quote any file
    return errors


def _location(line: str) -> CompileError | None:
    if found := _LOCATED.search(line):
        return CompileError("", found[1], int(found[2]), int(found[3] or 0))
    found = _LINKER_LOCATED.search(line)
    return CompileError("", found[1], int(found[2])) if found else None


def _error_text(line: str) -> str:
    if undefined := _UNDEFINED.search(line):
        return f"undefined reference to '{plain_name(undefined[1] or undefined[2])}'"
    error = _ERROR.search(line)
    return (error[1] or error[2]).replace("grader_", "") if error and not _SUMMARY.search(line) else ""
