"""Archives as trees."""

import io
import re
import stat
import struct
import unicodedata
import weakref
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from grader.intake import limits
from grader.intake.tree import Node, OnDisk, refusal
from grader.intake.zip_names import choose_encoding

_NESTED = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_UTF8_FLAG, _ENCRYPTED_FLAG, _UNICODE_PATH = 0x800, 0x1, 0x7075
_INDEX_BYTES_EACH = 100
_LONGEST_NAME = 300
_UNSAFE = re.compile(r'[\0-\x1f:*?"<>|\ud800-\udfff]')
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, OSError)

Trail = tuple["Trail | None", str]  # the names above a member are shared, not copied
Opener = Callable[[], IO[bytes]]
Record = tuple[str, int, Opener | None, bool]  # name, size, opener (None for a folder), doubt about the name


class InArchive(Node):
    def __init__(self, trail: Trail, archive: str, size: int, opener: Opener | None) -> None:
        self.trail, self.name, self.size, self.is_folder = trail, trail[1], size, opener is None
        self.archive, self.opener = archive, opener
        self.inside: dict[str, InArchive] = {}

    @property
    def path(self) -> str:
        above, path = self.trail
        while above:
            above, name = above
            path = f"{name}/{path}"
        return path

    def entries(self) -> list[Node]:
        return list(self.inside.values())

    def open(self) -> IO[bytes]:
        assert self.opener
        return self.opener()

    def read(self, limit: int) -> bytes:
        with _opening(self.archive):
            return super().read(limit)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise refusal("archive-unsupported", name) from error
    except _DAMAGE as error:
        raise refusal("archive-broken", name) from error


def unpack(archive: Node, encoding: str | None, source_suffixes: Collection[str]) -> list[Node]:
    """The top of an archive. Its kind is told by its content, since students rename files."""
    name = archive.name
    most = limits.LISTED if isinstance(archive, OnDisk) else limits.LISTED // 5
    root = InArchive((None, archive.path), name, 0, None)
    with _opening(name), ExitStack() as closer:
        stream = closer.enter_context(_seekable(archive))
        start = stream.read(8)
        stream.seek(0)
        if start.startswith((b"Rar!", b"7z")):
            _plant(root, _libarchive_records(stream, name, source_suffixes, most), most)
        elif start.startswith(b"PK") or (name.lower().endswith(".zip") and start[:2] != b"\x1f\x8b"):
            if _index_size(stream) > most * _INDEX_BYTES_EACH:
                raise refusal("too-many-entries", name, limit=most)
            opened = zipfile.ZipFile(stream)
            _plant(root, _zip_records(opened, name, encoding), most)
            weakref.finalize(opened, closer.pop_all().close)  # its members are read later
        else:
            _plant(root, _tar_records(stream, name, encoding), most)
    return root.entries()


