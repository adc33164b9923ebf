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


def argument_counts(nodes: Nodes, body: Node, name: str) -> set[int]:
    """Of the calls to `name`."""
    counts, found = set(), [body]
    for node in found:
        found += node.named_children
        arguments = node.child_by_field_name("arguments") if node.type == "call_expression" else None
        if arguments and nodes.written(node.child_by_field_name("function")).endswith(name):
            counts.add(arguments.named_child_count)
    return counts
