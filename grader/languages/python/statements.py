"""A module as compiled top-level statements, which can be run one by one."""

import __future__

import ast
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import NamedTuple

from grader.languages.python.parsing import Broken, first_line, last_line, parse

# A type hint that names something unknown must not cost the function, as it does not from Python 3.14.
_HINTS_UNREAD = __future__.annotations.compiler_flag
_SUPPLIES = (ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.FunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    first: int
    last: int
    code: CodeType | SyntaxError
    defines: str = ""
    imports: bool = False

    def covers(self, lines: Iterable[int]) -> bool:
        return any(self.first <= line <= self.last for line in lines)


def compiled(source: str | ast.Module, path: str) -> CodeType | SyntaxError:
    try:
        code: CodeType = compile(source, path, "exec", _HINTS_UNREAD, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError) as error:
        return SyntaxError(str(error), (path, 1, 1, ""))
    return code


def split(source: str, path: str) -> list[Statement]:
    return [statement for node in parse(source, path) for statement in statements_of(node, path)]


def statements_of(node: ast.stmt | Broken, path: str) -> Iterator[Statement]:
    """`import a, b` makes two, so that an absent module costs only itself."""
    if isinstance(node, Broken):
        yield Statement(*node)
        return
    parts = [node]
    if imports := isinstance(node, ast.Import):
        parts = [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    for part in parts:
        code = compiled(ast.Module([part], []), path)
        yield Statement(first_line(node), last_line(node), code, getattr(node, "name", ""), imports)


def is_main_guard(node: object) -> bool:
    return isinstance(node, ast.If) and "__main__" in ast.dump(node.test)


def under_main_guard(
    source: str, path: str, is_wanted: Callable[[str], bool]
) -> Iterator[tuple[Statement, set[str]]]:
    """Each statement under `if __name__ == "__main__":` that binds names which functions need, and those."""
    body = [node for node in parse(source, path) if not isinstance(node, Broken)]
    guards = [node for node in body if isinstance(node, ast.If) and is_main_guard(node)]
    guarded = [node for guard in guards for node in guard.body if isinstance(node, _SUPPLIES)]
    if not guarded:
        return
    functions = (node for node in (*body, *guarded) if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
    codes = (statement.code for node in functions for statement in statements_of(node, path))
    needed = {name for code in codes if isinstance(code, CodeType) for name in names_in(code)}
    for node in guarded:
        if binds := {name for name in bound_by(node) if name in needed or is_wanted(name) or name == "*"}:
            yield from ((statement, binds) for statement in statements_of(node, path))


def bound_by(node: ast.stmt) -> list[str]:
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
