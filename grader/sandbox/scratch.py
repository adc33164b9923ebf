"""A child's folder, which may hold anything afterwards."""

import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress

from grader.sandbox.policy import MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES

_MEMORY, _ROOMY_BYTES = "/dev/shm", 2 << 30
_LEAST_FREE_BYTES = 64 << 10


def make() -> str:
    """In memory, where that is roomy and may hold programs: a C++ run makes seven small files."""
    parent = None
    if sys.platform == "linux" and "TMPDIR" not in os.environ and os.access(_MEMORY, os.W_OK):
        room = os.statvfs(_MEMORY)
        if room.f_bavail * room.f_frsize > _ROOMY_BYTES and not room.f_flag & os.ST_NOEXEC:
            parent = _MEMORY
    return os.path.realpath(tempfile.mkdtemp(prefix="maze-grader-", dir=parent))


def fill(folder: str, files: Mapping[str, bytes], user: int | None) -> None:
    """Write into a folder that no child has touched yet."""
    for name, content in files.items():
        path = os.path.join(folder, name)
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    if user is not None:
        for parent, _, names in os.walk(folder):
            for name in ("", *names):
                os.chown(os.path.join(parent, name), user, user)


def is_overfull(folder: str, given: Mapping[str, bytes]) -> bool:
    """Whether the child has added more than its share to the files that it was given."""
    files_left = MAX_SCRATCH_FILES + 2 * len(given)
    bytes_left = MAX_SCRATCH_BYTES + sum(map(len, given.values()))
    folders = [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files_left -= 1
                    bytes_left -= entry.stat(follow_symlinks=False).st_size
                    if files_left < 0 or bytes_left < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if error.errno in (errno.ENAMETOOLONG, errno.EACCES):  # nested or locked so as not to be counted
                return True
            raise
    return False


def disk_is_full(folder: str) -> bool:
    if sys.platform == "win32":
        return shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
    room = os.statvfs(folder)
    blocks = room.f_bfree if os.geteuid() == 0 else room.f_bavail  # root may use the reserve
    has_no_inodes = room.f_files > 0 and room.f_favail == 0
    return has_no_inodes or (room.f_blocks > 0 and blocks * room.f_frsize < _LEAST_FREE_BYTES)


def empty(folder: str, keep: str = "") -> None:
    """Delete all below `folder`. Subfolders are moved to the top first, so depth is no obstacle."""
    while entries := [entry for entry in os.scandir(folder) if entry.name != keep]:
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, stat.S_IRWXU)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, stat.S_IRWXU)
                    os.rename(inner.path, os.path.join(folder, os.urandom(8).hex()))
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)


def remove(folder: str) -> None:
    with suppress(OSError):
        empty(folder)
        os.rmdir(folder)
