"""One version of a student's source, as handed in or as mended: what is built from it, and what it lacks."""

from collections.abc import Callable, Collection, Mapping, Sequence

from grader.api.dialogue import FileScript
from grader.api.program import StandIn
from grader.api.signature import Signature
from grader.core.model import Finding, Place, Verdict
from grader.core.text import squash
from grader.languages.cpp import mending
from grader.languages.cpp.building import Builder
from grader.languages.cpp.executable import CppExecutable
from grader.languages.cpp.interface import Interface
from grader.languages.cpp.plan import BuildPlan, Dialect
from grader.languages.cpp.repairs import Flaw
from grader.languages.cpp.runner import Runner
from grader.languages.cpp.source import Source, parse
from grader.languages.cpp.syntax import Function
from grader.languages.cpp.toolchain import Workspace
from grader.languages.cpp.units import Candidates, name_of


class Version:
    def __init__(
        self,
        sources: Sequence[Source],
        chosen: str,
        signatures: Sequence[Signature],
        workspace: Workspace,
        likely: Dialect | None = None,
        is_hopeless: Callable[[Flaw], bool] = lambda flaw: False,
    ) -> None:
        self.sources, self.signatures, self.workspace = sources, signatures, workspace
        self._build(chosen, likely, is_hopeless)
        stray = self.repairs.stray_lines
        if self.binary and stray and len(self.interface.bindings) < len(self.interface.signatures):
            # The parser may have taken what follows a stray line for a part of it.
            self.sources = [each.ignoring({line for own, line in stray if own is each}) for each in sources]
            parse(self.sources, self.sources, workspace.sandbox)
            self._build(chosen, likely, is_hopeless)

    def _build(self, chosen: str, likely: Dialect | None, is_hopeless: Callable[[Flaw], bool]) -> None:
        self.project = Candidates(self.sources, self.signatures).project(chosen)
        self.builder = Builder(self.workspace, self.project, likely)
        self.repairs = self.builder.repairs
        self.binary = self.builder.build(self._plan, is_hopeless)

    def _plan(self, removed: Collection[Function]) -> BuildPlan:
        self.interface = Interface(self.project, self.signatures, removed)
        return self.interface.plan({}, ())

    def executable(self, stand_ins: Mapping[str, StandIn]) -> CppExecutable | None:
        """None if it cannot be built with these."""
        binary, steps = self.binary, set(self.interface.steps)
        if stand_ins:
            plan = self.interface.plan(stand_ins, self.repairs.broken)
            binary, steps = self.builder.build_again(plan), {step.name for step in plan.steps}
        broken = [flaw.finding for flaw in self.repairs.broken.values()]
        if not binary:
            return None
        runner = Runner(self.workspace, binary, self._place, broken)
        removals = (
            flaw.finding for each, flaw in self.repairs.broken.items() if each in self.repairs.removed
        )
        usable = steps - self.repairs.unusable
        return CppExecutable(self.interface, usable, runner, self._has_own_main, next(removals, None))

    def _place(self, file: str, line: int) -> Place | None:
        stem = file.rpartition("/")[2].partition(".")[0]
        sources = (each for each in self.project.sources if mending.file_name(each).partition(".")[0] == stem)
        return next((source.place(line) for source in sources), None)

    @property
    def _has_own_main(self) -> bool:
        """A main that only loads and solves can show nothing that calling those two does not."""
        interface, script = self.interface, self.interface.script
        if not interface.main or "main" in self.repairs.unusable:
            return False
        if not script or not all(role in interface.bindings for role in (script.load, script.solve)):
            return True
        names = [interface.bindings[role].function.name for role in (script.load, script.solve)]
        source, main = interface.main
        own = self.project.defined_names
        uses = {name for each in source.syntax.definitions if each.name == main.name for name in each.uses}
        return source is not self.project.launcher or bool((uses & own).difference(names))

    def lacks(self, signature: Signature) -> Finding | None:
        if self.builder.stopped:
            return Finding("compile-stopped", verdict=Verdict.OUT_OF_TIME)
        if not self.binary:
            return self.repairs.flaws[0].finding
        if not signature.dialogue:
            return self._lacks_function(signature)
        if isinstance(script := signature.dialogue.script, FileScript):
            return self._lacks_solver(script)
        return self._lacks_function(Signature("main"))

    def _lacks_solver(self, script: FileScript) -> Finding | None:
        """The student's main may get there by other functions."""
        load, solve = (self.interface.signatures[role] for role in (script.load, script.solve))
        unsolved = self._lacks_function(solve)
        if not self._has_own_main:
            if unsolved or script.load in self.interface.bindings:
                return unsolved
            return self._lacks_function(load)
        is_called = name_of(solve) in map(squash, self.interface.reached("main"))
        if is_called and unsolved and unsolved.label in ("compile-error", "not-written"):
            return unsolved
        return None

    def _lacks_function(self, signature: Signature) -> Finding | None:
        params: dict[str, str | int] = {"function": signature.spelling}
        binding = self.interface.bindings.get(signature.role)
        found = (
            [(binding.source, binding.function)] if binding else self.interface.defined(name_of(signature))
        )
        if not found:
            return self._not_found(signature)
        source, function = found[0]
        place = source.place_at(function.at)
        if flaw := self.repairs.broken.get(function):
            return flaw.finding
        if function.is_stub:
            return Finding("not-written", params, Verdict.MISSING, place=place)
        if signature.role in self.interface.steps and signature.role not in self.repairs.unusable:
            return None
        if binding or self.interface.may_be_valid(signature):
            return Finding("cannot-be-called", params, Verdict.NOT_CHECKED, place=place)
        return Finding("wrong-declaration", params, place=place)

    def _not_found(self, signature: Signature) -> Finding:
        params: dict[str, str | int] = {"function": signature.spelling}
        for source in self.project.sources:  # it may be a macro, or a variable that points to a function
            for definition in source.syntax.definitions:
                if squash(definition.name) == name_of(signature):
                    return Finding(
                        "cannot-be-called", params, Verdict.NOT_CHECKED, place=source.place(definition.line)
                    )
        return Finding("missing-function", params, Verdict.MISSING)

    def needed_by(self, signature: Signature) -> set[str]:
        """The names of all that its checks run."""
        names = [name_of(signature)]
        if signature.dialogue and isinstance(script := signature.dialogue.script, FileScript):
            names.append(name_of(self.interface.signatures[script.load]))
            if self._lacks_function(self.interface.signatures[script.solve]) and self.interface.main:
                names.append("main")
        if "main" in names and self.interface.main:
            names.append(self.interface.main[1].name)
        operators_and_destructors = (each for each in self.project.functions if not each.name.isidentifier())
        names += [each.name for each in operators_and_destructors]
        return {reached for name in set(names) for reached in self.interface.reached(name)}

    def flaws_of(self, signature: Signature) -> list[Flaw]:
        """The compile errors that can fail its checks: one outside functions, then its own function's."""
        flaws = self.repairs.flaws
        if not self.binary:
            return list(dict.fromkeys(flaws[:1] + flaws[-1:]))
        needed = self.needed_by(signature)
        inside = [
            (flaw, flaw.function.name) for flaw in flaws if flaw.function and flaw.function.name in needed
        ]
        inside.sort(key=lambda each: squash(each[1]) != name_of(signature))
        return [flaw for flaw in flaws if not flaw.function][:1] + [flaw for flaw, _ in inside]

    @property
    def own_flaws(self) -> list[Flaw]:
        """Not those of a main that was given, while a function that it calls is missing."""
        if self.binary and len(self.interface.bindings) < len(self.interface.signatures):
            return [flaw for flaw in self.repairs.flaws if flaw.source not in (self.project.launcher, None)]
        return self.repairs.flaws
