"""What a Python file defines and uses. Nothing is run, and the file need not even parse.

Attributes count as uses, so that methods are reached. A file's loose statements are its function `__main__`.
"""

import ast
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from grader.api.outline import Definition, Import, Outline
from grader.languages.python.parsing import Broken, first_line, last_line, parse

MAIN = "__main__"
LONGEST_SOURCE = 300_000  # characters; the rest of a file is not outlined
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SCOPES = (*_FUNCTIONS, ast.ClassDef)
_NOT_LOOSE = (*_SCOPES, ast.Import, ast.ImportFrom)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
_HIGHER_ORDER = ("map", "filter", "partial", "starmap")
_USUAL_METHODS = {name for kind in (str, list, dict, set, deque, io.TextIOWrapper) for name in dir(kind)}
_USUAL_METHODS |= {"put", "empty", "full", "qsize", "fill", "shuffle", "choice"}  # of queue, numpy and random
_DEFINES = re.compile(r"\s*(def|class)\s+(\w+)", re.IGNORECASE)
_ASSIGNS = re.compile(r"([\w, ]+)=(?!=)")
_WORDS = re.compile(r"""#.*|"[^"]*"|'[^']*'|([^\W\d]\w*)(\()?""")


def outline(file: str, source: str) -> Outline:
    source = source[:LONGEST_SOURCE]
    parsed, lines = parse(source), source.split("\n")
    body = [node for node in parsed if not isinstance(node, Broken)]
    everything = ast.Module(body, [])
    definitions = [*_definitions(own_nodes(body), frozenset()), *_variables(body), *_loose_code(body)]
    definitions += [each for node in parsed if isinstance(node, Broken) for each in _guessed(node, lines)]
    imports = [each for node in ast.walk(everything) for each in _imports(node)]
    return Outline(
        file,
        tuple(sorted(definitions, key=lambda each: each.line)),
        tuple(sorted(imports, key=lambda each: each.line)),
    )


def is_stub(body: Iterable[ast.stmt]) -> bool:
    return all(map(_does_nothing, body))


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, (ast.Expr, ast.Return)):
        return statement.value is None or isinstance(statement.value, ast.Constant)
    return isinstance(statement, (ast.Pass, ast.Raise))


def own_nodes(roots: Iterable[ast.AST]) -> list[ast.AST]:
    """All below the roots, but for type hints and the insides of functions and classes."""
    nodes = list(roots)
    for node in nodes:
        if not isinstance(node, _SCOPES):
            hint = getattr(node, "annotation", None)
            nodes += (child for child in ast.iter_child_nodes(node) if child is not hint)
    return nodes


def _definitions(nodes: Iterable[ast.AST], outer_locals: frozenset[str]) -> Iterator[Definition]:
    for node in nodes:
        if isinstance(node, _FUNCTIONS):
            yield from _function(node, outer_locals)
        elif isinstance(node, ast.ClassDef):
            yield from _class(node, outer_locals)


def _function(
    node: ast.FunctionDef | ast.AsyncFunctionDef, outer_locals: frozenset[str]
) -> Iterator[Definition]:
    nodes = own_nodes([node.args, *node.decorator_list, *node.body])
    own = outer_locals | _locals(nodes)
    definition = _described(Definition(node.name, "function", node.lineno, last_line(node)), nodes, own)
    definition = replace(definition, is_stub=is_stub(node.body), calls_namesake=_namesake_call(node, nodes))
    yield definition
    marks = (each for decorator in node.decorator_list for each in getattr(decorator, "keywords", ()))
    for mark in marks:
        if mark.arg == "specname" and isinstance(mark.value, ast.Constant):
            yield replace(definition, name=str(mark.value.value))
    yield from _definitions(nodes, own)


def _namesake_call(method: ast.FunctionDef | ast.AsyncFunctionDef, nodes: list[ast.AST]) -> int:
    """As `self.parent.path()` in a node's `path`, or `Solver.go()` in `go`; not `items.pop()` in `pop`."""
    if method.name in _USUAL_METHODS:
        return 0
    has_self = [each.arg for each in method.args.args[:1]] == ["self"]
    others = _locals(nodes) - {"self"}
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), method.name)):
                if owner[0].isupper() or (has_self and owner in others):
                    return node.lineno
            case ast.Call(ast.Attribute(ast.Subscript() | ast.Attribute(), method.name)) if has_self:
                return node.lineno
    return 0


