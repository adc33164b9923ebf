"""Names and types, from tree-sitter's nodes for a declaration."""

import re

from msgspec import Struct
from tree_sitter import Node

from grader.languages.cpp.syntax import ARRAY, POINTER, Type, Variable

RECORDS = ("struct_specifier", "class_specifier", "union_specifier")
_WRAPPERS = ("reference_declarator", "parenthesized_declarator", "attributed_declarator")
_DEEPEST = 12


class Declared(Struct):
    """What one declarator says."""

    type: Type
    name: Node | None = None
    function: Node | None = None  # its function declarator, if it declares a function
    value: Node | None = None
    is_reference: bool = False


class Nodes:
    """Reads nodes out of the text that they were parsed from."""

    def __init__(self, text: str) -> None:
        self.text = text

    def written(self, node: Node | None) -> str:
        return " ".join(self.text[node.start_byte : node.end_byte].split()) if node else ""

    def modifiers(self, node: Node) -> set[str]:
        kinds = ("type_qualifier", "storage_class_specifier")
        return {self.written(child) for child in node.children if child.type in kinds}

    def type_of(self, node: Node | None, depth: int = 0) -> Type:
        if not node or depth > _DEEPEST:
            return Type("")
        if node.type == "type_descriptor":
            base = self.type_of(node.child_by_field_name("type"), depth + 1)
            return self.declared(base, node.child_by_field_name("declarator")).type
        if node.type in (*RECORDS, "enum_specifier"):
            name = self.written(node.child_by_field_name("name")) or f"<unnamed at {node.start_byte}>"
            return Type(name.rpartition("::")[2], f"{node.type.partition('_')[0]} {name}")
        last = node
        while last.type == "qualified_identifier" and (inner := last.child_by_field_name("name")):
            last = inner
        listed = last.child_by_field_name("arguments")
        arguments = tuple(self.type_of(each, depth + 1) for each in listed.named_children) if listed else ()
        name = self.written(last.child_by_field_name("name") if listed else last)
        return Type(name, self.written(node), arguments)

    def declared(self, base: Type, node: Node | None) -> Declared:
        """A declarator is read from the outside in, and each layer wraps the type so far."""
        found = Declared(base)
        for _ in range(_DEEPEST):
            if not node:
                break
            kind, inner = node.type.removeprefix("abstract_"), node.child_by_field_name("declarator")
            if kind == "pointer_declarator":
                found.type, found.function = Type(POINTER, arguments=(found.type,)), None
            elif kind == "array_declarator":
                size = self.written(node.child_by_field_name("size"))
                found.type = Type(ARRAY, arguments=(found.type,), size=size)
            elif kind == "function_declarator":
                found.function = node
            elif kind == "init_declarator":
                found.value = node.child_by_field_name("value")
            elif kind in _WRAPPERS:
                found.is_reference |= kind == "reference_declarator"
                inner = next((each for each in node.named_children if each.type != "ms_call_modifier"), None)
            else:
                found.name = node
                break
            node = inner
        return found

    def declared_by(self, declaration: Node) -> list[Declared]:
        base = self.type_of(declaration.child_by_field_name("type"))
        return [self.declared(base, each) for each in declaration.children_by_field_name("declarator")]

    def variable(self, declaration: Node, declared: Declared, scope: str = "") -> Variable:
        modifiers = self.modifiers(declaration)
        default = declaration.child_by_field_name("default_value")
        end = self.text.rfind("=", 0, default.start_byte) if default else declaration.end_byte
        return Variable(
            self.written(declared.name),
            declared.type,
            declared.name.start_byte if declared.name else end,
            self.written(declared.value or default)[:80],
            declared.is_reference,
            bool(modifiers & {"const", "constexpr"}),
            "extern" in modifiers,
            scope,
        )

    def parameters(self, function: Node) -> tuple[Variable, ...]:
        listed = function.child_by_field_name("parameters")
        found = []
        for node in listed.named_children if listed else ():
            base = self.type_of(node.child_by_field_name("type"))
            found.append(self.variable(node, self.declared(base, node.child_by_field_name("declarator"))))
        return tuple(each for each in found if each.type.name != "void")

    def scoped_name(self, node: Node) -> list[str]:
        """Such as ["lab", "Stack", "push"] for lab::Stack<T>::push."""
        return [part.strip() for part in re.sub(r"<[^<>]*+>", "", self.written(node)).split("::")]
