"""Source code as top-level blocks, so that one that is broken costs only itself. Reading is linear."""

import ast
import re
import threading
import warnings
from collections.abc import Iterator
from typing import NamedTuple

UNNAMED = "<submission>"
_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"\s*(?:def|class)\s+(\w+)", re.IGNORECASE)
_GOES_ON = ("was never closed", "unterminated triple-quoted", "unexpected EOF")
_REREAD_BYTES = 2 << 20  # in all, in search of the ends of strings and brackets
_PARSING = threading.Lock()  # before Python 3.11.8, two threads at once make the parser miscount its depth

warnings.filterwarnings("ignore", module=UNNAMED)  # such as a bad escape in a student's string


class Broken(NamedTuple):
    """Lines that do not parse."""

    first: int
    last: int
    error: SyntaxError
    defines: str  # the function or class that they start


def parse(source: str, path: str = UNNAMED) -> list[ast.stmt | Broken]:
    whole = parse_whole(source, path)
    return list(_Blocks(source, path) if isinstance(whole, SyntaxError) else whole)


def parse_whole(source: str, path: str = UNNAMED) -> list[ast.stmt] | SyntaxError:
    try:
        with _PARSING:
            return ast.parse(source, path).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("it is nested too deeply, or is not text", (path, 1, 1, ""))


def first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


class _Blocks:
    def __init__(self, source: str, path: str) -> None:
        self._lines, self._path = source.replace("\0", "").split("\n"), path
        self._reread = 0

    def __iter__(self) -> Iterator[ast.stmt | Broken]:
        start = 0
        while start < len(self._lines):
            parsed, end = self._read(start)
            if isinstance(parsed, list):
                yield from (ast.increment_lineno(node, start) for node in parsed)
            else:
                names = (found[1] for line in self._lines[start:end] if (found := _DEFINES.match(line)))
                yield Broken(start + 1, end, _moved_down(parsed, start), next(names, ""))
            start = end

    def _read(self, start: int) -> tuple[list[ast.stmt] | SyntaxError, int]:
        end = self._end(start)
        parsed = self._parse(start, end)
        # A string or bracket may run on over lines that look like new blocks.
        longer, reach = parsed, end
        while _is_unfinished(longer) and reach < len(self._lines) and self._reread < _REREAD_BYTES:
            reach = self._end(reach)
            longer = self._parse(start, reach)
            self._reread += sum(map(len, self._lines[start:reach])) + reach - start
        if isinstance(longer, list):
            return longer, reach
        # A `def` indented by accident must not break the function above it.
        if isinstance(parsed, IndentationError) and self._reread < _REREAD_BYTES:
            at = start + (parsed.lineno or 0) - 1
            self._reread += sum(map(len, self._lines[start:end]))
            if start < at < end and _DEFINES.match(self._lines[at]):
                return self._parse(start, at), at
        return parsed, end

    def _end(self, start: int) -> int:
        decorated = self._lines[start].startswith("@")
        for index in range(start + 1, len(self._lines)):
            if _STARTS_BLOCK.match(self._lines[index]):
                if not decorated:
                    return index
                decorated = self._lines[index].startswith("@")
        return len(self._lines)

    def _parse(self, start: int, end: int) -> list[ast.stmt] | SyntaxError:
        return parse_whole("\n".join(self._lines[start:end]) + "\n", self._path)


def _moved_down(error: SyntaxError, lines: int) -> SyntaxError:
    error.lineno = (error.lineno or 1) + lines
    error.msg = re.sub(r"(?<=\bline )\d+", lambda number: str(int(number[0]) + lines), error.msg)
    return error


def _is_unfinished(parsed: list[ast.stmt] | SyntaxError) -> bool:
    return isinstance(parsed, SyntaxError) and any(sign in parsed.msg for sign in _GOES_ON)
