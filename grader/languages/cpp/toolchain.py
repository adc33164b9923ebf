"""The compiler, with the precompiled header and the driver that every submission shares.

They are built once from the grader's own files, into a cache folder that confined code can only read.
"""

import atexit
import glob
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from grader.api.program import Files, Limits
from grader.core.errors import GraderError
from grader.core.storage import Cache, digest, user_folder
from grader.languages.cpp.launcher import Launch
from grader.sandbox.child import Child, Exchange
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox

_DRIVER = Path(__file__).with_name("driver")
_NEEDED = ("common.h.gch", "driver.h", "harness.o")
STANDARD = "-std=gnu++17"
_FLAGS = ["-O0", "-g1", "-w", "-pipe", "-fsigned-char", "-Wno-narrowing"]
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
)
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR")


class Toolchain(msgspec.Struct, frozen=True):
    compiler: list[str]
    flags: list[str]
    sanitized: bool
    served: bool  # programs are shared objects for the driver's server, not executables
    readable: tuple[str, ...]
    hidden: tuple[str, ...]
    symbolizer: str
    folder: str

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)


class Bench(msgspec.Struct, frozen=True):
    """Where one submission is built and run."""

    tools: Toolchain
    sandbox: Sandbox
    limits: Limits

    def start(self, files: Files) -> Child:
        tools = self.tools
        read = (*tools.readable, tools.folder)
        policy = Policy("grader.languages.cpp.launcher", read=read, hide=tools.hidden, launches=True)
        return self.sandbox.start(policy, files)


def environment() -> dict[str, str]:
    return {"LC_ALL": "C"} | {name: os.environ[name] for name in _INHERITED if name in os.environ}


def ask(child: Child, request: Launch | None, size: int, limits: Limits) -> Exchange:
    try:
        exchange = child.ask(msgspec.msgpack.encode(request) if request else b"", [size], limits)
        if exchange.fault and exchange.fault.label == "process-died":
            raise GraderError(f"the C++ driver stopped: {exchange.noise[-200:]}")
        if exchange.replies and int(exchange.replies[0].split()[0]) in (-1, -2, -9, -15):
            raise GraderError("a C++ program was killed from outside")
    except BaseException:
        child.close()
        raise
    return exchange


def prepare(compiler: list[str], stamp: str, sandbox: Sandbox) -> Toolchain:
    """Each build has a folder of its own, which never moves: a precompiled header remembers its path."""
    sources = [path.read_bytes() for path in (Path(__file__), *sorted(_DRIVER.rglob("*.*")))]
    key, cache = f"cpp-{digest(stamp, sandbox.forks, sources)}", Cache(None)
    if sandbox.user is None:  # another user could not reach the cache
        with suppress(OSError):
            user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            cache = Cache(user_folder() if os.access(user_folder(), os.W_OK) else None)
    if (tools := cache.get(key, Toolchain)) and all(map(os.path.exists, map(tools.path, _NEEDED))):
        return tools
    folder = Path(tempfile.mkdtemp(prefix="maze-grader-cpp-", dir=cache.folder))
    atexit.register(discard := partial(shutil.rmtree, folder, ignore_errors=True))
    shutil.copytree(_DRIVER, folder, dirs_exist_ok=True)
    tools = _build(compiler, folder, sandbox.forks)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    if cache.folder:
        cache.put(key, tools)
        atexit.unregister(discard)
    return tools


def _run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    settings = environment() | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
    settings["ASAN_OPTIONS"] = "detect_leaks=0"
    return subprocess.run(
        command, cwd=folder, env=settings, input="", capture_output=True, text=True, errors="replace"
    )


def _build(compiler: list[str], folder: Path, served: bool) -> Toolchain:
    def compiles(*arguments: str) -> bool:
        return not _run(folder, *compiler, *arguments).returncode

    def must(*arguments: str) -> None:
        if (done := _run(folder, *compiler, *arguments)).returncode:
            raise GraderError(f"{compiler[0]} cannot build the C++ driver: {done.stderr[:200]}")

    (folder / "empty.cpp").write_text("#include <sanitizer/asan_interface.h>\nint main() {}\n")
    # Without -no-pie, older sanitizers crash at random under the wider address randomisation of new kernels.
    fixed = ["-no-pie"] if sys.platform == "linux" else []
    sanitized = compiles(*_SANITIZE, *fixed, "empty.cpp", "-o", "empty.exe")
    sanitized = sanitized and not _run(folder, str(folder / "empty.exe")).returncode
    flags = [*_FLAGS, *_SANITIZE * sanitized, *["-fPIC"] * served]
    for option in _OPTIONAL_FLAGS:
        flags += option.split() * compiles(*flags, *option.split(), "-fsyntax-only", "-x", "c++", "-")

    # The driver is not instrumented: it has only to bring the sanitizer's library with it.
    own = [STANDARD, "-O1", "-w", "-c", *["-DGRADER_SANITIZED"] * sanitized, *["-DGRADER_SERVED"] * served]
    with ThreadPoolExecutor() as pool:
        header = pool.submit(must, STANDARD, *flags, "-x", "c++-header", "common.h", "-o", "common.h.gch")
        must(*own, "harness.cpp", *["server.cpp"] * served)
        if served:
            # A student's object names no library, which makes linking it ten times faster. These are its.
            libraries = ["-rdynamic", "-Wl,-z,now,--no-as-needed", "-ldl", "-lm", "-pthread"]
            must(*_SANITIZE * sanitized, *fixed, "harness.o", "server.o", *libraries, "-o", "server")
        header.result()
    symbolizer = shutil.which("addr2line") or ""
    readable, hidden = _needed_paths(compiler, folder, symbolizer) if served else ((), ())
    return Toolchain(compiler, flags, sanitized, served, readable, hidden, symbolizer, str(folder))


def _needed_paths(compiler: list[str], folder: Path, symbolizer: str) -> tuple[tuple[str, ...], ...]:
    """The compiler's programs, headers and libraries, without any Python package that lies among them."""
    report = _run(folder, *compiler, "-v", "-E", "-x", "c++", "-").stderr
    headers = re.findall(r"^ (/\S+)$", report, re.MULTILINE)
    programs = [compiler[0], symbolizer]
    for name in ("cc1plus", "collect2", "as", "ld"):
        found = _run(folder, *compiler, f"-print-prog-name={name}").stdout.strip()
        programs.append(shutil.which(found) or "")
    programs = [os.path.realpath(program) for program in programs if program]
    libraries = [
        _run(folder, *compiler, f"-print-file-name={name}").stdout.strip()
        for name in ("crtbeginS.o", "crti.o", "libstdc++.so", "liblto_plugin.so", "lib/linux")
    ]
    libraries.append(os.path.dirname(libraries[0]))  # clang looks through the versions of GCC
    if ldd := shutil.which("ldd"):
        libraries += re.findall(r"(/\S+) \(0x", _run(folder, ldd, *programs, "./server").stdout)
    # A library may link to its like in another folder, and each stage of the compiler has helpers beside it.
    places = {
        os.path.realpath(os.path.dirname(form))
        for library in libraries
        if os.path.isabs(library)
        for form in (library, os.path.realpath(library))
    }
    hidden = {str(Path(__file__).parents[3])}
    for place in places:
        hidden.update(glob.glob(os.path.join(glob.escape(place), "python*")))
    return tuple(sorted({*headers, *programs, *places, "/etc/ld.so.cache"})), tuple(sorted(hidden))
