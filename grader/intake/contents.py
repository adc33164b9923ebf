"""One hand-in's files: its source code and small data files, without wrapping or clutter."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from grader.api.program import Files
from grader.intake import limits
from grader.intake.handin import Unreadable
from grader.intake.tree import Link, Node, children, refusal

Part = tuple[str, Node]  # a file, folder or archive of a hand-in, under the name that the student gave it

_DATA = (".txt", ".dat", ".csv", ".in", ".json", ".maze")
_BUILD_OUTPUT = re.compile(r"(^|/)(build|dist|out|obj|debug|release|x64)/", re.I)
_DEFINITION = rb"\bdef[ \t]+(\w+)|^(\w+)[ \t]*=|\b(\w+)[ \t]*\([^(){};]{0,300}\)\s{0,99}(?:\{|/[/*])"
_MENTION = rb"^[ \t]*(?:from|import|#[ \t]*include)\b([^\n#]*)"


class Reader:
    """Reads hand-ins, knowing what the languages' files and the labs' functions are called."""

    def __init__(self, suffixes: Collection[str], functions: Collection[str], encoding: str | None) -> None:
        self.suffixes = tuple(suffixes)
        self.functions = {_squash(name.encode()) for name in functions}
        self.encoding = encoding

    def is_source(self, name: str) -> bool:
        return name.lower().endswith(self.suffixes)

    def children(self, node: Node) -> list[Node]:
        return children(node, self.encoding) or []

    def defined(self, files: Files) -> frozenset[bytes]:
        """Which of the labs' functions the source files define."""
        sources = (content.replace(b"\0", b"") for name, content in files.items() if self.is_source(name))
        found = {
            _squash(b"".join(names)) for source in sources for names in re.findall(_DEFINITION, source, re.M)
        }
        return frozenset(found & self.functions)

    def read(self, parts: Sequence[Part]) -> Files:
        walk = _Walk(self)
        for name, node in parts:
            walk.visit("" if len(parts) == 1 and node.opens else _safe(name), node, 0, 0)
        sources = walk.sources
        if not sources:
            # Notepad adds .txt to the name that it is given.
            sources = {name[:-4]: text for name, text in walk.data.items() if self.is_source(name[:-4])}
        # Something that would not open may be the real work, unless that is plainly here.
        if walk.unopened and not self.defined(sources):
            raise walk.unopened[0]
        built = {name: content for name, content in sources.items() if _BUILD_OUTPUT.search(name)}
        own = {name: content for name, content in sources.items() if name not in built}
        if built and own and self.defined(built) <= self.defined(own):
            sources = own
        return _unwrapped(sources, walk.data)

    def with_neighbours(self, file: Node, folder: Node) -> Files:
        """A file named on the command line, with those beside it that it imports or includes."""
        files = dict(self.read([(file.name, file)]))
        try:
            beside = [node for node in self.children(folder) if not isinstance(node, Link)]
        except Unreadable:
            return files
        beside = [node for node in beside if not node.opens and self.is_source(node.name)]
        unseen = list(files.values())
        while unseen:
            words = mentions(unseen.pop())
            for node in beside:
                if node.name not in files and is_mentioned(node, words):
                    files[node.name] = node.read(limits.SOURCE_FILE)
                    unseen.append(files[node.name])
        return files


def mentions(source: bytes) -> set[str]:
    """The words of a file's imports and includes; an included file's name is one word."""
    lines = b" ".join(re.findall(_MENTION, source, re.M)).decode(errors="replace").lower()
    return {quoted or word for quoted, word in re.findall(r'["<]([^">]*)[">]|(\w+)', lines)}


def is_mentioned(node: Node, words: Collection[str]) -> bool:
    return node.name.lower() in words or node.stem.lower() in words


class _Walk:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.sources: dict[str, bytes] = {}
        self.data: dict[str, bytes] = {}
        self.unopened: list[Unreadable] = []
        self.entries = self.source_bytes = self.data_bytes = self.unpacked = 0

    def visit(self, name: str, node: Node, folders: int, archives: int) -> None:
        self.entries += 1
        if self.entries > limits.ENTRIES:
            raise refusal("too-many-entries", name, limit=limits.ENTRIES)
        if isinstance(node, Link):
            self.unopened.append(refusal("is-a-link", node.name))
        elif node.opens:
            prefix = (
                name and name + "/"
            )  # an archive keeps its suffix, so it clashes with no folder beside it
            for child in self._inside(node, folders, archives):
                self.visit(prefix + _safe(child.name), child, folders + 1, archives + node.is_archive)
        elif self.reader.is_source(name):
            self.sources[name] = node.read(limits.SOURCE_FILE)
            self.source_bytes += node.size
            if len(self.sources) > limits.SOURCE_COUNT:
                raise refusal("too-many-entries", name, limit=limits.SOURCE_COUNT)
            if self.source_bytes > limits.SOURCES:
                raise refusal("too-much-code", name, limit=limits.SOURCES // limits.MB)
        elif name.lower().endswith(_DATA):
            room = min(limits.DATA_FILE, limits.DATA - self.data_bytes)
            if node.size <= room and len(self.data) < limits.DATA_COUNT:
                try:
                    self.data[name] = node.read(limits.DATA_FILE)
                except Unreadable as error:
                    self.unopened.append(error)
                self.data_bytes += node.size

    def _inside(self, node: Node, folders: int, archives: int) -> Iterator[Node]:
        if folders >= limits.FOLDER_DEPTH:
            raise refusal("nested-too-deep", node.name, limit=limits.FOLDER_DEPTH)
        if node.is_archive and archives >= limits.ARCHIVE_DEPTH:
            raise refusal("nested-too-deep", node.name, limit=limits.ARCHIVE_DEPTH)
        self.unpacked += node.size if archives else 0
        if self.unpacked > limits.UNPACKED:
            raise refusal("file-too-large", node.name, limit=limits.UNPACKED // limits.MB)
        try:
            yield from self.reader.children(node)
        except Unreadable as error:
            self.unopened.append(error)


def _squash(name: bytes) -> bytes:
    return name.replace(b"_", b"").lower()


def _safe(name: str) -> str:
    """A name that can be written as one part of a path."""
    name = name.replace("\\", "_").replace("/", "_")
    if len(name.encode()) > 240:
        name = name[:25] + name[-25:]
    return name if name.strip(".") else "_"


def _unwrapped(sources: Files, data: Files) -> Files:
    """Drops the folders that enclose all the code, except a Python package, which is imported by name."""
    common = posixpath.commonpath([posixpath.dirname(name) for name in sources] or [""]).split("/")
    common = [part for part in common if part]
    while common and _is_package(common, sources):
        common = common[:-1]
    prefix = "".join(part + "/" for part in common)
    inside = {name.removeprefix(prefix): content for name, content in data.items() if name.startswith(prefix)}
    return inside | {name.removeprefix(prefix): content for name, content in sources.items()}


def _is_package(folder: Sequence[str], sources: Files) -> bool:
    importing = re.compile(rb"^[ \t]*(from|import)[ \t]+%s\." % re.escape(folder[-1].encode()), re.M)
    return "/".join([*folder, "__init__.py"]) in sources or any(map(importing.search, sources.values()))
