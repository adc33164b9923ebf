"""Small changes within one statement: an operator, a name or a constant, or two things swapped."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from grader.languages.python.slips.edits import Change, Likelihood, Located, Splice, Text
from grader.languages.python.slips.scope import Scope
from grader.languages.python.slips.wire import Label

USUAL, COMMON, OCCASIONAL = Likelihood.USUAL, Likelihood.COMMON, Likelihood.OCCASIONAL

_OPERATOR = re.compile(r"[-+*/%@&|^<>=!~]+|\bnot\s+in\b|\bis\s+not\b|\b(?:in|is|and|or|not)\b")
_ARITHMETIC = ("+", "-", "//", "%", "*")  # never `**`, which can run for minutes in one step
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_MEMBERSHIP = ("in", "not in")
_MIXED_UP = (
    ("min", "max"),
    ("any", "all"),
    ("list", "tuple", "set"),
    ("int", "str"),
    ("sorted", "reversed"),
    ("pop", "popleft"),
    ("append", "appendleft", "extend", "add"),
    ("index", "find", "rfind"),
    ("read", "readline", "readlines"),
    ("split", "splitlines", "strip"),
    ("randint", "randrange"),
    ("keys", "values", "items"),
)
_OTHERS = {name: group for group in _MIXED_UP for name in group}
_MOST_SWAPPED = 6  # among more things than this, only neighbours are swapped
_LARGEST_OFFSET = 2  # a larger number may be a size, written where its variable belongs


class Rewriter:
    def __init__(self, text: Text, scope: Scope) -> None:
        self._text, self._scope = text, scope

    def changes(self, root: Located) -> Iterator[Change]:
        """For a simple statement, or an expression in the head of a compound one."""
        pairs = list(_with_parents(root))
        for node, parent in pairs:
            yield from self._operators(node)
            yield from (each for test in _conditions(node) for each in self.negation(test))
            yield from self._values(node, parent)
            yield from self._swaps(_interchangeable(node))
        variables = [
            node for node, parent in pairs if isinstance(node, ast.Name) and not _is_called(node, parent)
        ]
        yield from self._swaps(variables, OCCASIONAL)

    def negation(self, test: ast.expr) -> Iterator[Change]:
        if not isinstance(test, (ast.Compare, ast.UnaryOp, ast.Constant)):
            yield from self._replace(test, "slip-operator", COMMON, [f"not ({self._text.of(test)})"])

    def _replace(
        self, node: Located, label: Label, likelihood: Likelihood, texts: Iterable[str]
    ) -> list[Change]:
        return self._put(self._text.start(node), self._text.end(node), label, likelihood, texts)

    def _put(
        self, start: int, end: int, label: Label, likelihood: Likelihood, texts: Iterable[str]
    ) -> list[Change]:
        old = self._text.source[start:end]
        return [Change(label, likelihood, (Splice(start, end, new),)) for new in texts if new != old]

    def _between(self, left: Located, right: Located, operators: Iterable[str]) -> list[Change]:
        found = _OPERATOR.search(self._text.source, self._text.end(left), self._text.start(right))
        if not found:
            return []
        spaced = [f" {each} " if each[0].isalpha() and not found[0].isalpha() else each for each in operators]
        return self._put(*found.span(), "slip-operator", USUAL, spaced)

    def _operators(self, node: ast.AST) -> Iterator[Change]:
        match node:
            case ast.BinOp(left, operator, right):
                yield from self._between(left, right, _ARITHMETIC + _of_sets(left, right))
                if isinstance(operator, (ast.Add, ast.Sub)) and isinstance(right, ast.Constant):
                    yield from self._replace(node, "slip-constant", COMMON, [_grouped(self._text, left)])
                yield from self._regrouped(node)
            case ast.AugAssign(target, _, value):
                yield from self._between(target, value, ["=", *(each + "=" for each in _ARITHMETIC)])
            case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript() as target], value):
                yield from self._between(target, value, ["+=", "-="])
            case ast.Compare(left, _, comparators):
                for first, second in pairwise([left, *comparators]):
                    yield from self._between(first, second, _comparisons(second))
            case ast.BoolOp(_, values):
                yield from (each for pair in pairwise(values) for each in self._between(*pair, ["and", "or"]))
            case ast.UnaryOp():
                if found := _OPERATOR.match(self._text.source, self._text.start(node)):
                    yield from self._put(*found.span(), "slip-operator", USUAL, ["", "-"])

    def _regrouped(self, node: ast.BinOp) -> Iterator[Change]:
        """Brackets that are missing round a sum, as in `heading + 1 % 4`."""
        if isinstance(node.op, (ast.Add, ast.Sub)) and isinstance(node.right, ast.BinOp):
            start, end = self._text.start(node), self._text.end(node.right.left)
            terms = self._text.source[start:end]
            if terms.count("(") == terms.count(")"):
                yield from self._put(start, end, "slip-operator", COMMON, [f"({terms})"])

    def _values(self, node: ast.AST, parent: ast.AST | None) -> Iterator[Change]:
        match node:
            case ast.Constant(value) if not isinstance(parent, ast.JoinedStr):
                yield from self._constant(node, value, parent)
            case ast.Name(name) if _is_called(node, parent):
                others = [*self._scope.vocabulary.siblings(name), *_OTHERS.get(name, ())]
                yield from self._replace(node, "slip-name", COMMON, others)
            case ast.Call(ast.Name("len"), [ast.Subscript(grid) as row]):  # the width, for the height
                yield from self._replace(row, "slip-name", COMMON, [self._text.of(grid)])
            case ast.Call(ast.Name("len"), [ast.Name() | ast.Attribute() as grid]):
                yield from self._replace(grid, "slip-name", COMMON, [self._text.of(grid) + "[0]"])
            case ast.Call(ast.Name(name), [ast.Name(argument)], []) if (
                name in self._scope.vocabulary.functions
            ):
                yield from self._replace(node, "slip-surplus-statement", OCCASIONAL, [argument])
            case ast.Name():
                yield from self._variable(node, parent)
            case ast.Attribute(_, name):
                end = self._text.end(node)
                others = [*_OTHERS.get(name, ()), *self._scope.vocabulary.attributes(node)]
                yield from self._put(end - len(name), end, "slip-name", COMMON, dict.fromkeys(others))
        if _may_be_a_number(node, parent) and isinstance(node, ast.expr):
            old = self._text.of(node)
            shape = "{}" if isinstance(parent, (ast.Compare, ast.Call, ast.Subscript, ast.Assign)) else "({})"
            offsets = [shape.format(f"{old} {sign} 1") for sign in "-+"]
            yield from self._replace(node, "slip-constant", OCCASIONAL, offsets)

    def _constant(self, node: ast.Constant, value: object, parent: ast.AST | None) -> Iterator[Change]:
        others: Sequence[object] = ()
        if value is None or isinstance(value, bool):
            others = (True, False, None)
        elif isinstance(value, float):
            others = (value - 1, value + 1)
        elif isinstance(value, int):
            others = (value - 1, value + 1, -value, 0, 1)
            if isinstance(parent, ast.Compare):  # with a cell that is a character
                yield from self._replace(node, "slip-constant", COMMON, [repr(str(value))])
            further = [str(each) for each in self._scope.numbers if each not in others]
            names = self._scope.locals if value > _LARGEST_OFFSET else []
            yield from self._replace(node, "slip-constant", OCCASIONAL, further + names)
        elif isinstance(value, str) and not isinstance(parent, ast.FormattedValue):
            if value.isascii() and value.isdigit():
                others = (int(value[:9]),)
            strings = [*self._scope.vocabulary.strings, value + "\n", value.swapcase()]
            yield from self._replace(node, "slip-constant", COMMON, (repr(s) for s in strings if s != value))
        yield from self._replace(node, "slip-constant", USUAL, dict.fromkeys(map(repr, others)))

    def _variable(self, node: ast.Name, parent: ast.AST | None) -> Iterator[Change]:
        scope = self._scope
        if not isinstance(node.ctx, ast.Load):
            yield from self._replace(node, "slip-name", OCCASIONAL, scope.own)
            return
        if node.id in scope.vocabulary.variables and node.id not in scope.locals:
            yield from self._replace(node, "slip-name", COMMON, scope.vocabulary.variables)
            others = scope.locals
        else:
            others = scope.locals + scope.globals if node.id in scope.locals else scope.locals
        # `x += x` doubles at every step, and soon fills the memory.
        growing = (
            getattr(getattr(parent, "target", None), "id", "") if isinstance(parent, ast.AugAssign) else ""
        )
        yield from self._replace(node, "slip-name", OCCASIONAL, (each for each in others if each != growing))
        if isinstance(parent, (ast.List, ast.Tuple, ast.Dict, ast.Return, ast.Assign)):
            yield from self._replace(node, "slip-operator", OCCASIONAL, ["-" + node.id])

    def _swaps(self, nodes: Sequence[Located], likelihood: Likelihood = COMMON) -> Iterator[Change]:
        text = self._text
        for first, second in combinations(nodes, 2) if len(nodes) <= _MOST_SWAPPED else pairwise(nodes):
            if text.of(first) != text.of(second) and not self._makes_a_local(first, second):
                splices = text.replacing(first, text.of(second)), text.replacing(second, text.of(first))
                yield Change("slip-order", likelihood, splices)

    def _makes_a_local(self, *pair: Located) -> bool:
        """That would hide a global from all the other edits that are compiled with this one."""
        stores = sum(isinstance(getattr(node, "ctx", None), ast.Store) for node in pair)
        return stores == 1 and not all(self._text.of(node) in self._scope.own for node in pair)


def _with_parents(root: ast.AST) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """In the order of the source, without type hints."""
    pending: list[tuple[ast.AST, ast.AST | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        yield node, parent
        # Before Python 3.12, the parts of an f-string on several lines have wrong positions.
        if not (isinstance(node, ast.JoinedStr) and node.lineno != node.end_lineno):
            hint = getattr(node, "annotation", None)
            children = (child for child in ast.iter_child_nodes(node) if child._fields and child is not hint)
            pending += reversed([(child, node) for child in children])


def _interchangeable(node: ast.AST) -> Sequence[Located]:
    """Parts of it that are easily written in the wrong order."""
    match node:
        case ast.Call(args=parts) | ast.Tuple(parts) | ast.List(parts) | ast.Dict(values=parts):
            return [part for part in parts if not isinstance(part, ast.Starred)]
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            return [] if isinstance(left, ast.BinOp) or isinstance(right, ast.BinOp) else [left, right]
        case ast.Subscript(ast.Subscript(_, row), column):
            return [row, column]
    return []


def _conditions(node: ast.AST) -> Sequence[ast.expr]:
    match node:
        case ast.BoolOp(_, tests) | ast.comprehension(ifs=tests):
            return tests
        case ast.IfExp(test):
            return [test]
    return []


def _of_sets(*operands: ast.expr) -> tuple[str, ...]:
    return () if any(isinstance(each, (ast.Constant, ast.BinOp)) for each in operands) else ("|", "&")


def _comparisons(right: ast.expr) -> Sequence[str]:
    if isinstance(right, ast.Constant):
        return ("is", "is not") if right.value is None else _COMPARISONS
    return _COMPARISONS + _MEMBERSHIP


def _is_called(node: ast.AST, parent: ast.AST | None) -> bool:
    return isinstance(parent, ast.Call) and parent.func is node


def _may_be_a_number(node: ast.AST, parent: ast.AST | None) -> bool:
    """One that is easily out by one: a bound, an index, or a part of a cell."""
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
    if is_stored or not isinstance(node, (ast.Name, ast.Attribute, ast.Call)):
        return False
    match parent:
        case ast.Call(ast.Name("range") | ast.Attribute(attr="randint" | "randrange")):
            return not _is_called(node, parent)
        case ast.Subscript(_, index):
            return node is index
        case ast.BinOp(_, ast.Mult() | ast.Mod()):
            return isinstance(node, ast.Name)
    return isinstance(parent, (ast.Compare, ast.Slice, ast.Tuple, ast.FormattedValue))


def _grouped(text: Text, node: ast.expr) -> str:
    return text.of(node) if isinstance(node, (ast.Name, ast.Call, ast.Attribute)) else f"({text.of(node)})"
