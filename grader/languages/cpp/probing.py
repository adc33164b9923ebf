"""Finds out what a compiler can do and needs to read, and builds the driver with it."""

import glob
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grader.languages.cpp.toolchain import DRIVER, STANDARD, Toolchain, environment, raise_if_machines
from grader.sandbox.faults import LastingError

# Newer libraries turn on assertions at -O0, which would end a program that the sanitizer lets go on.
_FLAGS = ["-O0", "-w", "-pipe", "-fsigned-char", "-Wno-narrowing", "-D_GLIBCXX_NO_ASSERTIONS"]
_LINE_TABLES = ["-gdwarf-4", "-g1"]  # in clang's DWARF 5, older versions of addr2line find the wrong file
_SANITIZE = ["-fsanitize=address", "-fsanitize-recover=address", "-fno-omit-frame-pointer"]
# Used where the compiler knows them. With the first, a variable that was never set cannot move the marks.
_OPTIONAL_FLAGS = (
    "-ftrivial-auto-var-init=zero",
    "-ftrivial-auto-var-init=zero -enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",
    "-fno-strict-return -Wno-register -Wno-reserved-user-defined-literal",
    "-fno-caret-diagnostics -ferror-limit=40",
    "-fno-diagnostics-show-caret -fmax-errors=40",
    "-fno-unreachable-traps",
    "-Xclang -fno-validate-pch",  # or an update of the C library would stop every build
    "-fno-sanitize-address-use-after-scope",
    "-fno-use-linker-plugin",  # it may lie where the confined linker cannot read, and is of no use at -O0
)
# Without it, older sanitizers crash at random under the wider address randomisation of new kernels.
_FIXED_ADDRESS = ["-no-pie"] if sys.platform == "linux" else []
_EVERYWHERE = ["job", "console", "memory"]
_SERVER = ["server", "worker", "snapshot", "confine"]


class _Compiler:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        """A failure that is the machine's is raised, so that it is not taken for something lacking."""
        settings = environment() | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(self.folder))
        settings["ASAN_OPTIONS"] = "detect_leaks=0"
        done = subprocess.run(
            command, cwd=self.folder, env=settings, input="", capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            raise_if_machines(done.returncode, done.stderr)
        return done

    def accepts(self, *arguments: str) -> bool:
        return not self.run(*self.command, *arguments).returncode

    def make(self, *arguments: str) -> None:
        if (done := self.run(*self.command, *arguments)).returncode:
            cause = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr)
            raise LastingError(f"{self.command[0]} cannot build the C++ driver: {cause[:200]}")

    def tell(self, option: str) -> str:
        return self.run(*self.command, option).stdout.strip()


def set_up(command: list[str], folder: Path, served: bool) -> Toolchain:
    shutil.copytree(DRIVER, folder, dirs_exist_ok=True)
    compiler = _Compiler(command, folder)
    (folder / "empty.cpp").write_text("#include <sanitizer/asan_interface.h>\nint main() {}\n")
    has_sanitizer = compiler.accepts(*_SANITIZE, *_FIXED_ADDRESS, "empty.cpp", "-o", "empty.exe")
    sanitized = has_sanitizer and not compiler.run(str(folder / "empty.exe")).returncode
    flags = [*_FLAGS, *_LINE_TABLES, *(_SANITIZE if sanitized else []), *(["-fPIC"] if served else [])]
    for options in map(str.split, _OPTIONAL_FLAGS):
        if options[0] not in flags and compiler.accepts(*flags, *options, "-fsyntax-only", "-x", "c++", "-"):
            flags += options
    with ThreadPoolExecutor() as pool:
        header = pool.submit(
            compiler.make, f"-std={STANDARD}", *flags, "-xc++-header", "-c", "common.h", "-o", "common.h.gch"
        )
        link_flags = (_build_server if served else _build_standalone)(compiler, sanitized)
        header.result()
    symbolizer = shutil.which("addr2line") or ""
    readable, hidden = _needed_paths(compiler, symbolizer) if served else ((), ())
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    failed = has_sanitizer and not sanitized
    return Toolchain(
        command, flags, link_flags, sanitized, served, readable, hidden, symbolizer, str(folder), failed
    )


