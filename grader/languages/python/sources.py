"""A hand-in's Python files in the judge: which to grade, and their text as it is mended."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from importlib.util import decode_source

from grader.api.outline import Outline
from grader.api.program import Files
from grader.core.model import Edit, Place
from grader.core.text import clean, source_text, squash
from grader.languages.choosing import Choice, Draft, choose, is_set_aside, names_in

_DECLARED_ENCODING = re.compile(r"\A((?:.*\n)??)[ \t]*#.*coding[:=].*")


def read_source(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        return source_text(content)  # Python would refuse the whole file for one comment saved in GBK


class Sources:
    """Line numbers are those of the mended text, until `place` turns them into the student's own."""

    def __init__(self, files: Files, support: Collection[str] = (), edits: Sequence[Edit] = ()) -> None:
        self._files, self._edits = files, edits
        self.support = support  # the course's own files
        self._written = {name: read_source(files[name]) for name in files if name.lower().endswith(".py")}
        self.texts = dict(self._written)
        for edit in edits:
            lines = [line + "\n" for line in self.texts[edit.file].split("\n")]
            lines[edit.first - 1 : edit.last] = [edit.text]
            self.texts[edit.file] = "".join(lines)

    def mended(self, edits: Sequence[Edit]) -> "Sources":
        return Sources(self._files, self.support, edits)

    def copies(self) -> Files:
        """What the child's folder holds. All source there is UTF-8."""
        recoded = {name: _DECLARED_ENCODING.sub(r"\1#", text).encode() for name, text in self.texts.items()}
        return {**self._files, **recoded}

    def place(self, file: str, line: int) -> Place | None:
        """The student's own line, which shows nothing of an edit."""
        for edit in reversed(self._edits):
            if edit.file == file and line >= edit.first:
                line = max(line - _lines_added(edit), edit.first)
        lines = self._written.get(file, "").split("\n")
        if file not in self._written or not 0 < line <= len(lines):
            return None
        return Place(clean(file), line, clean(lines[line - 1].strip(), 160))

    def mended_line(self, file: str, line: int) -> int:
        for edit in self._edits:
            if edit.file == file and line > edit.last:
                line += _lines_added(edit)
        return line

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        from grader.languages.python.outline import outline  # most students have one file, and need none

        return {file: outline(file, text) for file, text in self.texts.items()}

    def with_imports(self, files: Iterable[str]) -> list[str]:
        """The files, and then the student's others that they import, however indirectly."""
        by_module: dict[str, list[str]] = {}
        for file in self.texts:
            by_module.setdefault(file[:-3].removesuffix("/__init__").rpartition("/")[2], []).append(file)
        reached = list(files)
        for file in reached:
            folder = file.rpartition("/")[0]
            for module in (part for each in self.outlines[file].imports for part in each.module.split(".")):
                namesakes = by_module.pop(module, [])
                beside = [other for other in namesakes if other.rpartition("/")[0] == folder]
                reached += [other for other in beside or namesakes if other not in reached]
        return reached

    def choose(self, names: Collection[str], file: str = "") -> Choice:
        """Among the files that define some of the functions; with `file`, among those of that name."""
        files = self._named(file)
        if len(self.texts) == 1 or not files:
            return Choice(files, [], False)
        defining = [each for each in files if names_in(self.outlines[each], names)]
        return choose(map(self._draft, defining or files), names)

    def choose_script(self, file: str = "") -> Choice:
        """A script is a file that no other imports, unless that other only tests it."""
        files = self._named(file)
        if len(files) < 2:
            return Choice(files, [], False)
        importers = [each for each in files if not is_set_aside(each)]
        imported = {other for each in importers for other in self.with_imports([each])[1:]}
        return choose(map(self._draft, [each for each in files if each not in imported] or files), ["main"])

    def _named(self, file: str) -> list[str]:
        return [each for each in self.texts if not file or squash("/" + each).endswith(squash("/" + file))]

    def _draft(self, file: str) -> Draft:
        helpers = [self.outlines[other] for other in self.with_imports([file])[1:]]
        return Draft(self.outlines[file], self.texts[file], helpers)


def _lines_added(edit: Edit) -> int:
    return edit.text.count("\n") - (edit.last - edit.first + 1)
