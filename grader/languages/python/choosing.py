"""Which of a hand-in's Python files to grade, among drafts, tests and copies of the starter."""

import ast
import re
from collections.abc import Collection, Mapping

from grader.core.text import squash

_BINDS = re.compile(
    r"^[ \t]*(?:def[ \t]+(\w+)|(\w+)[ \t]*=(?!=))|specname[ =]+['\"](\w+)", re.MULTILINE | re.I
)
_IMPORTS = re.compile(r"^[ \t]*from .* import ([^#\n]*)", re.MULTILINE)
_ASIDE = re.compile(
    r"(?<![a-z])(old|bak|backup|copy|draft|starter|template|orig(inal)?|tests?|te?mp)(?![a-z])|副本"
)


def rank(sources: Mapping[str, str], functions: Collection[str]) -> tuple[list[str], list[str]]:
    """The files that may hold the lab's functions, the best first, and those that might be meant instead."""
    wanted = {squash(name) for name in functions}
    written = {}
    for file, source in sources.items():
        bound = {squash(name) for names in _BINDS.findall(source) for name in names}
        renamed = {
            squash(name) for line in _IMPORTS.findall(source) for name in re.findall(r"as (\w+)", line)
        }
        if names := (bound | renamed) & wanted:
            written[file] = names
    if len(written) > 1:
        written = {file: names - _stubs(sources[file]) for file, names in written.items()}
    reach = {file: _reach(file, sources, written) for file in written}

    def merit(file: str) -> tuple[object, ...]:
        version = [int(number) for number in re.findall(r"[0-9]{1,9}", file)]
        lower = file.lower()
        return (
            bool(written[file]),
            not _ASIDE.search(lower),
            len(reach[file]),
            "final" in lower,
            -file.count("/"),
            version,
            -len(file),
        )

    ranked = sorted(sorted(written), key=merit, reverse=True)
    if len(ranked) < 2:
        return ranked, []
    best, *others = ranked
    rivals = [file for file in others if written[file] & written[best] and not _ASIDE.search(file.lower())]
    return ranked, [file for file in rivals if sources[file] != sources[best]]


def _reach(file: str, sources: Mapping[str, str], written: Mapping[str, set[str]]) -> set[str]:
    """The functions written in a file or in those that it imports."""
    imports = " ".join(re.findall(r"^[ \t]*(?:from|import) [^#\n]*", sources[file], re.MULTILINE))
    words = set(re.findall(r"\w+", imports))
    others = [names for other, names in written.items() if other.rpartition("/")[2][:-3] in words]
    return written[file].union(*others)


def _stubs(source: str) -> set[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    return {
        squash(node.name)
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and all(map(_does_nothing, node.body))
    }


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, (ast.Expr, ast.Return)):
        return statement.value is None or isinstance(statement.value, ast.Constant)
    return isinstance(statement, (ast.Pass, ast.Raise))
