"""Rules about the code, read from its outline. A comment or an unused import satisfies none."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from grader.api.check import Rule
from grader.api.outline import Definition, Outline, reached_from
from grader.api.program import Program
from grader.api.signature import Signature
from grader.core.model import Finding, Verdict
from grader.core.text import squash

Reached = Sequence[tuple[Outline, Definition]]
_RECURSION = "recursion"


def broken_rules(rule: Rule, signature: Signature, program: Program) -> Iterator[Finding]:
    function = signature.role
    reached = _code_of(signature, program)
    if not reached:
        yield Finding("rule-not-checked", {"function": function}, Verdict.NOT_CHECKED)
        return
    # A stack that the student has built is a stack, and it is not the library's.
    own_types = {definition.name for _, definition in reached if definition.kind == "type"}
    for name in rule.avoids:
        if use := _first_use(name, reached, ignored=own_types - {name}):
            label = "rule-bans-recursion" if name == _RECURSION else "rule-bans-name"
            yield Finding(label, {"function": function, "name": name}, place=program.place(*use))
    for name in rule.uses:
        if not _first_use(name, reached) and not any(name.lower() in _words(each) for each in own_types):
            label = "rule-needs-recursion" if name == _RECURSION else "rule-needs-name"
            place = program.place(reached[0][0].file, reached[0][1].line)
            yield Finding(label, {"function": function, "name": name}, place=place)


def _code_of(signature: Signature, program: Program) -> Reached:
    """Without another file's version of the function. Of a whole program, all that its top level uses."""
    name, outlines = program.spellings.get(signature.role, signature.spelling), program.outlines()
    if signature.file:
        rivals = [each for each in outlines if squash(name) in (squash(d.name) for d in each.definitions)]
        own = [each for each in rivals if each.file.lower().endswith(signature.file.lower())]
        outlines = [each for each in outlines if each in own or each not in rivals or not own]
    reached = reached_from(name, outlines)
    if signature.dialogue and not reached:
        return [(outline, definition) for outline in outlines for definition in outline.definitions]
    return reached


def _first_use(name: str, reached: Reached, ignored: Collection[str] = ()) -> tuple[str, int] | None:
    """The file and line."""
    if name == _RECURSION:
        return _recursive_call(reached)
    wanted = name.strip("<>").removesuffix(".h").removeprefix("std::").lower()
    for outline, definition in reached:
        imported = (each for each in outline.imports if wanted in _parts(each.module))
        spellings = {wanted, *(each.binds.lower() for each in imported)}
        for used, line in definition.uses.items():
            if used.lower() in spellings and used not in ignored:
                return outline.file, line
    return None


def _words(name: str) -> list[str]:
    """Of LinkedStack or my_stack."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _parts(module: str) -> set[str]:
    """`collections.deque` answers to that, to `collections` and to `deque`."""
    parts = module.lower().split(".")
    return {*parts, *(".".join(parts[:count]) for count in range(2, len(parts) + 1))}


def _recursive_call(reached: Reached) -> tuple[str, int] | None:
    namesakes = Counter(definition.name for _, definition in reached)
    for outline, definition in reached:
        if definition.calls_namesake and namesakes[definition.name] == 1:
            return outline.file, definition.calls_namesake
    places: dict[str, dict[str, tuple[str, int]]] = {}  # by caller and callee; overloads count as one
    functions = {definition.name for _, definition in reached if definition.kind == "function"}
    for outline, definition in reached:
        # A lambda is a variable, and so is a macro.
        if definition.kind == "function" or definition.name not in functions:
            calls = {callee: (outline.file, line) for callee, line in definition.calls.items()}
            places.setdefault(definition.name, {}).update(calls)
    try:
        TopologicalSorter(places).prepare()
    except CycleError as error:
        callee, caller = error.args[1][:2]
        return places[caller][callee]
    return None
