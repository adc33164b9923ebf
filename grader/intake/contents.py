"""One hand-in's files: its source code and small data files, without wrapping or clutter."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.api.program import Files
from grader.core.model import Finding
from grader.intake import ignored, limits
from grader.intake.clutter import FolderContents, sort_out
from grader.intake.handin import Contents, Unreadable
from grader.intake.signs import Signs, mentions
from grader.intake.tree import Link, Node, reason, refusal

if TYPE_CHECKING:
    from grader.intake.notebooks import Script

Part = tuple[str, Node]  # a file, folder or archive of a hand-in, under the name that the student gave it

DATA = (".txt", ".dat", ".csv", ".in", ".json", ".maze")
_NOTEBOOK = ".ipynb"
_BUILD_OUTPUT = re.compile(r"(^|/)(build|dist|out|obj|debug|release|x64)/", re.I)
_MOST_NAMED = 10  # of each kind of ignored file


class Reader:
    """Reads hand-ins, knowing what the languages' files and the labs' functions are called."""

    def __init__(self, suffixes: Collection[str], functions: Collection[str], encoding: str | None) -> None:
        self.suffixes = (*suffixes, _NOTEBOOK)
        self.signs = Signs(functions)
        self.encoding = encoding

    def is_source(self, name: str) -> bool:
        return name.lower().endswith(self.suffixes)

    def sources(self, files: Files) -> list[bytes]:
        return [content for name, content in files.items() if self.is_source(name)]

    def defined(self, files: Files) -> frozenset[bytes]:
        """Which of the labs' functions the source files define."""
        return frozenset().union(*map(self.signs.defined, self.sources(files)))

    def listing(self, node: Node) -> FolderContents:
        """What a folder or archive holds."""
        if node.is_folder:
            return sort_out(node.entries(), self._work_among)
        from grader.intake.archives import unpack

        return sort_out(unpack(node, self.encoding, self.suffixes), self._work_among)

    def read(self, parts: Sequence[Part]) -> Contents:
        walk = _Walk(self)
        for name, node in parts:
            walk.visit("" if len(parts) == 1 and node.opens else _safe(name), node, 0, 0)
        return walk.contents()

    def read_node(self, node: Node) -> Contents:
        return self.read([(node.name, node)])

    def with_neighbours(self, file: Node, folder: Node) -> Contents:
        """A file named on the command line, with those beside it that it imports or includes."""
        own = self.read_node(file)
        try:
            beside = [node for node in self._source_files(folder.entries()) if node.name != file.name]
        except Unreadable:
            return own
        used = _used_by(own.values(), beside)
        return self.read([(node.name, node) for node in (file, *used)]) if used else own

    def _source_files(self, nodes: Iterable[Node]) -> list[Node]:
        files = (node for node in nodes if not node.opens and not isinstance(node, Link))
        return [node for node in files if self.is_source(node.name)]

    def _work_among(self, nodes: Sequence[Node]) -> list[Node]:
        files = self._source_files(nodes)[: limits.DATA_COUNT]
        texts = {node: node.read(limits.SOURCE_FILE) for node in files if node.size <= limits.DATA_FILE}
        work = {
            node: text
            for node, text in texts.items()
            if self.signs.defined(text) or re.search("maze|^main$|迷宫", node.stem, re.I)
        }
        return [*work, *_used_by(work.values(), [node for node in texts if node not in work])]


def is_mentioned(node: Node, words: Collection[str]) -> bool:
    return node.name.lower() in words or node.stem.lower() in words


def _used_by(sources: Iterable[bytes], nodes: Sequence[Node]) -> list[Node]:
    """Those of `nodes` that the sources import or include, however indirectly."""
    by_word: dict[str, list[Node]] = {}
    for node in nodes:
        for word in (node.name.lower(), node.stem.lower()):
            by_word.setdefault(word, []).append(node)
    used: dict[str, Node] = {}
    unseen = list(sources)
    while unseen:
        for node in [node for word in mentions(unseen.pop()) for node in by_word.pop(word, ())]:
            if node.name not in used and not node.name.lower().endswith(_NOTEBOOK):
                used[node.name] = node
                unseen.append(node.read(limits.SOURCE_FILE))
    return [used[name] for name in sorted(used)]


