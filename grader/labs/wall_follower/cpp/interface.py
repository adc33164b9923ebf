"""The lab's functions as a student wrote them, and the C++ that calls them or stands in for them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.api.program import StandIn
from grader.core.text import squash
from grader.labs.wall_follower.signatures import HEADINGS
from grader.languages.cpp.building import Plan, Step, main_step
from grader.languages.cpp.choosing import Choice, choose, main_of
from grader.languages.cpp.mending import Edit
from grader.languages.cpp.source import Function, Source

TURNS = ("turn_right", "turn_left")
MOVEMENTS = (*TURNS, "wheres_ahead", "move_forward")
NAMES = {
    "turn_right": "TurnRight",
    "turn_left": "TurnLeft",
    "wheres_ahead": "WheresAhead",
    "move_forward": "MoveForward",
    "load_maze": "LoadMaze",
    "solve_maze": "SolveMaze",
    "wall": "Wall",
}
_BY_SPELLING = {squash(name): name for name in NAMES}
_INPUTS = {
    "turn_right": 1,
    "turn_left": 1,
    "wheres_ahead": 2,
    "move_forward": 2,
    "load_maze": 1,
    "solve_maze": 0,
    "wall": 1,
}
_ALLOCATES = re.compile(r"\b(?:new|malloc|calloc|realloc|vector|deque|unique_ptr)\b")
_FREES = re.compile(r"\b(?:delete|free|vector|deque|unique_ptr)\b")
_NOT_A_TYPE = ("return", "else", "do")
MAZE_FILE = "maze.txt"
_FIXED_MAZE_FILE = re.compile(r'"(?:[^"]*[/\\])?[\w-]*maze[\w-]*\.(?:txt|dat)"', re.IGNORECASE)
_ENUM = re.compile(r"\benum\b[^{};]{0,80}\{([^{}]{0,300})\}")


def _defined(sources: Sequence[Source]) -> Iterator[tuple[str, Source, Function]]:
    for source in sources:
        for function in source.functions:
            if name := _BY_SPELLING.get(squash(function.name)):
                yield name, source, function


def allocates(sources: Sequence[Source]) -> bool:
    return any(_ALLOCATES.search(source.bare) for source in sources)


def _progress(sources: list[Source]) -> tuple[int, ...]:
    written = {name for name, _, function in _defined(sources) if not function.is_empty and name != "wall"}
    return len(written), allocates(sources), any(_FREES.search(source.bare) for source in sources)


def choose_files(sources: Sequence[Source]) -> Choice | None:
    """A file with SolveMaze; failing that, one with any of the lab's functions, or one with a main."""
    for names in ({"solve_maze"}, set(MOVEMENTS)):
        holders = {source for name, source, _ in _defined(sources) if name in names}
        if choice := choose(sources, holders.__contains__, _progress, "maze"):
            return choice
    return choose(sources, lambda source: bool(main_of(source)), _progress, "maze")