def _compile_driver(compiler: _Compiler, parts: list[str], *options: str) -> str:
    """As one unit, which is quicker. It is not instrumented, though it calls the sanitizer."""
    (compiler.folder / "driver.cpp").write_text("".join(f'#include "{part}.cpp"\n' for part in parts))
    compiler.make(f"-std={STANDARD}", "-O1", "-w", "-U_FORTIFY_SOURCE", *options, "-c", "driver.cpp")
    return str(compiler.folder / "driver.o")


def _build_standalone(compiler: _Compiler, sanitized: bool) -> list[str]:
    """Gives the flags with which a student's code is linked."""
    defines = ["-DGRADER_SANITIZED"] if sanitized else []
    driver = _compile_driver(compiler, [*_EVERYWHERE, "standalone"], *defines)
    return [driver, *_FIXED_ADDRESS, "-Wl,--no-demangle"]


def _build_server(compiler: _Compiler, sanitized: bool) -> list[str]:
    """Likewise. A student's object names no library, which makes linking it ten times faster."""
    parts, defines, wrapped = [*_EVERYWHERE, *_SERVER], ["-DGRADER_SERVED"], []
    if sanitized:
        parts.append("extraction")
        defines.append("-DGRADER_SANITIZED")
        wrapped = re.findall(r"^CHECKED\((\w+)", (DRIVER / "extraction.cpp").read_text(), re.MULTILINE)
    # Without -fPIC, cout and stdin would move out of their libraries, where the snapshot finds them.
    driver = _compile_driver(compiler, parts, "-fPIC", *defines)
    libraries = ["-rdynamic", "-Wl,-z,now,--no-as-needed", "-ldl", "-lm", "-pthread"]
    compiler.make(*(_SANITIZE if sanitized else []), *_FIXED_ADDRESS, driver, *libraries, "-o", "server.exe")
    compiler.make("-O1", "-fPIC", "-c", "entry.cpp")
    linker = ["-Bsymbolic", "-z,norelro", "-z,lazy", *(f"--wrap={symbol}" for symbol in wrapped)]
    return [str(compiler.folder / "entry.o"), "-shared", "-nostdlib", f"-Wl,{','.join(linker)}"]


def _needed_paths(compiler: _Compiler, symbolizer: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The compiler's programs, headers and libraries; and any Python package that lies among them."""
    report = "".join(
        compiler.run(*compiler.command, "-v", "-E", "-x", language, "-").stderr for language in ("c", "c++")
    )
    headers = re.findall(r"^ (/\S+)$", report, re.MULTILINE)
    settings = re.findall(r"^(?:Configuration file:|Reading specs from) (/.+)$", report, re.MULTILINE)
    stages = [
        shutil.which(compiler.tell(f"-print-prog-name={name}"))
        for name in ("cc1", "cc1plus", "collect2", "as", "ld")
    ]
    programs = [
        os.path.realpath(program) for program in (compiler.command[0], symbolizer, *stages) if program
    ]
    libraries = [
        compiler.tell(f"-print-file-name={name}")
        for name in ("crtbeginS.o", "crti.o", "libstdc++.so", "lib/linux")
    ]
    libraries.append(os.path.dirname(libraries[0]))  # clang looks through the versions of GCC
    if ldd := shutil.which("ldd"):
        libraries += re.findall(r"(/\S+) \(0x", compiler.run(ldd, *programs, "./server.exe").stdout)
    # A library may link to its like in another folder.
    places = {
        os.path.realpath(os.path.dirname(form))
        for library in libraries
        if os.path.isabs(library)
        for form in (library, os.path.realpath(library))
    }
    hidden = {str(Path(__file__).parents[3])}
    for place in places:
        hidden.update(glob.glob(os.path.join(glob.escape(place), "python*")))
    readable = {*headers, *settings, *programs, *places, "/etc/ld.so.cache"}
    return tuple(sorted(readable)), tuple(sorted(hidden))