class _Walk:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._sources: dict[str, bytes] = {}
        self._data: dict[str, bytes] = {}
        self._scripts: list[Script] = []  # made of notebooks
        self._origins: dict[str, Sequence[str]] = {}
        self._others: dict[str, Node] = {}  # every file that is no source file, data too
        self._clutter: list[str] = []
        self._unopened: list[Finding] = []
        self._entries = self._source_bytes = self._data_bytes = self._notebook_bytes = self._unpacked = 0

    def visit(self, name: str, node: Node, folders: int, archives: int) -> None:
        self._entries += 1
        if self._entries > limits.ENTRIES:
            raise refusal("too-many-entries", name, limit=limits.ENTRIES)
        if isinstance(node, Link):
            if node.opens or self._reader.is_source(name) or ignored.may_hold_code(name):
                self._unopened.append(reason("is-a-link", node.name))
            else:
                self._clutter.append(name)
        elif node.opens:
            # An archive keeps its suffix, so it clashes with no folder beside it.
            for child in self._inside(node, folders, archives):
                inner = posixpath.join(name, _safe(child.name))
                self.visit(inner, child, folders + 1, archives + 1 if node.is_archive else archives)
        elif name.lower().endswith(_NOTEBOOK):
            self._add_notebook(name, node)
        elif self._reader.is_source(name):
            self._add_source(name, node.read(limits.SOURCE_FILE))
        else:
            self._others[name] = node
            if name.lower().endswith(DATA):
                self._add_data(name, node)

    def _inside(self, node: Node, folders: int, archives: int) -> list[Node]:
        if folders >= limits.FOLDER_DEPTH:
            raise refusal("nested-too-deep", node.name, limit=limits.FOLDER_DEPTH)
        if node.is_archive and archives >= limits.ARCHIVE_DEPTH:
            raise refusal("nested-too-deep", node.name, limit=limits.ARCHIVE_DEPTH)
        if archives:
            self._count_unpacked(node)
        try:
            listing = self._reader.listing(node)
        except Unreadable as error:
            self._unopened.append(error.finding)
            return []
        self._clutter += [
            one.name for one in listing.clutter if one.opens or self._reader.is_source(one.name)
        ]
        return listing.kept

    def _count_unpacked(self, node: Node) -> None:
        self._unpacked += node.size
        if self._unpacked > limits.UNPACKED:
            raise refusal("file-too-large", node.name, limit=limits.UNPACKED // limits.MB)

    def _add_source(self, name: str, content: bytes) -> None:
        self._sources[name] = content
        self._source_bytes += len(content)
        if len(self._sources) > limits.SOURCE_COUNT:
            raise refusal("too-many-entries", name, limit=limits.SOURCE_COUNT)
        if self._source_bytes > limits.SOURCES:
            raise refusal("too-much-code", name, limit=limits.SOURCES // limits.MB)

    def _add_data(self, name: str, node: Node) -> None:
        room = min(limits.DATA_FILE, limits.DATA - self._data_bytes)
        if node.size <= room and len(self._data) < limits.DATA_COUNT:
            self._data_bytes += node.size
            try:
                self._data[name] = node.read(limits.DATA_FILE)
            except Unreadable as error:
                self._unopened.append(error.finding)

    def _add_notebook(self, name: str, node: Node) -> None:
        from grader.intake.notebooks import scripts

        self._notebook_bytes += node.size
        if self._notebook_bytes > limits.NOTEBOOKS:
            raise refusal("file-too-large", node.name, limit=limits.NOTEBOOKS // limits.MB)
        try:
            self._scripts += scripts(name, node.read(limits.NOTEBOOKS))
        except Unreadable as error:
            self._unopened.append(error.finding)
        if len(self._scripts) > limits.SOURCE_COUNT:
            raise refusal("too-many-entries", name, limit=limits.SOURCE_COUNT)

    def _add_scripts(self) -> None:
        """A file that a cell writes may also lie beside the notebook, in another state."""
        beside = dict(self._sources)
        for script in self._scripts:
            name, text = script.name, script.text
            if not self._reader.is_source(name) or beside.get(name, b"\0").split() == text.split():
                continue
            if name in beside:
                name = "{}_written{}".format(*posixpath.splitext(name))
            self._add_source(name, text)
            self._origins[name] = script.origins

    def contents(self) -> Contents:
        self._add_scripts()
        reader = self._reader
        # Notepad adds .txt to the name that it is given.
        sources = self._sources or {
            name[:-4]: text for name, text in self._data.items() if reader.is_source(name[:-4])
        }
        if self._unopened and not any(map(reader.signs.is_answer, sources.values())):
            raise Unreadable(self._unopened[0])
        built = _build_output(sources, reader)
        own = {name: content for name, content in sources.items() if name not in built}
        prefix = _enclosing_folders(own)
        files = self._data | own
        contents = Contents({name[len(prefix) :]: files[name] for name in files if name.startswith(prefix)})
        contents.origins = {name.removeprefix(prefix): lines for name, lines in self._origins.items()}
        contents.unread = (*self._unopened, *self._misnamed_code(own))[:_MOST_NAMED]
        contents.documents = tuple(self._last_resorts(own, built)[:_MOST_NAMED])
        return contents

    def _misnamed_code(self, sources: Files) -> list[Finding]:
        found = []
        for name in [name for name in self._others if ignored.may_hold_code(name)][: limits.DATA_COUNT]:
            with suppress(Unreadable):
                text = self._data.get(name) or self._others[name].read(limits.DATA_FILE)
                if self._reader.signs.is_answer(text) and text not in sources.values():
                    found.append(ignored.why_ignored(name, holds_code=True))
        return found

    def _last_resorts(self, sources: Files, built: Files) -> list[Finding]:
        """Beside source files, only documents and build folders may hold the work; else anything may."""
        names = [name for name, node in self._others.items() if node.size]
        likely = [name for name in names if ignored.is_document(name) or ignored.is_other_language(name)]
        if sources:
            graded = set(sources.values())
            left_out = [name for name, content in built.items() if content not in graded]
        else:
            likely += sorted(set(names).difference(likely))
            left_out = [name for name in self._clutter if not name.startswith(("._", "__MACOSX"))]
        return [*map(ignored.why_ignored, likely), *(reason("left-out", name) for name in left_out)]


def _safe(name: str) -> str:
    """A name that can be written as one part of a path."""
    name = name.replace("\\", "_").replace("/", "_")
    if len(name.encode()) > 240:
        name = name[:25] + name[-25:]
    return name if name.strip(".") else "_"


def _build_output(sources: Files, reader: Reader) -> Files:
    """Sources in folders such as build/, unless some of the work is only there."""
    built = {name: content for name, content in sources.items() if _BUILD_OUTPUT.search(name)}
    own = {name: content for name, content in sources.items() if name not in built}
    return built if built and own and reader.defined(built) <= reader.defined(own) else {}


def _enclosing_folders(sources: Files) -> str:
    """The folders around all the code, up to a Python package, which is imported by name."""
    common = posixpath.commonpath([posixpath.dirname(name) for name in sources] or [""]).split("/")
    common = [part for part in common if part]
    while common and _is_package(common, sources):
        common = common[:-1]
    return "".join(part + "/" for part in common)


def _is_package(folder: Sequence[str], sources: Files) -> bool:
    if "/".join([*folder, "__init__.py"]) in sources:
        return True
    name = folder[-1].encode()
    suspects = [source for source in sources.values() if name + b"." in source]
    importing = rb"(?m)^[ \t]*(from|import)[ \t]+%s\." % re.escape(name)
    return any(re.search(importing, source) for source in suspects)