class Interface:
    def __init__(self, choice: Choice) -> None:
        # When a name is overloaded, the one that can be called as the lab asks is the one that counts.
        fitting_last = sorted(_defined(choice.sources), key=lambda found: _fits(found[0], found[2]))
        self.found = {name: (source, function) for name, source, function in fitting_last}
        self.choice = self._without_plain_main(choice)
        self.headings = _heading_values(choice.sources)
        self.steps = [*self._function_steps(), *self._size_steps(), *main_step(self.choice)]

    def _without_plain_main(self, choice: Choice) -> Choice:
        """A main that only loads and solves can show nothing new, so it is not worth compiling."""
        launcher = choice.launcher
        if not launcher or not all(
            name in self.found and _fits(name, self.found[name][1]) for name in ("load_maze", "solve_maze")
        ):
            return choice
        others = [source for source in choice.sources if source is not launcher]
        own = {name for source in others for name in (*source.globals(), *(f.name for f in source.functions))}
        calls = [_BY_SPELLING.get(squash(word), word) for word in launcher.words & own - {"std"}]
        if set(calls) - {"load_maze", "solve_maze"}:
            return choice
        return replace(choice, units=choice.units[:-1], sources=others, launcher=None)

    def _function_steps(self) -> Iterator[Step]:
        for name, (source, function) in self.found.items():
            if not _fits(name, function):
                continue
            called = f"::{function.scope}{function.name}"
            if name == "load_maze":
                # Of the definition's own type, since a header may declare it with another.
                taken = function.parameters[0]
                kind = "std::string" if "string" in taken else "const char*" if "const" in taken else "char*"
                call = f"{called}(name);" if _is_void(function) else f"grader_::answer(!!{called}(name));"
                statements = f"{kind} name = word; {call}"
            elif name == "solve_maze":
                statements = f"{called}();"
            elif name == "wall":
                statements = f"for (int at = 0; at < numbers[0]; at++) grader_::answer(!!{called}(at));"
            else:
                statements = _movement_call(name, function, called)
            using = f"using namespace {function.scope[:-2]}; " if function.scope else ""
            yield Step(name, source, using + statements)

    def _size_steps(self) -> Iterator[Step]:
        for source in self.choice.sources:
            for spelling in {
                name for name in source.globals() if squash(name) in ("mazewidth", "mazeheight")
            }:
                size = squash(spelling).removeprefix("maze")
                scopes = {function.scope[:-2] for function in source.functions if function.scope}
                using = "".join(f"using namespace {scope}; " for scope in scopes)
                yield Step(f"get_{size}", source, f"{using}grader_::answer({spelling});")
                yield Step(f"set_{size}", source, f"{using}grader_::set({spelling}, numbers[0]);")

    def plan(self, stand_ins: Mapping[str, StandIn]) -> Plan:
        """The calls of a function that is replaced, or that has no definition, go to a template instead."""
        prelude, edits = [], {source: _fixed_file_names(source) for source in self.choice.sources}
        for name in MOVEMENTS:
            own = self.found[name][1] if name in self.found else None
            spellings = {w for source in edits for w in source.words if squash(w) == squash(name)}
            spellings = {
                word for word in spellings if any(re.search(rf"\b{word}\s*\(", s.bare) for s in edits)
            }
            if own and not (name in stand_ins and _fits(name, own)):
                spellings -= {f.name for source in edits for f in source.functions}
            for spelling in sorted(spellings):
                if own and name not in stand_ins:  # declared in one spelling and defined in another
                    prelude.append(f"#define {spelling} {own.name}\n")
                    continue
                prelude.append(self._template(name, spelling, own, stand_ins.get(name)))
                for source in edits:
                    edits[source] += _declarations(source, spelling)
        if "load_maze" in self.found and re.search(r"\b(?:bool|int)$", self.found["load_maze"][1].returns):
            source, function = self.found["load_maze"]  # without a return, its answer would be left to chance
            edits[source].append((function.body[1], function.body[1], " return 0; "))
        replaced = {name for name in stand_ins if name in self.found}
        steps = {step.name: step for step in self.steps if step.name not in replaced}
        return Plan(self.choice, list(steps.values()), {"maze.h": self._header()}, "".join(prelude), edits)

    def _header(self) -> str:
        """For a Maze.h that was not handed in."""
        lines = ["#pragma once"]
        if not any(
            re.search(r"\b(?:enum|typedef)\b[^;]*\bDirection\b", s.top_level) for s in self.choice.sources
        ):
            lines.append(f"enum Direction {{{', '.join(HEADINGS)}}};")
        for name, usual in (
            ("load_maze", r"bool \(const char ?(\* ?\w*|\w* ?\[\])\)"),
            ("solve_maze", r"void \(\)"),
        ):
            if name in self.found:
                function = self.found[name][1]
                parameters = ", ".join(function.parameters)
                if re.fullmatch(usual, f"{function.returns} ({parameters})") and not function.scope:
                    lines.append(f"{function.returns} {function.name}({parameters});")
        return "\n".join(lines) + "\n"

    def _template(self, name: str, spelling: str, own: Function | None, stand_in: StandIn | None) -> str:
        """It takes and gives its values in the same way as the student's own function."""
        usual = {"wheres_ahead": ("int", "Direction", "int&"), "move_forward": ("int&", "Direction")}
        parameters = own.parameters if own else usual.get(name, ("Direction&",))
        values = [f"{'*' * ('*' in parameter)}a{index}" for index, parameter in enumerate(parameters)]
        heading = values[0 if name in TURNS else 1]
        result = "(grader_::broken(-1), 0)"
        for value, (turned, rows, columns) in zip(
            self.headings, stand_in.rows if stand_in else (), strict=False
        ):
            answer = (
                self.headings[turned]
                if name in TURNS
                else f"{values[0]} + {rows} * grader_::width + {columns}"
            )
            result = f"(long){heading} == {value} ? {answer} : {result}"
        target = (
            _target(name, parameters) if not own or _is_void(own) or _target_is_given(name, own) else None
        )
        declared = [
            f"T{index}{'*' if '*' in parameter else '&' * (index == target)} a{index}"
            for index, parameter in enumerate(parameters)
        ]
        types = ", ".join(f"class T{index}" for index in range(len(parameters)))
        kind = f"T{target or 0}"
        store = "" if target is None else f"{values[target]} = "
        head = f"template <{types}> {kind} {spelling}({', '.join(declared)})"
        return f"{head} {{ return {store}({kind})({result}); }}\n"


