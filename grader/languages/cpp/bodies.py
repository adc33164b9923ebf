"""What the statements of a function declare, use and do."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from grader.languages.cpp.declarators import Nodes
from grader.languages.cpp.lexing import KEYWORDS, WORD, Lines
from grader.languages.cpp.syntax import SideEffect, Span, Variable

_NAME = re.compile(r"(this\s*+->\s*+|\.\s*+|->\s*+|::\s*+|\b)([^\W\d]\w*+)(?=\s*+(.?))")
_DOES_NOTHING = re.compile(
    r"\{(?:[\s;]|\(void\)\s*+\w++|return\b\s*+(?:-?\d++|true|false|\"\"|\{\s*+\})?)*+\}"
)
_LAMBDA = re.compile(r"\b(\w++)\s*+=\s*+\[")
_PASSES_ITSELF = re.compile(r"\b(\w++)\s*+\(\s*+\1\s*+,")
_HOLDERS = ("_statement", "_clause", "for_range_loop")
_LEAVES = ("expression_statement", "return_statement")
_BLOCKS = ("compound_statement", "case_statement")
_NEVER_UNSET = {"static", "extern", "register", "const", "constexpr", "thread_local"}


def does_nothing(body: str) -> bool:
    return bool(_DOES_NOTHING.fullmatch(body))


def uses_and_calls(
    text: str, span: Span, own: Collection[str], lines: Lines
) -> tuple[dict[str, int], dict[str, int]]:
    """Each name with its first line. `own` are the parameters and locals."""
    uses: dict[str, int] = {}
    calls: dict[str, int] = {}
    for found in _NAME.finditer(text, *span):
        before, name, after = found.groups()
        is_member, is_call = before.startswith((".", "-")), after == "("
        if name in KEYWORDS or (is_member and not is_call) or (name in own and not before):
            continue
        if name not in uses:
            uses[name] = lines.number(found.start(2))
        if is_call and not is_member and name not in calls and not text.endswith("std", 0, found.start()):
            calls[name] = lines.number(found.start(2))
    return uses, calls


def locals_of(nodes: Nodes, body: Node) -> tuple[list[Variable], list[tuple[int, str]]]:
    """All of them, and those without a value, each with the end of its declaration."""
    variables, unset = [], []
    for holder, declaration in _declarations(body):
        may_be_unset = holder.type in _BLOCKS and not holder.has_error
        may_be_unset = may_be_unset and not nodes.modifiers(declaration) & _NEVER_UNSET
        for declared in nodes.declared_by(declaration):
            # The grammar takes `ifstream file(name);` for a prototype.
            is_prototype = declared.function and declared.type.name in KEYWORDS
            if declared.name and not is_prototype:
                variables.append(nodes.variable(declaration, declared))
                if (
                    may_be_unset
                    and not (declared.value or declared.function)
                    and declared.name.type == "identifier"
                ):
                    unset.append((declaration.end_byte, variables[-1].name))
    return variables, unset


def _declarations(body: Node) -> Iterator[tuple[Node, Node]]:
    holders = [body]
    for holder in holders:
        if holder.type == "for_range_loop":
            yield holder, holder
        for child in holder.named_children:
            if child.type == "declaration":
                yield holder, child
            elif child.type.endswith(_HOLDERS) and child.type not in _LEAVES:
                holders.append(child)


def side_effects(nodes: Nodes, body: Node, parameters: set[str], own: set[str]) -> Iterator[SideEffect]:
    """The body's own statements that could stay if the rest of it were replaced."""
    for node in body.named_children:
        if node.type == "expression_statement" and node.named_child_count and not node.has_error:
            words = WORD.findall(nodes.written(node))
            changes_first = node.named_children[0].type in ("assignment_expression", "update_expression")
            if words and not own.intersection(words) and not (changes_first and words[0] in parameters):
                yield SideEffect(node.byte_range, tuple(words))


def recursive_lambda(nodes: Nodes, body: Node) -> int:
    """Where a lambda that the body uses calls itself, by its name or as in `self(self, ...)`; else 0."""
    for found in _LAMBDA.finditer(nodes.text, *body.byte_range):
        node = body.descendant_for_byte_range(found.end() - 1, found.end())
        expression = node and node.parent and node.parent.parent
        if not expression or expression.type != "lambda_expression":
            continue
        by_name = re.compile(rf"(?<![\w.>]){found[1]}\s*+\(")
        start, end = expression.byte_range
        call = by_name.search(nodes.text, start, end) or _PASSES_ITSELF.search(nodes.text, start, end)
        if call and by_name.search(nodes.text, end, body.end_byte):
            return call.start()
    return 0


def argument_counts(nodes: Nodes, body: Node, name: str) -> set[int]:
    """Of the calls to `name`."""
    counts, found = set(), [body]
    for node in found:
        found += node.named_children
        arguments = node.child_by_field_name("arguments") if node.type == "call_expression" else None
        if arguments and nodes.written(node.child_by_field_name("function")).endswith(name):
            counts.add(arguments.named_child_count)
    return counts
