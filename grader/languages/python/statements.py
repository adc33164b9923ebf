"""Source code as top-level statements, so that one that is broken costs only itself."""

import __future__

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import NamedTuple

# A type hint that names something unknown must not cost the function, as it does not from Python 3.14.
HINTS_UNREAD = __future__.annotations.compiler_flag
_SUPPLIES = (ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.FunctionDef, ast.ClassDef)
_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"\s*(?:def|class)\s+(\w+)", re.IGNORECASE)
_GOES_ON = ("was never closed", "unterminated triple-quoted", "unexpected EOF")


class Statement(NamedTuple):
    first: int
    last: int
    code: CodeType | SyntaxError
    defines: str = ""
    imports: bool = False

    def covers(self, lines: Iterable[int]) -> bool:
        return any(self.first <= line <= self.last for line in lines)


def split(source: str, path: str) -> list[Statement]:
    return [
        statement
        for node in _parse(source, path)
        for statement in ([node] if isinstance(node, Statement) else _compiled(node, path))
    ]


def under_main_guard(
    source: str, path: str, is_hook: Callable[[str], bool]
) -> Iterator[tuple[Statement, set[str]]]:
    """Each statement under `if __name__ == "__main__":` that binds names which functions need, and those."""
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError):
        body = [node for node in _parse(source, path) if not isinstance(node, Statement)]
    guards = [node for node in body if isinstance(node, ast.If) and "__main__" in ast.dump(node.test)]
    guarded = [node for guard in guards for node in guard.body if isinstance(node, _SUPPLIES)]
    if not guarded:
        return
    functions = (node for node in (*body, *guarded) if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
    codes = (statement.code for node in functions for statement in _compiled(node, path))
    needed = {name for code in codes if isinstance(code, CodeType) for name in names_in(code)}
    for node in guarded:
        if binds := {name for name in _bound(node) if name in needed or is_hook(name) or name == "*"}:
            yield from ((statement, binds) for statement in _compiled(node, path))


def _bound(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    return [
        name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    ]


def names_in(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for constant in inner for name in names_in(constant))]


def _compiled(node: ast.stmt, path: str) -> Iterator[Statement]:
    """`import a, b` makes two, so that an absent module costs only itself."""
    parts = [node]
    if imports := isinstance(node, ast.Import):
        parts = [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    for part in parts:
        code: CodeType | SyntaxError
        try:
            code = compile(ast.Module([part], []), path, "exec", HINTS_UNREAD, dont_inherit=True)
        except SyntaxError as error:
            code = error
        yield Statement(first, node.end_lineno or first, code, getattr(node, "name", ""), imports)


def _parse(source: str, path: str) -> Iterator[ast.stmt | Statement]:
    """The statements that parse, and a Statement with the error for each block that does not."""
    lines, start = source.replace("\0", "").split("\n"), 0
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
