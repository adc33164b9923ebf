"""The compiler, with the precompiled header and the driver that every submission shares.

They are built once from the grader's own files, into a cache folder that confined code can only read.
"""

import atexit
import os
import re
import shutil
import tempfile
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec

from grader.api.program import Files, Limits
from grader.core.errors import GraderError
from grader.core.storage import Cache, digest, user_folder
from grader.sandbox import rlimits
from grader.sandbox.child import SIGNALS_FROM_OUTSIDE, Child
from grader.sandbox.faults import LastingError
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox

DRIVER = Path(__file__).with_name("driver")
STANDARD = "gnu++17"
_LAUNCHER = "grader.languages.cpp.launcher"
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR")
# What a compiler says when the machine fails it, even at a line of the student's.
_MACHINE_FAULT = re.compile(
    r"(?:No space left on device|Disk quota exceeded|Input/output error|Cannot allocate memory"
    r"|Too many open files(?: in system)?|Resource temporarily unavailable)'?$"
    r"|(?:Killed|Terminated|Interrupt|Hangup|CPU time limit exceeded) signal terminated"
    r"|terminated with signal (?:1|2|9|15|24) |unable to execute command: (?:Killed|Terminated)",
    re.MULTILINE,
)


class Toolchain(msgspec.Struct, frozen=True):
    compiler: list[str]
    flags: list[str]
    link_flags: list[str]
    sanitized: bool
    served: bool  # programs are shared objects for the driver's server, not executables
    readable: tuple[str, ...]
    hidden: tuple[str, ...]
    symbolizer: str
    folder: str
    sanitizer_failed: bool  # it is there but did not start, which may pass

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)


class Workspace(msgspec.Struct, frozen=True):
    """Where one submission is built and run."""

    toolchain: Toolchain
    sandbox: Sandbox
    limits: Limits

    def start(self, files: Files) -> Child:
        read = (*self.toolchain.readable, self.toolchain.folder)
        return self.sandbox.start(
            Policy(_LAUNCHER, read=read, hide=self.toolchain.hidden, launches=True), files
        )


def environment() -> dict[str, str]:
    return {"LC_ALL": "C"} | {name: os.environ[name] for name in _INHERITED if name in os.environ}


def raise_if_machines(status: int, log: str) -> None:
    """For a tool that has failed."""
    if status in SIGNALS_FROM_OUTSIDE:
        raise GraderError("a C++ tool was killed from outside")
    if found := _MACHINE_FAULT.search(log):
        raise GraderError(f"the machine failed the C++ compiler: {found[0]}")


class _Kept(msgspec.Struct, frozen=True):
    toolchain: Toolchain
    sizes: dict[str, int]

    @property
    def is_whole(self) -> bool:
        """A cleaner or a crash may have deleted a file, or cut one short."""
        return _sizes(self.toolchain.folder) == self.sizes


_lock = threading.Lock()
_prepared: WeakKeyDictionary[Sandbox, dict[str, _Kept | LastingError]] = WeakKeyDictionary()


def prepare(compiler: list[str], stamp: str, sandbox: Sandbox) -> Toolchain:
    """A set-up that fails is not tried again for this sandbox, unless the cause may pass."""
    with _lock:
        if sandbox not in _prepared:
            sandbox.warm_up()  # for the compiler; it starts while the sources are read
        known = _prepared.setdefault(sandbox, {})
        kept = known.get(stamp)
        if isinstance(kept, LastingError):
            raise LastingError(*kept.args)
        if not kept or not kept.is_whole:
            try:
                kept = known[stamp] = _cached(compiler, stamp, sandbox)
            except LastingError as error:
                known[stamp] = error
                raise
        return kept.toolchain


def _cached(compiler: list[str], stamp: str, sandbox: Sandbox) -> _Kept:
    """Each build has a folder of its own, which never moves: a precompiled header remembers its path."""
    rlimits.require(Policy(_LAUNCHER, launches=True))
    recipe = [Path(__file__), Path(__file__).with_name("probing.py"), *sorted(DRIVER.rglob("*.*"))]
    key = f"cpp-{digest(stamp, sandbox.forks, [path.read_bytes() for path in recipe])}"
    cache = _cache(sandbox)
    if (kept := cache.get(key, _Kept)) and kept.is_whole:
        return kept

    from grader.languages.cpp.probing import set_up

    folder = Path(tempfile.mkdtemp(prefix="maze-grader-cpp-", dir=cache.folder))
    atexit.register(discard := partial(shutil.rmtree, folder, ignore_errors=True))
    toolchain = set_up(compiler, folder, sandbox.forks)
    kept = _Kept(toolchain, _sizes(toolchain.folder))
    if cache.folder and not toolchain.sanitizer_failed:
        cache.put(key, kept)
        atexit.unregister(discard)
    return kept


def _cache(sandbox: Sandbox) -> Cache:
    if sandbox.user is None:  # another user could not reach it
        with suppress(OSError):
            user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(user_folder(), os.W_OK):
                return Cache(user_folder())
    return Cache(None)


def _sizes(folder: str) -> dict[str, int]:
    return {str(path): path.stat().st_size for path in Path(folder).rglob("*.*")}
