"""Inside the sandbox: lists an archive with libarchive, and sends back the files that intake may read."""

import locale
import os
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_int, c_void_p
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.intake import limits
from grader.sandbox.frames import BELL, frame, read_frame

FILE = "archive"


class Request(Struct, frozen=True):
    wanted: tuple[str, ...]
    most_entries: int


class Unpacked(Struct, frozen=True):
    name: str
    size: int
    is_folder: bool
    content: bytes | None


class Reply(Struct, frozen=True):
    entries: list[Unpacked] = []
    problem: Literal[
        "",
        "archive-broken",
        "archive-encrypted",
        "archive-needs-library",
        "archive-too-costly",
        "archive-unsupported",
        "file-too-large",
        "too-many-entries",
    ] = ""


def prepare(library: bytes) -> Callable[[], None]:
    os.environ["LIBARCHIVE"] = library.decode()
    with suppress(locale.Error):  # libarchive gives names in the locale's encoding
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    try:
        import libarchive
    except (ImportError, OSError, AttributeError):
        return partial(_serve, lambda _: Reply(problem="archive-needs-library"))
    return partial(_serve, partial(_unpack, libarchive))


def _serve(answer: Callable[[Request], Reply]) -> None:
    with open(0, "rb", closefd=False) as requests, open(1, "wb", closefd=False) as replies:
        request = msgspec.msgpack.decode(read_frame(requests), type=Request)
        replies.write(frame(msgspec.msgpack.encode(answer(request))))
        replies.flush()
        os.write(2, BELL)
        read_frame(requests)


def _unpack(libarchive: Any, request: Request) -> Reply:
    # The binding leaves this out, and libarchive decodes an encrypted RAR as if it were a damaged one.
    is_encrypted = libarchive.ffi.ffi("entry_is_encrypted", [c_void_p], c_int)
    try:
        with open(FILE, "rb") as file, libarchive.fd_reader(file.fileno(), filter_name="none") as archive:
            return _read(archive, request, is_encrypted)
    except libarchive.ArchiveError as error:
        cause = str(error.msg).lower()
        if "encrypt" in cause:
            return Reply(problem="archive-encrypted")
        return Reply(problem="archive-unsupported" if "support" in cause else "archive-broken")


def _read(archive: Any, request: Request, is_encrypted: Callable[[int], int]) -> Reply:
    entries: list[Unpacked] = []
    room = limits.TAR
    for count, member in enumerate(archive):
        if count >= request.most_entries:
            return Reply(problem="too-many-entries")
        if is_encrypted(member._entry_p):
            return Reply(problem="archive-encrypted")
        if not member.isdir and not member.isreg:
            continue
        name = member.pathname or "_"
        name = name if isinstance(name, str) else name.decode("gb18030", "replace")
        size, content = member.size or 0, None
        if member.isreg and (size <= limits.DATA_FILE or name.lower().endswith(request.wanted)):
            content = _content(member, room)
            size = len(content)
            room -= size
        if room < 0:
            return Reply(problem="file-too-large")
        entries.append(Unpacked(name, size, member.isdir, content))
    # libarchive takes some archives that are cut short for empty ones.
    return Reply(entries) if entries else Reply(problem="archive-broken")


def _content(member: Any, most: int) -> bytes:
    """It stops soon after `most` bytes, whatever size the archive claims."""
    content = bytearray()
    for block in member.get_blocks(1 << 16):
        content += block
        if len(content) > most:
            break
    return bytes(content)
