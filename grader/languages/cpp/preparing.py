"""Has a toolchain ready. It is set up once, into a cache folder that confined code can only read."""

import atexit
import os
import shutil
import tempfile
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec

from grader.core.storage import Cache, digest, user_folder
from grader.languages.cpp.toolchain import DRIVER, LAUNCHER, Toolchain
from grader.sandbox import rlimits
from grader.sandbox.faults import LastingError
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox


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
    rlimits.require(Policy(LAUNCHER, launches=True))
    recipe = [Path(__file__).with_name("probing.py"), *sorted(DRIVER.rglob("*.*"))]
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
