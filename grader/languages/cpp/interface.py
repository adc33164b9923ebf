"""A lab's signatures as one project has them: the functions found, and the steps that call them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.api.dialogue import FileScript
from grader.api.outline import reached_from
from grader.api.program import StandIn
from grader.api.signature import Kind, Parameter, Signature
from grader.core.text import squash
from grader.languages.cpp import harness, mending, stand_ins
from grader.languages.cpp.binding import Binding, bind, shapes_of
from grader.languages.cpp.harness import Step
from grader.languages.cpp.lexing import KEYWORDS, WORD
from grader.languages.cpp.plan import BuildPlan
from grader.languages.cpp.shapes import Form, Types
from grader.languages.cpp.snippets import fill
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Change, Enumeration, Function, Syntax
from grader.languages.cpp.units import Project, matches, name_of

Found = tuple[Source, Function]
_MOST_OVERLOADS = 8
_FIXED_MAZE_FILE = re.compile(
    r'"(?:[^"]{0,200}[/\\])?[\w-]{0,40}maze[\w-]{0,40}\.(?:txt|dat)"', re.IGNORECASE
)


def script_of(signatures: Sequence[Signature]) -> FileScript | None:
    scripts = (signature.dialogue.script for signature in signatures if signature.dialogue)
    return next((script for script in scripts if isinstance(script, FileScript)), None)


def _members_of(signature: Signature) -> tuple[str, ...]:
    """Of its input that may be an enum."""
    return next((parameter.members for parameter in signature.inputs if parameter.members), ())


def _takes_grid(signature: Signature) -> bool:
    return any(parameter.kind is Kind.GRID for parameter in signature.inputs)


class Interface:
    def __init__(
        self, project: Project, signatures: Sequence[Signature], removed: Collection[Function] = ()
    ) -> None:
        """`removed` are functions whose heads do not compile."""
        self.project, self.script, self._removed = project, script_of(signatures), removed
        self.signatures = {each.role: each for each in signatures if not each.dialogue}
        if self.script:
            name = next(each.spelling for each in signatures if each.dialogue)
            self.signatures[self.script.solve] = Signature(self.script.solve, output=Kind.NOTHING, name=name)
        self._supplied = Syntax(enumerations=list(self._missing_enumerations()))
        bindings = (self._bind(signature) for signature in self.signatures.values())
        self.bindings = {binding.signature.role: binding for binding in bindings if binding}
        self.main = next((found for found in self.defined("main") if found[1] not in removed), None)
        self.steps = {step.name: step for step in self._steps()}

    def defined(self, name: str) -> list[Found]:
        """The functions with that squashed name: those outside classes first."""
        found = [(s, f) for s in self.project.sources for f in s.syntax.functions if matches(f, name)]
        found.sort(key=lambda each: (bool(each[1].owner), each[0] is not self.project.chosen))
        return found[:_MOST_OVERLOADS]

    def reached(self, name: str) -> set[str]:
        """The names of all that this function needs, itself included."""
        outlines = [source.outline for source in self.project.sources]
        return {definition.name for _, definition in reached_from(name, outlines)}

    def may_be_valid(self, signature: Signature) -> bool:
        """Of a function that could not be bound: it is of a kind that the harness does not know."""
        found = self.defined(name_of(signature))
        return _takes_grid(signature) or any(
            function.owner
            or function.is_template
            or not all(s.is_known for s in shapes_of(function, self._types(source)))
            for source, function in found
        )

    def _types(self, source: Source) -> Types:
        included = self.project.units[self.project.unit_of(source)]
        return Types([*(each.syntax for each in included), self._supplied])

    def _bind(self, signature: Signature) -> Binding | None:
        """Of overloads, the one that needs the fewest arguments."""
        bindings = [
            bind(signature, source, function, self._types(source), self._least_arguments(function))
            for source, function in self.defined(name_of(signature))
            if function not in self._removed and (_takes_grid(signature) or not function.owner)
        ]
        return min(
            filter(None, bindings),
            key=lambda each: (bool(each.function.owner), len(each.arguments)),
            default=None,
        )

    def _least_arguments(self, function: Function) -> int:
        prototypes = (each for each in self.project.prototypes if each.key == function.key)
        return min(
            sum(not parameter.value for parameter in each.parameters) for each in (function, *prototypes)
        )

    def _missing_enumerations(self) -> Iterator[Enumeration]:
        """One that was in a header that was not handed in."""
        if not mending.missing_headers(self.project.sources):
            return
        known = self.project.defined_names
        for signature in self.signatures.values():
            members = _members_of(signature)
            names = (
                each.type.name
                for _, function in self.defined(name_of(signature))
                for each in function.parameters
            )
            if members and (name := next((n for n in names if n[:1].isupper() and n not in known), None)):
                yield Enumeration(name, members, "")
                return

    def members(self, signature: Signature, source: Source) -> list[str]:
        """Its input's members as the student's enum or constants spell them, or else as numbers."""
        wanted = _members_of(signature)
        included = self.project.units[self.project.unit_of(source)]
        choices = [{squash(m): e.prefix + m for m in e.members} for e in self._types(source).enumerations]
        constants = {v.name: v.scope + v.name for each in included for v in each.syntax.globals if v.is_const}
        choices.append(constants | {macro.name: macro.name for each in included for macro in each.macros})
        for spelt in choices:
            found = [spelt.get(squash(member), spelt.get(member, "")) for member in wanted]
            if all(found):
                return [f"(long)({each})" for each in found]
        return [str(number) for number in range(len(wanted))]

    def _steps(self) -> Iterator[Step]:
        for binding in self.bindings.values():
            yield harness.call_step(binding, self.members(binding.signature, binding.source))
        parameters = (
            each for signature in self.signatures.values() for each in (*signature.inputs, *signature.leaves)
        )
        for parameter in dict.fromkeys(each for each in parameters if each.kept_in):
            yield from self._steps_for(parameter)
        if self.main:
            yield harness.main_step(*self.main)

    def _steps_for(self, parameter: Parameter) -> list[Step]:
        name = squash(parameter.kept_in)
        if parameter.kind is Kind.WALLS:
            found = [(s, f) for s, f in self.defined(name) if not f.owner and f not in self._removed]
            fitting = [
                (s, f) for s, f in found if [x.form for x in shapes_of(f, self._types(s))] == [Form.INTEGER]
            ]
            return [harness.walls_step(*each) for each in fitting[:1]]
        for source in self.project.sources:
            for variable in source.syntax.globals:
                if squash(variable.name) == name and not variable.is_extern:
                    return harness.global_steps(parameter.name, source, variable)
        return []

    def can_stand_in(self, role: str) -> bool:
        signature = self.signatures.get(role)
        if not signature or not stand_ins.takes_a_table(signature):
            return False
        return role in self.bindings or all(f in self._removed for _, f in self.defined(name_of(signature)))

    def plan(self, replaced: Mapping[str, StandIn], broken: Collection[Function]) -> BuildPlan:
        plan = BuildPlan(
            self.project, list(self.steps.values()), self._header(), [fill("prelude")], self._changes()
        )
        for role, signature in self.signatures.items():
            self._respell(plan, signature)
            if self.can_stand_in(role) and role not in self.bindings:
                self._supply(plan, signature, role in replaced)
        names = {name_of(each) for each in self.signatures.values()}
        home = next((b.source for role, b in self.bindings.items() if role in replaced), self.project.chosen)
        answers = []
        for role, stand_in in replaced.items():
            signature = self.signatures[role]
            plan.prelude.insert(1, fill("right_answer_declared", role=role))
            answers.append(stand_ins.right_answer(signature, stand_in, self.members(signature, home)))
            if binding := self.bindings.get(role):
                for source, change in stand_ins.changes_for(
                    binding, self.project.sources, names, binding.function in broken
                ):
                    plan.changes[source].append(change)
                plan.replaced.add(binding.function)
        if replaced:
            plan.steps.append(harness.width_step(home, "\n".join(answers)))
        return plan

    def _changes(self) -> dict[Source, list[Change]]:
        changes: dict[Source, list[Change]] = {source: [] for source in self.project.sources}
        if self.script:  # a program that always opens maze1.txt gets the maze under test
            for source in changes:
                fixed = (found for found in source.literals if _FIXED_MAZE_FILE.fullmatch(found[0]))
                changes[source] += [(*found.span(), f'"{self.script.file}"') for found in fixed]
        for binding in self.bindings.values():  # without a return, a loader's answer would be left to chance
            if binding.signature.leaves and binding.returns.form in (Form.BOOLEAN, Form.INTEGER):
                changes[binding.source].append(
                    (binding.function.closing, binding.function.closing, " return 0; ")
                )
        return changes

    def _spellings(self, signature: Signature) -> list[str]:
        """Under which it is called or declared."""
        called = {name for definition in self.project.definitions for name in definition.calls}
        declared = {prototype.name for prototype in self.project.prototypes}
        return sorted(name for name in called | declared if squash(name) == name_of(signature))

    def _respell(self, plan: BuildPlan, signature: Signature) -> None:
        """It is declared in one spelling, and defined in another."""
        if binding := self.bindings.get(signature.role):
            own = self.project.defined_names
            others = (spelling for spelling in self._spellings(signature) if spelling not in own)
            plan.prelude.extend(f"#define {spelling} {binding.function.name}\n" for spelling in others)

    def _supply(self, plan: BuildPlan, signature: Signature, has_stand_in: bool) -> None:
        """So that a function that was never written does not stop its callers from compiling."""
        own = {each.name for each in self.project.definitions if each.kind != "function"}
        for spelling in (each for each in self._spellings(signature) if each not in own):
            plan.prelude.append(stand_ins.for_unwritten(signature, spelling, has_stand_in))
            for source in self.project.sources:
                prototypes = (each for each in source.syntax.prototypes if each.name == spelling)
                plan.changes[source] += [(each.at, each.at, "grader_unwritten_") for each in prototypes]

    def _header(self) -> str:
        """For one that was not handed in: the prototypes that need no type of the student's."""
        lines = ["#ifndef GRADER_SUPPLIED", "#define GRADER_SUPPLIED"]
        lines += [f"enum {each.name} {{{', '.join(each.members)}}};" for each in self._supplied.enumerations]
        for binding in self.bindings.values():
            function = binding.function
            head = binding.source.bare[function.span[0] : function.body[0]]
            others = (
                set(WORD.findall(head))
                - KEYWORDS
                - {function.name, *(each.name for each in function.parameters)}
            )
            if not (others or function.scope or function.owner or function.is_static or "=" in head):
                lines.append(head + ";")
        return "\n".join(lines) + "\n#endif\n"