def _is_void(function: Function) -> bool:
    return bool(re.search(r"\bvoid$", function.returns))


def _fits(name: str, function: Function) -> bool:
    """The lab's own parameters, or the same without the one for a result that is returned."""
    if name == "wheres_ahead":
        return len(function.parameters) == 3 or (len(function.parameters) == 2 and not _is_void(function))
    required = [parameter for parameter in function.parameters if "=" not in parameter]
    return len(required) == _INPUTS[name]


def _target(name: str, parameters: Sequence[str]) -> int:
    return len(parameters) - 1 if name == "wheres_ahead" else 0


def _target_is_given(name: str, function: Function) -> bool:
    parameter = function.parameters[_target(name, function.parameters)]
    is_input = name == "wheres_ahead" and len(function.parameters) == 2
    return not is_input and "const" not in parameter and ("&" in parameter or "*" in parameter)


def _movement_call(name: str, function: Function, called: str) -> str:
    declarations, arguments = [], []
    for index, parameter in enumerate(function.parameters):
        words = [word for word in re.findall(r"[\w:]+", parameter.partition("=")[0]) if word != "const"]
        kind = " ".join(words[:-1] if len(words) > 1 else words)
        declarations.append(f"{kind} a{index} = ({kind})numbers[{index}]; ")
        arguments.append(f"{'&' * ('*' in parameter)}a{index}")
    call = f"{called}({', '.join(arguments)})"
    if _is_void(function) or _target_is_given(name, function):
        # Read as a number, since a wrong turn can leave a value that the enum does not have.
        return f"{''.join(declarations)}{call}; grader_::answer((int)a{_target(name, function.parameters)});"
    return f"{''.join(declarations)}grader_::answer((int){call});"


def _fixed_file_names(source: Source) -> list[Edit]:
    """A program that always opens maze1.txt gets the maze under test."""
    return [
        (*found.span(), f'"{MAZE_FILE}"')
        for found in source.literals()
        if _FIXED_MAZE_FILE.fullmatch(found[0])
    ]


def _declarations(source: Source, spelling: str) -> Iterator[Edit]:
    """Renames a function where it is declared or defined, but not where it is called."""
    for found in re.finditer(rf"\b(\w+)\s+({spelling})\s*\(", source.bare):
        if found[1] not in _NOT_A_TYPE:
            yield *found.span(2), f"{spelling}_replaced"


def _heading_values(sources: Sequence[Source]) -> list[int]:
    """The number of each heading in the student's own enum, which may list them in another order."""
    for source in sources:
        for members in _ENUM.findall(source.bare):
            values, number = {}, -1
            for member, given in re.findall(r"(\w+)\s*(?:=\s*(-?\d{1,9})\s*)?(?:,|$)", members.strip()):
                values[member.upper()] = number = int(given) if given else number + 1
            if all(heading in values for heading in HEADINGS):
                return [values[heading] for heading in HEADINGS]
    return list(range(len(HEADINGS)))
