"""Files that are whole or absent, and the cache that is made of them."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from grader.core.errors import InputError

T = TypeVar("T")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        if path.exists() and not path.is_file():  # a device or pipe is written to, never replaced
            with path.open("wb") as file:
                yield file
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def read_whole(path: Path, most_mb: int) -> bytes:
    """A file that the user named."""
    try:
        with path.open("rb") as file:
            data = file.read((most_mb << 20) + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > most_mb << 20:
        raise InputError(f"{path}: is larger than {most_mb} MB, the limit for such a file.")
    return data


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).hexdigest()[:32]


def code_stamp(folders: Iterable[Path]) -> str:
    """Changes with any code below `folders`, so that an edited grader trusts no older result."""
    stamps = []
    pending = [str(folder) for folder in folders]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.name.endswith((".py", ".cpp", ".h", ".json", ".toml")):
                stamps.append((entry.name, (status := entry.stat()).st_size, status.st_mtime_ns))
            elif entry.is_dir(follow_symlinks=False) and not entry.name.startswith((".", "__", "messages")):
                pending.append(entry.path)
    return digest(sorted(stamps))


def user_folder() -> Path:
    """The user's own cache folder, which confined code cannot reach."""
    from platformdirs import user_cache_path

    return user_cache_path("maze-grader", appauthor=False)


class Cache:
    """Keeps nothing if `folder` is None. Any number of runs may share one; a failure only costs time."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def get(self, key: str, kind: type[T]) -> T | None:
        if not self.folder:
            return None
        try:
            return msgspec.msgpack.decode((self.folder / key).read_bytes(), type=kind)
        except (OSError, msgspec.DecodeError, UnicodeError):
            return None

    def put(self, key: str, value: object) -> None:
        if self.folder:
            with suppress(OSError, InputError):
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_whole(self.folder / key, msgspec.msgpack.encode(value))
