"""Folders and archives as one kind of tree. Nothing is unpacked to disk by name, and no link is followed."""

import os
import re
from abc import ABC, abstractmethod
from typing import IO

from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.intake.handin import Unreadable

ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz)|rar|7z|gz|bz2|xz|zst|zipx)$", re.I)
REPORT_MARKER = ".grader-report"  # in what we write, so that it is never taken for a student
REPORTS = (".html", ".csv", ".json", ".xml", "_assignsubmission_file")


def reason(label: str, file: str, **params: str | int) -> Finding:
    """Why a file was not read."""
    return Finding(label, {"file": clean(file, 120), **params}, Verdict.NOT_CHECKED)


def refusal(label: str, file: str, **params: str | int) -> Unreadable:
    return Unreadable(reason(label, file, **params))


def passed_over(label: str, node: "Node") -> Finding:
    return Finding(label, {"file": clean(node.path, 1000)})


class Node(ABC):
    """A file or folder, on disk or in an archive."""

    name: str
    is_folder: bool
    size = 0
    doubtful = False  # the name's encoding is a guess

    @property
    @abstractmethod
    def path(self) -> str:
        """As the user would type it; it goes on through archives."""

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and bool(ARCHIVE.search(self.name))

    @property
    def opens(self) -> bool:
        return self.is_folder or self.is_archive

    @property
    def stem(self) -> str:
        if self.is_folder:
            return self.name
        return ARCHIVE.sub("", self.name) if self.is_archive else os.path.splitext(self.name)[0]

    @abstractmethod
    def entries(self) -> list["Node"]:
        """All that a folder holds."""

    @abstractmethod
    def open(self) -> IO[bytes]: ...

    def holding(self, entries: list["Node"]) -> "Node":
        """This folder, with only these entries."""
        return _Selection(self, entries)

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise refusal("file-too-large", self.name, limit=limit // 2**20)
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except OSError as error:
            raise refusal("cannot-open", self.name, reason=error.strerror or str(error)) from error


class _Selection(Node):
    def __init__(self, folder: Node, entries: list[Node]) -> None:
        self._folder, self._entries, self.name, self.is_folder = folder, entries, folder.name, True

    @property
    def path(self) -> str:
        return self._folder.path

    def entries(self) -> list[Node]:
        return self._entries

    def open(self) -> IO[bytes]:
        return self._folder.open()


class OnDisk(Node):
    def __init__(self, path: str, name: str, is_folder: bool, size: int = 0) -> None:
        self._path, self.name, self.is_folder, self.size = path, name, is_folder, size

    @property
    def path(self) -> str:
        return self._path

    def entries(self) -> list[Node]:
        nodes: list[Node] = []
        try:
            with os.scandir(self.path) as listing:
                for entry in listing:
                    path = entry.name if self.path == "." else entry.path
                    # Bytes that are no text in this locale must not reach the reports as lone surrogates.
                    name = entry.name.encode(errors="replace").decode()
                    if entry.is_symlink() or _is_junction(entry):
                        nodes.append(Link(path, name, False))
                    elif entry.is_dir():
                        nodes.append(OnDisk(path, name, True))
                    elif entry.is_file():
                        nodes.append(OnDisk(path, name, False, entry.stat().st_size))
        except OSError as error:
            raise refusal("cannot-open", self.name, reason=error.strerror or str(error)) from error
        return nodes

    def open(self) -> IO[bytes]:
        return open(self.path, "rb")


class Link(OnDisk):
    """It is listed, so that a student who is only a link is not lost, but never opened."""

    def open(self) -> IO[bytes]:
        raise refusal("is-a-link", self.name)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    mount_point = 0xA0000003  # Windows' other kind of link to a folder
    return os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == mount_point
