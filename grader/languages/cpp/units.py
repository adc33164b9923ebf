"""Which files make the program: the chosen draft, and whatever includes it or supplies something to it."""

import re
from collections.abc import Collection, Sequence

from msgspec import Struct

from grader.api.dialogue import MenuScript
from grader.api.outline import Definition
from grader.api.signature import Signature
from grader.core.text import squash
from grader.languages.choosing import Choice, Draft, choose, is_set_aside
from grader.languages.cpp.source import MAIN_NAMES, Source, inclusions, nearness
from grader.languages.cpp.syntax import Function

_ALLOCATES = {"new", "malloc", "calloc", "realloc", "vector", "deque", "unique_ptr"}
_FREES = {"delete", "free", "vector", "deque", "unique_ptr"}
_MOST_UNITS = 12
_MOST_DRAFTS = 40


class Project(Struct, frozen=True):
    units: dict[Source, list[Source]]  # each file that is compiled, with all that it includes
    chosen: Source
    launcher: Source | None  # a unit that is there only for its main

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(source for included in self.units.values() for source in included))

    @property
    def definitions(self) -> list[Definition]:
        return [each for source in self.sources for each in source.syntax.definitions]

    @property
    def defined_names(self) -> set[str]:
        return {each.name for each in self.definitions}

    @property
    def functions(self) -> list[Function]:
        return [each for source in self.sources for each in source.syntax.functions]

    @property
    def prototypes(self) -> list[Function]:
        return [each for source in self.sources for each in source.syntax.prototypes]

    def unit_of(self, source: Source) -> Source:
        return next(unit for unit, included in self.units.items() if source in included)


def name_of(signature: Signature) -> str:
    """The function that answers for it, squashed."""
    is_whole_program = signature.dialogue and not signature.dialogue.script
    return "main" if is_whole_program else squash(signature.spelling)


def matches(function: Function, name: str) -> bool:
    return function.name in MAIN_NAMES if name == "main" else squash(function.name) == name


class Candidates:
    """The sources of a hand-in, as candidates for some signatures that name the same file, or none."""

    def __init__(self, sources: Sequence[Source], signatures: Sequence[Signature]) -> None:
        self._sources, self._signatures = sources, signatures
        self._names = {name_of(signature) for signature in signatures}
        self._included = inclusions(sources)
        self.drafts = self._find_drafts()

    def _find_drafts(self) -> list[Source]:
        """The files with the function that prints; failing that, with any of the functions or a main."""
        printing = {name_of(signature) for signature in self._signatures if signature.dialogue}
        wanted = _stem(self._signatures[0].file)
        named = [source for source in self._sources if wanted in _stem(source.name)]
        for names in (printing, self._names, {"main"} if printing else set()):
            if drafts := [source for source in named if _defines(source, names)]:
                return drafts
        # What the parser did not take for a function may still be one, or be one but for a slip.
        return [s for s in named if not s.is_header and self._names.intersection(map(squash, s.words))]

    def choose(self) -> Choice:
        drafts = sorted(self.drafts, key=lambda source: is_set_aside(source.name))[:_MOST_DRAFTS]
        # The starter's stubs tell how far a draft has come, whatever the lab calls them.
        stubs = {function.name for draft in drafts for function in draft.syntax.functions if function.is_stub}
        return choose(map(self._draft, drafts), self._names | stubs)

    def _draft(self, source: Source) -> Draft:
        used = self._used(self._units(source))
        words = {word for each in used for word in each.words}
        scripts = [signature.dialogue.script for signature in self._signatures if signature.dialogue]
        symbols = {script.symbols.route for script in scripts if isinstance(script, MenuScript)}
        draws = any(symbol in each.code for symbol in symbols for each in used)
        progress = (draws, bool(words & _ALLOCATES), bool(words & _FREES), source is not used[0])
        return Draft(
            source.outline, source.bare, [each.outline for each in used if each is not source], progress
        )

    def project(self, file: str) -> Project:
        chosen = next(source for source in self._sources if source.name == file)
        units = self._units(chosen)
        used = self._used(units)
        launcher = None if any(source.main for source in used) else self._launcher(chosen, used)
        if launcher:
            units.append(launcher)
        return Project({unit: self._included[unit] for unit in units}, chosen, launcher)

    def _used(self, units: list[Source]) -> list[Source]:
        return list(dict.fromkeys(each for unit in units for each in self._included[unit]))

    def _others(self, chosen: Source) -> list[Source]:
        """The files that could be compiled beside `chosen`, likeliest first."""
        free = [s for s in self._sources if not s.is_header and chosen not in self._included[s]]
        return sorted(
            free, key=lambda s: (nearness(chosen.name, s.name), not is_set_aside(s.name)), reverse=True
        )

    def _units(self, chosen: Source) -> list[Source]:
        includers = [s for s in self._sources if chosen in self._included[s][1:] and not s.is_header]
        if not chosen.is_header:
            includers = [
                source for source in includers if source not in self.drafts and not is_set_aside(source.name)
            ]
        units = [max(includers, key=lambda s: (bool(s.main), nearness(chosen.name, s.name)), default=chosen)]
        others = self._others(chosen)
        while len(units) < _MOST_UNITS:
            needs = _Needs(self._used(units), self._names)
            if not (supplier := next((other for other in others if needs.is_met_by(other)), None)):
                break
            units.append(supplier)
        return units

    def _launcher(self, chosen: Source, used: list[Source]) -> Source | None:
        if not any(signature.dialogue for signature in self._signatures):
            return None
        defined = {function.name for source in used for function in source.syntax.functions}
        needs = _Needs(used, ())
        mains = (source for source in self._others(chosen) if source.main and source.words & defined)
        return next((source for source in mains if not needs.clashes_with(source)), None)


class _Needs:
    """What some files use, and what they define."""

    def __init__(self, used: list[Source], names: Collection[str]) -> None:
        self._used = used
        functions = [function for source in used for function in source.syntax.functions]
        self._defined = {function.key for function in functions}
        self._words = {word for source in used for word in source.words}
        self._words -= {function.name for function in functions if not function.owner}
        self._missing = set(names) - {squash(function.name) for function in functions}
        variables = [variable for source in used for variable in source.syntax.globals]
        defined = {each.name for each in variables if not each.is_extern}
        self._extern = {each.name for each in variables} - defined

    def clashes_with(self, other: Source) -> bool:
        return any(function.key in self._defined for function in _shared(other))

    def is_met_by(self, other: Source) -> bool:
        if other in self._used or self.clashes_with(other):
            return False
        names = [
            function.name for function in _shared(other) if (function.owner or function.name) in self._words
        ]
        names += [function.name for function in _shared(other) if squash(function.name) in self._missing]
        return bool(names) or any(v.name in self._extern and not v.is_extern for v in other.syntax.globals)


def _shared(source: Source) -> list[Function]:
    """The functions that other files can call."""
    return [f for f in source.syntax.functions if not f.is_static and f is not source.main]


def _defines(source: Source, names: Collection[str]) -> bool:
    return any(matches(function, name) for function in source.syntax.functions for name in names)


def _stem(file: str) -> str:
    return re.sub(r"[\W_]", "", file.rpartition("/")[2].rpartition(".")[0]).lower()
