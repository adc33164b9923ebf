"""Source code as top-level statements, so that one that is broken costs only itself."""

import __future__

import ast
import re
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"\s*(?:def|class)\s+(\w+)", re.IGNORECASE)
_GOES_ON = ("was never closed", "unterminated triple-quoted", "unexpected EOF")


class Statement(NamedTuple):
    first: int
    last: int
    code: CodeType | SyntaxError
    defines: str = ""


def split(source: str, path: str) -> list[Statement]:
    lines = source.replace("\0", "").split("\n")
    statements, flags = [], 0
    for node in _parse(lines, path):
        if isinstance(node, Statement):
            statements.append(node)
            continue
        code: CodeType | SyntaxError
        try:
            code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
        except SyntaxError as error:
            code = error
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        statements.append(Statement(first, node.end_lineno or first, code, getattr(node, "name", "")))
    return statements


def _parse(lines: list[str], path: str) -> Iterator[ast.stmt | Statement]:
    """The statements that parse, and a Statement with the error for each block that does not."""
    start = 0
    while start < len(lines):
        end = _block_end(lines, start)
        parsed = _parse_lines(lines, start, end, path)
        # A string or bracket may run on over lines that look like new blocks.
        longer, reach = parsed, end
        while _is_unfinished(longer) and reach < len(lines):
            reach = _block_end(lines, reach)
            longer = _parse_lines(lines, start, reach, path)
        if isinstance(longer, list):
            parsed, end = longer, reach
        elif isinstance(parsed, SyntaxError):
            # A `def` indented by accident must not break the function above it.
            at = (parsed.lineno or 0) - 1
            if start < at < end and isinstance(parsed, IndentationError) and _DEFINES.match(lines[at]):
                parsed, end = _parse_lines(lines, start, at, path), at
        if isinstance(parsed, list):
            yield from parsed
        else:
            names = (found[1] for line in lines[start:end] if (found := _DEFINES.match(line)))
            yield Statement(start + 1, end, parsed, next(names, ""))
        start = end


def _block_end(lines: list[str], start: int) -> int:
    decorated = lines[start].startswith("@")
    for index in range(start + 1, len(lines)):
        if _STARTS_BLOCK.match(lines[index]):
            if not decorated:
                return index
            decorated = lines[index].startswith("@")
    return len(lines)


def _parse_lines(lines: list[str], start: int, end: int, path: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse("\n" * start + "\n".join(lines[start:end]) + "\n", path).body
    except SyntaxError as error:
        return error


def _is_unfinished(parsed: list[ast.stmt] | SyntaxError) -> bool:
    return isinstance(parsed, SyntaxError) and any(sign in parsed.msg for sign in _GOES_ON)