def _seekable(archive: Node) -> IO[bytes]:
    if isinstance(archive, OnDisk):
        try:
            return archive.open()
        except OSError as error:
            raise refusal("cannot-open", archive.name, reason=error.strerror or "") from error
    if archive.size > limits.UNPACKED:
        raise refusal("file-too-large", archive.name, limit=limits.UNPACKED // limits.MB)
    copy = SpooledTemporaryFile(8 * limits.MB)  # noqa: SIM115 - it lives as long as its members
    with archive.open() as source:
        while chunk := source.read(limits.MB):
            copy.write(chunk)
    copy.seek(0)
    return copy


def _index_size(stream: IO[bytes]) -> int:
    """From the zip's last record, since zipfile would read all of the index before it could be counted."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 2**16 - 22))
    _, found, record = stream.read().rpartition(b"PK\5\6")
    return int.from_bytes(record[8:12], "little") % 0xFFFFFFFF if found else 0


def _plant(root: InArchive, records: Iterable[Record], most: int) -> None:
    count = 0
    for name, size, opener, doubtful in records:
        plain = _UNSAFE.sub("_", unicodedata.normalize("NFC", name))
        parts = [part[-_LONGEST_NAME:] for part in re.split(r"[/\\]", plain) if part.strip(". ")]
        # What lies deeper is refused when the hand-in is read; it need not be built.
        parts = parts[: 2 * limits.FOLDER_DEPTH]
        folder = root
        for depth, part in enumerate(parts, 1):
            # Of a file and a folder with one name, the folder stays.
            if part not in folder.inside or not folder.inside[part].is_folder:
                content = (size, opener) if depth == len(parts) else (0, None)
                folder.inside[part] = InArchive((folder.trail, part), root.archive, *content)
                count += 1
            folder = folder.inside[part]
            folder.doubtful = doubtful and not part.isascii()
        if count > most:
            raise refusal("too-many-entries", root.archive, limit=most)


def _zip_records(archive: zipfile.ZipFile, name: str, encoding: str | None) -> Iterator[Record]:
    infos = [info for info in archive.infolist() if not stat.S_ISLNK(info.external_attr >> 16)]
    declared = [_declared_name(info) for info in infos]
    raw = [
        info.orig_filename.encode("cp437") for info, known in zip(infos, declared, strict=True) if not known
    ]
    encoding, sure = choose_encoding(raw, encoding)
    for info, known in zip(infos, declared, strict=True):
        text = known or info.orig_filename.encode("cp437").decode(encoding, "replace")
        opener = None if text.endswith(("/", "\\")) else partial(_open_zipped, archive, info, name)
        yield text, info.file_size, opener, not (known or sure)


def _declared_name(info: zipfile.ZipInfo) -> str:
    """The name, if the archive says what its encoding is."""
    if info.flag_bits & _UTF8_FLAG or info.orig_filename.isascii():
        return info.orig_filename
    extra = info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH:
            return extra[9 : 4 + length].decode(errors="replace")
        extra = extra[4 + length :]
    return ""


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise refusal("archive-encrypted", name)
    # zipfile puts no bound on what one read of the other methods unpacks.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise refusal("archive-unsupported", name)
    return archive.open(info)


def _libarchive_records(
    stream: IO[bytes], name: str, source_suffixes: Collection[str], most: int
) -> Iterator[Record]:
    from grader.intake import unpacker

    if stream.seek(0, io.SEEK_END) > limits.TAR:
        raise refusal("file-too-large", name, limit=limits.TAR // limits.MB)
    stream.seek(0)
    for entry in unpacker.entries(stream.read(), name, (*source_suffixes, *_NESTED), most):
        opener = None if entry.is_folder else partial(_open_unpacked, entry.content, name)
        yield entry.name, entry.size, opener, False


def _open_unpacked(content: bytes | None, name: str) -> IO[bytes]:
    if content is None:
        raise refusal("archive-unsupported", name)
    return io.BytesIO(content)


def _tar_records(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[Record]:
    import bz2
    import gzip
    import lzma
    import tarfile

    start = stream.read(3)
    stream.seek(0)
    module = {b"\x1f\x8b\x08": gzip, b"BZh": bz2, b"\xfd7z": lzma}.get(start)
    try:
        content = (module.open(stream) if module else stream).read(limits.TAR + 1)
        if len(content) > limits.TAR:
            raise refusal("file-too-large", name, limit=limits.TAR // limits.MB)
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:", encoding=encoding or "utf-8") as archive:
            for count, info in enumerate(archive):
                if count > limits.ENTRIES:
                    raise refusal("too-many-entries", name, limit=limits.ENTRIES)
                span = slice(info.offset_data, info.offset_data + info.size)
                if info.isdir() or (info.isreg() and not info.issparse()):
                    opener = None if info.isdir() else partial(_open_span, content, span)
                    yield info.name, info.size, opener, "\udc80" <= max(info.name, default="") <= "\udcff"
    except (tarfile.TarError, lzma.LZMAError) as error:
        known = re.search(r"\.(tar|tgz|rar|7z)\b", name, re.I)
        raise refusal("archive-broken" if known else "archive-unsupported", name) from error


def _open_span(content: bytes, span: slice) -> IO[bytes]:
    return io.BytesIO(content[span])
