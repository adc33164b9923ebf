"""Lists the edits of each statement that ran: within it, round it, and of its indent."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeGuard

from grader.core.text import squash
from grader.languages.python.outline import is_stub, own_nodes
from grader.languages.python.parsing import first_line, last_line
from grader.languages.python.slips.edits import Candidate, Change, Host, Likelihood, Splice, Text
from grader.languages.python.slips.expressions import Rewriter
from grader.languages.python.slips.scope import Scope, stored
from grader.languages.python.slips.wire import Label

_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Delete, *_JUMPS)
_LONGEST_STATEMENT = 2000  # characters; a longer one is data
_LOOPS = (ast.For, ast.While)


class _Around(NamedTuple):
    scope: Scope
    indent: str  # of the statement whose block this is
    in_statement: bool = False  # and not right in a function or file
    in_loop: bool = False


class Lister:
    """For top-level statements that are compiled together."""

    def __init__(
        self, text: Text, lines: tuple[int, int], ran: Collection[int], off_limits: Collection[str]
    ) -> None:
        self._text, self._lines, self._ran, self._off_limits = text, lines, ran, off_limits

    def in_definitions(self, nodes: Sequence[ast.stmt], scope: Scope) -> Iterator[Candidate]:
        for node in nodes:
            yield from self._statement(node, nodes, _Around(scope, ""))

    def in_script(self, body: Sequence[ast.stmt], scope: Scope) -> Iterator[Candidate]:
        return self._block(body, _Around(scope, ""))

    def _has_run(self, node: ast.stmt) -> bool:
        return any(line in self._ran for line in range(node.lineno, last_line(node) + 1))

    def _is_editable(self, node: ast.AST) -> TypeGuard[ast.stmt]:
        if not isinstance(node, _SIMPLE) or _is_comment(node):
            return False
        return self._text.end(node) - self._text.start(node) <= _LONGEST_STATEMENT

    def _at(self, line: int, changes: Iterable[Change], host: Host | None = None) -> Iterator[Candidate]:
        return (Candidate(change, self._text, line, self._lines, host) for change in changes)

    def _within(
        self, changes: Iterable[Change], node: ast.stmt | ast.expr, host: Host | None
    ) -> Iterator[Candidate]:
        for change in changes:
            line = (
                node.lineno if node.lineno == node.end_lineno else self._text.line_at(change.splices[0].start)
            )
            yield Candidate(change, self._text, line, self._lines, host)

    def _statement(self, node: ast.stmt, block: Sequence[ast.stmt], around: _Around) -> Iterator[Candidate]:
        if not self._has_run(node):
            return
        if isinstance(node, ast.FunctionDef):
            yield from self._function(node, around)
        elif self._is_editable(node):
            changes = [*Rewriter(self._text, around.scope).changes(node), *self._uses_of_result(node, around)]
            host = self._host(node, block, around)
            yield from self._within(changes, node, host)
            yield from self._at(node.lineno, self._removal(node, block), host)
        elif blocks := _blocks_of(node):
            yield from self._head(node, around.scope)
            yield from self._at(node.lineno, self._removal(node, block) if isinstance(node, ast.If) else ())
            for inner in blocks:
                in_loop = around.in_loop or (isinstance(node, _LOOPS) and inner is node.body)
                yield from self._block(
                    inner, _Around(around.scope, self._text.indent(node.lineno), True, in_loop)
                )

    def _function(self, node: ast.FunctionDef, around: _Around) -> Iterator[Candidate]:
        if (
            squash(node.name) in self._off_limits
            or is_stub(node.body)
            or not any(map(self._has_run, node.body))
        ):
            return
        text, scope = self._text, around.scope.inside(node)
        for first, second in combinations([each for each in node.args.args if each.arg != "self"][:4], 2):
            splices = text.replacing(first, text.of(second)), text.replacing(second, text.of(first))
            yield from self._at(node.lineno, [Change("slip-order", Likelihood.RARE, splices)])
        for default in node.args.defaults:
            yield from self._within(Rewriter(text, around.scope).changes(default), default, None)
        yield from self._block(node.body, _Around(scope, text.indent(node.lineno)))

    def _head(self, node: ast.stmt, scope: Scope) -> Iterator[Candidate]:
        text, rewriter = self._text, Rewriter(self._text, scope)
        for head in _heads_of(node):
            changes = list(rewriter.changes(head))
            if isinstance(node, (ast.If, ast.While)):
                changes += rewriter.negation(head)
            yield from self._within(
                changes, head, Host(text.start(head), text.end(head), "expression", head.lineno)
            )
        if isinstance(node, ast.For):
            swaps = (each for each in rewriter.changes(node.target) if each.label == "slip-order")
            yield from self._at(
                node.lineno, dict.fromkeys(each._replace(likelihood=Likelihood.RARE) for each in swaps)
            )
        if isinstance(node, ast.If):
            yield from self._at(node.lineno, self._other_keyword(node))

    def _other_keyword(self, node: ast.If) -> Iterator[Change]:
        start = self._text.start(node)
        old, new = ("elif", "if") if self._text.source.startswith("elif", start) else ("if", "elif")
        yield Change("slip-operator", Likelihood.RARE, (Splice(start, start + len(old), new),))
        if old == "if" and not node.orelse:
            yield Change("slip-operator", Likelihood.RARE, (Splice(start, start + len(old), "while"),))

    def _block(self, block: Sequence[ast.stmt], around: _Around) -> Iterator[Candidate]:
        yield from self._between_statements(block, around)
        for node in block:
            yield from self._statement(node, block, around)

    def _between_statements(self, block: Sequence[ast.stmt], around: _Around) -> Iterator[Candidate]:
        if _is_elif(block, self._text) or not all(map(self._starts_line, block)):
            return
        copies = self._copies(around)
        for before, after in zip([None, *block], [*block, None], strict=True):
            is_reached = any(self._has_run(each) for each in (before, after) if each)
            if (
                is_reached
                and not isinstance(before, _JUMPS)
                and not isinstance(after, (ast.Global, ast.Nonlocal))
            ):
                returns = self._returns(block, around.scope) if after is None else []
                yield from self._insertions(block, after, copies, returns)
            if before and is_reached:
                yield from self._indentations(before, after, around, is_only=len(block) == 1)

    def _starts_line(self, node: ast.stmt) -> bool:
        return node.col_offset == len(self._text.indent(node.lineno))

    def _host(self, node: ast.stmt, block: Sequence[ast.stmt], around: _Around) -> Host | None:
        text = self._text
        start, end = text.start(node), text.end(node)
        if text.source[end : text.line_start(last_line(node) + 1)].lstrip().startswith(";"):
            return None
        if self._starts_line(node):
            return Host(start, end, "statement", node.lineno, text.indent(node.lineno))
        if len(block) == 1 and text.source[:start].rstrip().endswith(":"):
            return Host(start, end, "statement", node.lineno, around.indent + " ", "\n" + around.indent + " ")
        return None

    def _uses_of_result(self, node: ast.stmt, around: _Around) -> Iterator[Change]:
        text, scope = self._text, around.scope
        old, likely, others = text.of(node), [], []
        match node:
            case ast.Break() | ast.Continue():
                new = "continue" if isinstance(node, ast.Break) else "break"
                yield Change("slip-operator", Likelihood.USUAL, (text.replacing(node, new),))
            case ast.Expr(ast.Compare(left, [ast.Eq()])) if _is_variable(left, scope):
                likely = [old.replace("==", "=", 1)]
            case ast.Expr(ast.Attribute() | ast.Name()):
                likely = [old + "()"]
            case ast.Expr(ast.Call(ast.Name("print"), [value])) if scope.function:
                others = [f"return {text.of(value)}"]
            case ast.Expr(value) if not isinstance(value, (ast.Yield, ast.YieldFrom)):
                parts = [text.of(each) for each in ast.walk(value) if _is_variable(each, scope)]
                likely = [f"{target} = {old}" for target in dict.fromkeys(parts)]
                likely += [f"return {old}"] if scope.function else []
                others = [f"{target} = {old}" for target in scope.own if target not in parts]
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(ast.Name(owner))) as call) if (
                name == owner
            ):
                likely = [text.of(call)]  # as in `route = route.append(pos)`
        for likelihood, texts in ((Likelihood.USUAL, likely), (Likelihood.OCCASIONAL, others)):
            yield from (Change("slip-result", likelihood, (text.replacing(node, new),)) for new in texts)

    def _removal(self, node: ast.stmt, block: Sequence[ast.stmt]) -> Iterator[Change]:
        if not _is_elif(block, self._text):
            likelihood = Likelihood.COMMON if isinstance(node, _SIMPLE) else Likelihood.RARE
            yield Change("slip-surplus-statement", likelihood, (self._text.replacing(node, "pass"),))

    def _copies(self, around: _Around) -> list[str]:
        """The statements that stand elsewhere in the function."""
        nodes = own_nodes(around.scope.body)
        simple = [node for node in nodes if self._is_editable(node)]
        usable = [
            node for node in simple if around.in_loop or not isinstance(node, (ast.Break, ast.Continue))
        ]
        return list(dict.fromkeys(map(self._text.of, usable)))

    def _returns(self, block: Sequence[ast.stmt], scope: Scope) -> list[str]:
        if not scope.function or block is not scope.function.body:
            return []
        return [f"return {name}" for name in stored(own_nodes(block))]

    def _insertions(
        self, block: Sequence[ast.stmt], after: ast.stmt | None, copies: Sequence[str], returns: Sequence[str]
    ) -> Iterator[Candidate]:
        text, line = self._text, first_line(after) if after else last_line(block[-1]) + 1
        indent, start = text.indent(block[0].lineno), text.line_start(line)
        shown = line if line <= self._lines[1] and text.lines[line - 1].strip() else line - 1

        def adding(statements: Sequence[str], label: Label, likelihood: Likelihood) -> list[Change]:
            return [
                Change(label, likelihood, (Splice(start, start, f"{indent}{each}\n"),)) for each in statements
            ]

        changes = adding(returns, "slip-result", Likelihood.USUAL)
        changes += adding(copies, "slip-missing-statement", Likelihood.OCCASIONAL)
        return self._at(shown, changes, Host(start, start, "gap", block[0].lineno, indent))

    def _indentations(
        self, before: ast.stmt, after: ast.stmt | None, around: _Around, is_only: bool
    ) -> Iterator[Candidate]:
        """A statement moves into the block that ends above it, or a block's last moves out."""
        if after is None and not is_only and around.in_statement:
            yield self._moved(before, around.indent)
        inner = before
        while after and not isinstance(inner, ast.FunctionDef) and (blocks := _blocks_of(inner)):
            inner = blocks[-1][-1]
            if self._starts_line(inner) and not _is_elif(blocks[-1], self._text):
                yield self._moved(after, self._text.indent(inner.lineno))

    def _moved(self, node: ast.stmt, indent: str) -> Candidate:
        text, old = self._text, self._text.indent(node.lineno)
        lines = range(first_line(node), last_line(node) + 1)
        starts = [text.line_start(line) for line in lines if text.lines[line - 1].startswith(old)]
        change = Change(
            "slip-indentation", Likelihood.RARE, tuple(Splice(at, at + len(old), indent) for at in starts)
        )
        return Candidate(change, text, node.lineno, self._lines)


def _blocks_of(node: ast.stmt) -> list[list[ast.stmt]]:
    """In the order of the source."""
    branches = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(node, "body", []), *(branch.body for branch in branches)]
    return [
        block for block in (*blocks, getattr(node, "orelse", []), getattr(node, "finalbody", [])) if block
    ]


def _heads_of(node: ast.stmt) -> list[ast.expr]:
    match node:
        case ast.If(test) | ast.While(test) | ast.For(iter=test) | ast.Match(test):
            return [test]
        case ast.With(items):
            return [item.context_expr for item in items]
    return []


def _is_elif(block: Sequence[ast.stmt], text: Text) -> bool:
    return isinstance(block[0], ast.If) and text.source.startswith("elif", text.start(block[0]))


def _is_comment(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_variable(node: ast.AST, scope: Scope) -> TypeGuard[ast.expr]:
    match node:
        case ast.Name(name):
            return name in scope.own
        case ast.Attribute(ast.Name("self"), name):
            return name not in scope.vocabulary.functions
    return isinstance(node, ast.Subscript)