def _class(node: ast.ClassDef, outer_locals: frozenset[str]) -> Iterator[Definition]:
    """Whoever uses a class uses its special methods, such as `__init__`."""
    nodes = own_nodes([*node.bases, *node.decorator_list, *node.body])
    members = list(_definitions(nodes, outer_locals))
    definition = _described(Definition(node.name, "type", node.lineno, last_line(node)), nodes, outer_locals)
    special = [member for member in members if member.name.startswith("__") and member.name.endswith("__")]
    uses = {name: line for member in reversed(special) for name, line in member.uses.items()}
    yield replace(definition, uses={**uses, **definition.uses})
    yield from members


def _variables(body: Iterable[ast.stmt]) -> Iterator[Definition]:
    for node in own_nodes(body):
        if isinstance(node, _ASSIGNMENTS):
            nodes = own_nodes([node])
            used = _described(Definition("", "variable", node.lineno, last_line(node)), nodes, frozenset())
            targets = own_nodes(node.targets if isinstance(node, ast.Assign) else [node.target])
            yield from (replace(used, name=name) for name in sorted(_locals(targets)))


def _loose_code(body: Iterable[ast.stmt]) -> Iterator[Definition]:
    loose = [node for node in body if not isinstance(node, _NOT_LOOSE)]
    if not is_stub(node for node in loose if not isinstance(node, _ASSIGNMENTS)):
        main = Definition(MAIN, "function", first_line(loose[0]), last_line(loose[-1]))
        yield _described(main, own_nodes(loose), frozenset())


def _locals(nodes: list[ast.AST]) -> frozenset[str]:
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return frozenset(stored - declared | parameters)


def _described(definition: Definition, nodes: list[ast.AST], own: frozenset[str]) -> Definition:
    """With the uses and calls among `nodes`."""
    uses: list[tuple[int, str]] = []
    calls: list[tuple[int, str]] = []
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in own:
            uses.append((node.lineno, node.id))
        elif isinstance(node, ast.Attribute):
            uses.append((node.lineno, node.attr))
        elif isinstance(node, ast.Call):
            is_higher_order = _called(node.func, own) in _HIGHER_ORDER
            names = (_called(each, own) for each in (node.func, *(node.args[:1] if is_higher_order else ())))
            calls += ((node.lineno, name) for name in names if name)
    return replace(definition, uses=_first_lines(uses), calls=_first_lines(calls))


def _called(function: ast.expr, own: frozenset[str]) -> str:
    match function:
        case ast.Name(name) if name not in own:
            return name
        case ast.Attribute(ast.Name("self" | "cls" | "functools" | "itertools"), name):
            return name
    return ""


def _first_lines(found: Iterable[tuple[int, str]]) -> dict[str, int]:
    lines: dict[str, int] = {}
    for line, name in sorted(found):
        lines.setdefault(name, line)
    return lines


def _imports(node: ast.AST) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield Import(alias.name, node.lineno, alias.asname or alias.name.partition(".")[0])
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            name = "" if alias.name == "*" else alias.name
            yield Import(".".join(filter(None, (node.module, name))), node.lineno, alias.asname or name)


def _guessed(block: Broken, lines: list[str]) -> Iterator[Definition]:
    """In lines that do not parse, each `def` or `class` has all the words up to the next."""
    numbers = range(block.first, block.last + 1)
    heads = [(number, head) for number in numbers if (head := _DEFINES.match(lines[number - 1]))]
    ends = [number - 1 for number, _ in heads[1:]] + [block.last]
    for (first, head), last in zip(heads, ends, strict=False):
        texts = [lines[first - 1][head.end() :], *lines[first:last]]
        words = [(number, word) for number, text in enumerate(texts, first) for word in _WORDS.findall(text)]
        uses = _first_lines((number, name) for number, (name, _) in words if name)
        calls = _first_lines((number, name) for number, (name, bracket) in words if bracket)
        yield Definition(head[2], "type" if head[1] == "class" else "function", first, last, uses, calls)
    if not heads and (assignment := _ASSIGNS.match(lines[block.first - 1])):
        names = re.findall(r"\w+", assignment[1])
        yield from (Definition(name, "variable", block.first, block.last) for name in names)
