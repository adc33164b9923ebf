"""A file's functions, types and globals, from tree-sitter's tree."""

import re
from collections.abc import Collection, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from grader.api.outline import Definition
from grader.languages.cpp import bodies
from grader.languages.cpp.braces import Body
from grader.languages.cpp.declarators import RECORDS, Declared, Nodes
from grader.languages.cpp.lexing import KEYWORDS, WORD, Lines
from grader.languages.cpp.syntax import Enumeration, Function, Macro, Record, Span, Syntax, Type, Variable

_TRANSPARENT = (
    "translation_unit",
    "linkage_specification",
    "declaration_list",
    "friend_declaration",
    "ERROR",
)
_DEEPEST = 20
_CALLED = re.compile(r"(?<![\w.>:])(\w++)\s*+\(")


class _Scope(Struct, frozen=True):
    namespaces: str = ""
    owner: str = ""
    is_template: bool = False
    depth: int = 0


class SyntaxReader(Nodes):
    def __init__(self, text: str, astray: Mapping[int, Body]) -> None:
        """`astray` holds, by their starts, the bodies that were emptied in the tree but not in `text`."""
        super().__init__(text)
        self.syntax = Syntax()
        self._astray, self._lines = astray, Lines(text)
        self._namespaces: set[str] = set()

    def read(self, root: Node) -> None:
        self._read(root, _Scope())

    def read_macro(self, macro: Macro) -> None:
        uses = dict.fromkeys(WORD.findall(macro.body), macro.line)
        calls = {name: macro.line for name in _CALLED.findall(macro.body) if name != macro.name}
        self.syntax.definitions.append(
            Definition(macro.name, "variable", macro.line, macro.line, uses, calls)
        )

    def _read(self, node: Node, scope: _Scope) -> None:
        if scope.depth > _DEEPEST:
            return
        inner = replace(scope, depth=scope.depth + 1)
        if node.type == "namespace_definition":
            name = self.written(node.child_by_field_name("name"))
            self._namespaces.update(name.split("::"))
            inner = replace(inner, namespaces=f"{scope.namespaces}{name}::") if name else inner
        elif node.type == "template_declaration":
            inner = replace(inner, is_template=True)
        elif node.type not in _TRANSPARENT:
            self._read_declaration(node, inner)
            return
        for child in node.named_children:
            self._read(child, inner)

    def _read_declaration(self, node: Node, scope: _Scope) -> None:
        if specifier := node.child_by_field_name("type"):
            self._read_type(specifier, scope)
        if node.type == "function_definition":
            for declared in self.declared_by(node):
                self._define_function(node, declared, node.child_by_field_name("body"), scope)
        elif node.type == "declaration" and not scope.owner:
            for declared in self.declared_by(node):
                self._read_global(node, declared, scope)
        elif node.type == "type_definition":
            for declared in self.declared_by(node):
                self._define_alias(self.written(declared.name), declared.type, node)
        elif node.type == "alias_declaration":
            self._define_alias(self.written(node.child_by_field_name("name")), self.type_of(specifier), node)
        else:
            self._read_type(node, scope)

    def _read_global(self, node: Node, declared: Declared, scope: _Scope) -> None:
        value = declared.value
        if value and value.type == "lambda_expression":
            head = replace(declared, function=value.child_by_field_name("declarator") or value)
            self._define_function(node, head, value.child_by_field_name("body"), scope)
        elif head_only := self._head(node, declared, scope):
            self.syntax.prototypes.append(head_only)
        elif declared.name:
            variable = self.variable(node, declared, scope.namespaces)
            self.syntax.globals.append(variable)
            if not variable.is_extern:
                # Of `T a = 1, b = 2;` each uses T and its own value, so that a long list stays linear.
                span = (variable.at, (value or declared.name).end_byte)
                self._define(variable.name, "variable", span, [variable.name], _names(variable.type))

    def _read_type(self, node: Node, scope: _Scope) -> None:
        body = node.child_by_field_name("body") if node.type in (*RECORDS, "enum_specifier") else None
        if not body:
            return
        name = self.type_of(node).name
        if node.type == "enum_specifier":
            members = tuple(self.written(each.child_by_field_name("name")) for each in body.named_children)
            is_scoped = any(child.type in ("class", "struct") for child in node.children)
            outer = [scope.owner, name if is_scoped else ""]
            prefix = scope.namespaces + "".join(f"{each}::" for each in outer if each)
            self.syntax.enumerations.append(Enumeration(name, members, prefix))
            self._define(name, "type", node.byte_range, [name])
        else:
            self._read_record(node, body, replace(scope, owner=name))

    def _read_record(self, node: Node, body: Node, scope: _Scope) -> None:
        fields: list[Variable] = []
        methods: list[Function] = []
        private: list[str] = []
        is_public, first_function = node.type != "class_specifier", len(self.syntax.functions)
        for member in body.named_children:
            if member.type == "access_specifier":
                is_public = self.written(member).startswith("public")
            self._read(member, scope)
            for declared in self.declared_by(member) if member.type != "type_definition" else ():
                method = self._head(member, declared, scope)
                if not is_public:
                    private += [] if method else [self.written(declared.name)]
                elif method:
                    methods.append(method)
                elif "static" not in self.modifiers(member):
                    fields.append(self.variable(member, declared))
        self.syntax.records[scope.owner] = Record(tuple(fields), tuple(methods))
        inside = [v for f in self.syntax.functions[first_function:] for v in (*f.parameters, *f.locals)]
        self._define(scope.owner, "type", node.byte_range, {*private, *(v.name for v in fields + inside)})

    def _define_alias(self, name: str, meaning: Type, node: Node) -> None:
        if name != meaning.name:
            self.syntax.aliases[name] = meaning
            line = self._lines.number(node.start_byte)
            uses = dict.fromkeys(_names(meaning), line)
            self.syntax.definitions.append(Definition(name, "type", line, line, uses))

    def _head(self, node: Node, declared: Declared, scope: _Scope) -> Function | None:
        if not declared.function or not declared.name:
            return None
        *outer, name = self.scoped_name(declared.name)
        namespaces = "".join(f"{each}::" for each in outer if each in self._namespaces)
        owner = outer[-1] if outer and outer[-1] not in self._namespaces else scope.owner
        trailing = [each for each in declared.function.children if each.type == "trailing_return_type"]
        returns = self.type_of(trailing[0].named_children[-1]) if trailing else declared.type
        return Function(
            name,
            returns if returns.name else None,
            self.parameters(declared.function),
            node.byte_range,
            declared.name.start_byte,
            scope.namespaces + namespaces,
            owner,
            "static" in self.modifiers(node),
            scope.is_template,
        )

    def _define_function(self, node: Node, declared: Declared, body: Node | None, scope: _Scope) -> None:
        head = self._head(node, declared, scope)
        # The grammar has no field for the body of a constructor-like `main() try {}`.
        body = body or next((each for each in node.children if each.type == "try_statement"), None)
        if not head or not body:
            return
        block = body.child_by_field_name("body") or body
        variables, unset = bodies.locals_of(self, body)
        parameters, own = {each.name for each in head.parameters}, {each.name for each in variables}
        astray = self._astray.get(body.start_byte)
        function = replace(
            head,
            body=body.byte_range,
            closing=block.end_byte - 1,
            is_stub=bodies.does_nothing(self.written(body)),
            is_unbalanced=bool(astray and astray.is_unbalanced),
            locals=tuple(variables),
            unset=tuple(unset),
            side_effects=tuple(bodies.side_effects(self, block, parameters, own)),
        )
        self.syntax.functions.append(function)
        self.syntax.definitions.append(self._outlined(function, body, parameters | own))

    def _outlined(self, function: Function, body: Node, own: set[str]) -> Definition:
        first, last = self._lines.number(function.span[0]), self._lines.number(function.span[1] - 1)
        uses, calls = bodies.uses_and_calls(self.text, function.body, own, self._lines)
        types = [*(each.type for each in function.parameters), function.returns or Type("")]
        uses |= dict.fromkeys((name for each in types for name in _names(each)), first)
        for local in function.locals:  # it may be named as its type is
            for name in _names(local.type):
                uses.setdefault(name, self._lines.number(local.at))
        if function.name in calls and not _may_call_itself(self, function, body):
            del calls[function.name]
        if at := bodies.recursive_lambda(self, body):
            calls.setdefault(function.name, self._lines.number(at))
        return Definition(function.name, "function", first, last, uses, calls, function.is_stub)

    def _define(
        self,
        name: str,
        kind: Literal["type", "variable"],
        span: Span,
        own: Collection[str],
        types: Collection[str] = (),
    ) -> None:
        first, last = self._lines.number(span[0]), self._lines.number(span[1] - 1)
        uses = bodies.uses_and_calls(self.text, span, own, self._lines)[0] | dict.fromkeys(types, first)
        self.syntax.definitions.append(Definition(name, kind, first, last, uses))


def _names(described: Type) -> list[str]:
    inner = [name for each in described.arguments for name in _names(each)]
    words = WORD.findall(f"{described.name} {described.size}")
    return [word for word in words if word not in KEYWORDS] + inner


def _may_call_itself(nodes: Nodes, function: Function, body: Node) -> bool:
    """A call with another number of arguments is to an overload, and no recursion."""
    least = sum(not each.value for each in function.parameters)
    counts = bodies.argument_counts(nodes, body, function.name)
    return not counts or any(least <= count <= len(function.parameters) for count in counts)
