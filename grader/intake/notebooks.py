"""A Jupyter notebook as the source files that running it from the top would amount to."""

import posixpath
import re
import textwrap
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from grader.core.text import clean, source_text
from grader.intake import limits
from grader.intake.tree import refusal

_CELL_MAGIC = re.compile(r"\s*%%(\w+)([^\n]*)")
_RUN_THEIR_CELL = ("time", "timeit", "capture", "prun", "python", "python3")
_WRITE_THEIR_CELL = ("writefile", "file")
_TIMED = re.compile(r"%time +(?=\S)")
_NOT_PYTHON = re.compile(r"[%!?]|[\w, ]+= *[%!]|[\w.]+\?\??\s*$|(?:pip3?|conda|cd|ls|cat) +[\w./~-]")
_TOKEN = re.compile(r"\\.?|\"\"\"|'''|[\"'#()\[\]{}]")


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(Struct):
    language: str = "python"


class _Metadata(Struct):
    kernelspec: _Kernel | None = None


class _Notebook(Struct):
    cells: list[_Cell]
    metadata: _Metadata | None = None


class Script(Struct):
    name: str
    lines: list[str] = []
    origins: list[str] = []  # of each line

    def add(self, lines: list[str], cell: str, first: int = 1) -> None:
        self.lines += lines
        self.origins += [f"{cell}, line {number}" for number in range(first, first + len(lines))]

    @property
    def text(self) -> bytes:
        return "".join(line + "\n" for line in self.lines).encode(errors="replace")


def scripts(name: str, data: bytes) -> list[Script]:
    """The notebook's own program, and then the files that its cells write."""
    folder, file = posixpath.split(name)
    program = Script(f"{name.rpartition('.')[0]}_ipynb.py")
    written = []
    for number, text in _code_cells(file, data):
        cell = f"{clean(file, 60)}, cell {number}"
        magic, lines = _CELL_MAGIC.match(text), text.split("\n")
        if not magic or magic[1] in _RUN_THEIR_CELL:
            program.lines.append(f"# Cell {number}")
            program.origins.append(cell)
            program.add(_as_python(text), cell)
        elif magic[1] in _WRITE_THEIR_CELL and (
            target := re.search(r"\w[\w.-]{0,99}(?=\W*$)", magic[2][-200:])
        ):
            skipped = magic[0].count("\n") + 1
            written.append(Script(posixpath.join(folder, target[0])))
            written[-1].add(lines[skipped:], cell, skipped + 1)
    return [program, *written]


def _code_cells(file: str, data: bytes) -> Iterator[tuple[int, str]]:
    """Cells are counted from the top, text cells too."""
    try:
        notebook = msgspec.json.decode(source_text(data), type=_Notebook)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise refusal("notebook-broken", file) from error
    kernel = notebook.metadata.kernelspec if notebook.metadata else None
    if kernel and kernel.language and "python" not in kernel.language.lower():
        raise refusal("other-language", file, language=clean(kernel.language, 30))
    cells = enumerate(notebook.cells, 1)
    code = {number: "".join(cell.source) for number, cell in cells if cell.cell_type == "code"}
    if sum(map(len, code.values())) > limits.SOURCE_FILE:
        raise refusal("file-too-large", file, limit=limits.SOURCE_FILE // limits.MB)
    return ((number, re.sub(r"\r\n?", "\n", text)) for number, text in code.items())


def _as_python(cell: str) -> list[str]:
    """Line for line. Magics and shell commands do nothing, and an unfinished scratch cell spoils no other."""
    lines, statement = [], _Statement()
    for line in textwrap.dedent(cell).split("\n"):
        if not statement.is_open:
            line = _without_magic(line)
        statement.read(line)
        lines.append(line)
    if statement.is_open and not re.search(r"\bdef\b", cell):
        return [f"# {line}" for line in lines]
    return lines


def _without_magic(line: str) -> str:
    code = line.lstrip()
    indent = line[: len(line) - len(code)]
    if timed := _TIMED.match(code):
        return indent + code[timed.end() :]
    if not _NOT_PYTHON.match(code) or re.match(r"\w+ +(?:if|in|is|and|or|not)\b", code):
        return line
    return f"{indent}pass  # {code}" if indent else f"# {code}"


class _Statement:
    """Follows brackets and strings, since `% 4` or `!= 0` may start a line within a statement."""

    def __init__(self) -> None:
        self._depth, self._quote, self._continued = 0, "", False

    @property
    def is_open(self) -> bool:
        return bool(self._depth > 0 or self._quote or self._continued)

    def read(self, line: str) -> None:
        self._continued = False
        for token in _TOKEN.findall(line):
            if token.startswith("\\"):
                self._continued = token == "\\"
            elif self._quote:
                self._quote = "" if token.startswith(self._quote) else self._quote
            elif token == "#":
                break
            elif token[0] in "\"'":
                self._quote = token
            else:
                self._depth += 1 if token in "([{" else -1
        if len(self._quote) == 1 and not self._continued:
            self._quote = ""
