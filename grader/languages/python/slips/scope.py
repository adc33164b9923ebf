"""The names and constants that an edit may draw on: only those that the student has written."""

import ast
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from grader.languages.python.outline import own_nodes

_LONGEST_STRING = 6
# Strings of any maze program, which one that lacks them may not have elsewhere.
_USUAL_STRINGS = ("#", "", " ", "\n")


class Vocabulary:
    """Of a whole submission."""

    def __init__(self, statements: Sequence[ast.stmt], off_limits: Collection[str]) -> None:
        nodes = [node for statement in statements for node in ast.walk(statement)]
        assignments = [each for each in statements if isinstance(each, (ast.Assign, ast.AnnAssign))]
        self.variables = stored(node for each in assignments for node in ast.walk(each))
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        strings = [each for each in constants if isinstance(each, str) and len(each) <= _LONGEST_STRING]
        self.strings = list(dict.fromkeys([*_USUAL_STRINGS, *strings]))
        self._attributes: dict[str, dict[str, None]] = {}
        for node in nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                self._attributes.setdefault(node.value.id, {})[node.attr] = None
        self._members = [
            stored(node for each in owner.body if isinstance(each, ast.Assign) for node in ast.walk(each))
            for owner in nodes
            if isinstance(owner, ast.ClassDef)
        ]
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self.functions = {function.name for function in functions}
        self._small = _small(functions, off_limits)

    def siblings(self, name: str) -> list[str]:
        """Functions that are easily mixed up with this one.

        Both are small, so no changed name can hand a whole task over to another function.
        """
        count = self._small.get(name)
        return [other for other, parameters in self._small.items() if parameters == count and other != name]

    def attributes(self, node: ast.Attribute) -> list[str]:
        """Others of the same object or class."""
        if node.attr in self.functions:
            return self.siblings(node.attr)
        same_object = self._attributes.get(node.value.id, {}) if isinstance(node.value, ast.Name) else {}
        same_class = [member for members in self._members if node.attr in members for member in members]
        return [each for each in dict.fromkeys([*same_object, *same_class]) if each not in self.functions]


class Scope(NamedTuple):
    vocabulary: Vocabulary
    own: list[str]  # what may be assigned to; any other name would become a local, and hide what it names
    locals: list[str]  # those, and the locals of the functions around it
    globals: list[str]  # the variables that it uses
    numbers: list[int]
    body: Sequence[ast.stmt] = ()  # of the function or script
    function: ast.FunctionDef | None = None

    def of_script(self, body: Sequence[ast.stmt]) -> "Scope":
        variables = list(dict.fromkeys([*stored(own_nodes(body)), *self.vocabulary.variables]))
        return Scope(self.vocabulary, variables, variables, [], [], body)

    def inside(self, function: ast.FunctionDef) -> "Scope":
        nodes = own_nodes([function.args, *function.body])
        own = list(
            dict.fromkeys([*(node.arg for node in nodes if isinstance(node, ast.arg)), *stored(nodes)])
        )
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        return Scope(
            self.vocabulary,
            own,
            list(dict.fromkeys([*own, *(self.locals if self.function else ())])),
            [name for name in self.vocabulary.variables if name in names],
            list(dict.fromkeys(each for each in constants if type(each) is int)),
            function.body,
            function,
        )


def stored(nodes: Iterable[ast.AST]) -> list[str]:
    names = (node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    return [name for name in dict.fromkeys(names) if name != "_"]


def _small(functions: Sequence[ast.FunctionDef], off_limits: Collection[str]) -> dict[str, int]:
    """The number of parameters of each function that leads to no loop and no file."""
    mentions: dict[str, set[str]] = {}
    large = {*off_limits, "open"}
    for function in functions:
        nodes = list(ast.walk(function))
        mentions[function.name] = {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes}
        loops = any(isinstance(node, (ast.For, ast.While, ast.comprehension)) for node in nodes)
        if loops or function.name in mentions[function.name]:
            large.add(function.name)
    while more := {name for name in mentions.keys() - large if mentions[name] & large}:
        large |= more
    return {each.name: len(each.args.args) for each in functions if each.name not in large}
