"""Empty functions in Python, C and C++, for a lab that brings no starter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from grader.api.check import Answers
from grader.api.lab import Lab
from grader.api.signature import Kind, Parameter, Signature
from grader.grading.templates import render

SUFFIXES = {"python": ".py", "cpp": ".cpp", "c": ".c"}
_OPEN_RESULT = "void /* or the type of your answer */"
# With {} for the name, and {row} and {cell} for what a grid holds.
_CPP_INPUTS = {
    Kind.BOOLEAN: "bool {}",
    Kind.TEXT: "const std::string& {}",
    Kind.FILE: "const std::string& {}",
    Kind.CELL: "std::pair<int, int> {}",
    Kind.INTEGERS: "const std::vector<int>& {}",
    Kind.CELLS: "const std::vector<std::pair<int, int>>& {}",
    Kind.GRID: "std::vector<{row}>& {}",
}
_CPP_RESULTS = {
    Kind.ANY: _OPEN_RESULT,
    Kind.NOTHING: "void",
    Kind.BOOLEAN: "bool",
    Kind.TEXT: "std::string",
    Kind.CELL: "std::pair<int, int>",
    Kind.INTEGERS: "std::vector<int>",
    Kind.CELLS: "std::vector<std::pair<int, int>>",
    Kind.GRID: "std::vector<std::vector<int>>",
}
_C_INPUTS = {
    Kind.BOOLEAN: "bool {}",
    Kind.TEXT: "const char *{}",
    Kind.FILE: "const char *{}",
    Kind.CELL: "int {0}_row, int {0}_col",
    Kind.INTEGERS: "const int {0}[], int {0}_length",
    Kind.CELLS: "int {0}[][2], int {0}_length",
    Kind.GRID: "{cell} **{}",
}
_C_RESULTS = {
    Kind.ANY: _OPEN_RESULT,
    Kind.NOTHING: "void",
    Kind.BOOLEAN: "bool",
    Kind.TEXT: "const char*",
    Kind.GRID: "int**",
}
# A list is written into one of these, and its length is returned.
_C_BUFFERS = {Kind.CELL: "int result[2]", Kind.INTEGERS: "int result[]", Kind.CELLS: "int result[][2]"}


def stub_files(lab: Lab, language: str, support: Mapping[str, bytes]) -> dict[str, bytes]:
    if language not in SUFFIXES or (language == "c" and "cpp" in lab.by_language):
        return {}
    usual = ("answer" if f"maze{SUFFIXES[language]}" in support else "maze") + SUFFIXES[language]
    by_file: dict[str, list[Signature]] = {}
    for signature in lab.signatures_for(language):
        by_file.setdefault(signature.file or usual, []).append(signature)
    files = {}
    for file, signatures in by_file.items():
        called = [each for each in signatures if not each.dialogue and not _is_given(each, support)]
        facts = {
            "heads": dict.fromkeys(_head(lab, each, language) for each in called),
            "is_program": any(each.dialogue for each in signatures),
        }
        files[file] = render([Path(__file__).with_name("empty")], f"starter{SUFFIXES[language]}.jinja", facts)
    return files if all(file.endswith(SUFFIXES[language]) for file in files) else {}


def declarations(lab: Lab, language: str, support: Mapping[str, bytes]) -> list[str]:
    """The first line of each function that students write."""
    called = (each for each in lab.signatures_for(language) if not each.dialogue)
    return list(dict.fromkeys(_head(lab, each, language) for each in called if not _is_given(each, support)))


def _is_given(signature: Signature, support: Mapping[str, bytes]) -> bool:
    """A course may call its students' code through a function of its own."""
    name = re.escape(signature.spelling).encode()
    definition = re.compile(rb"\bdef\s+%s\b|\b%s\s*\([^(){};]*\)\s*\{" % (name, name))
    return any(map(definition.search, support.values()))


def _head(lab: Lab, signature: Signature, language: str) -> str:
    if language == "python":
        return f"def {signature.spelling}({', '.join(each.name for each in signature.inputs)}):"
    example = _example_row(lab, signature)
    cell = "char" if isinstance(example[0], str) else "int"
    row = "std::string" if isinstance(example, str) else f"std::vector<{cell}>"
    if language == "cpp":
        inputs = (
            _CPP_INPUTS.get(each.kind, "int {}").format(each.name, row=row) for each in signature.inputs
        )
        return f"{_CPP_RESULTS.get(signature.output, 'int')} {signature.spelling}({', '.join(inputs)})"
    listed = ", ".join(_c_parameters(signature, cell)) or "void"
    return f"{_C_RESULTS.get(signature.output, 'int')} {signature.spelling}({listed})"


def _c_parameters(signature: Signature, cell: str) -> Iterator[str]:
    names = {each.name for each in signature.inputs}
    for each in signature.inputs:
        name = "maze" if _is_grid_called_rows(each) else each.name
        yield _C_INPUTS.get(each.kind, "int {}").format(name, cell=cell)
        if each.kind is Kind.GRID and "cols" not in names:
            yield "int rows, int cols"
    if signature.output in _C_BUFFERS:
        yield _C_BUFFERS[signature.output]


def _is_grid_called_rows(parameter: Parameter) -> bool:
    return parameter.kind is Kind.GRID and parameter.name == "rows"


def _example_row(lab: Lab, signature: Signature) -> Sequence[object]:
    """A signature does not say what its grid holds, but any call does."""
    grids = [index for index, each in enumerate(signature.inputs) if each.kind is Kind.GRID]
    checks = [each for each in lab.checks if isinstance(each, Answers) and each.function == signature.role]
    if not grids or not checks:
        return [0]
    cases = filter(checks[0].covers, chain(lab.fixed_cases(), lab.seeded_cases(0)))
    call = next(call for case in cases for call in checks[0].calls(case))
    row: Sequence[object] = call.args[grids[0]][0]
    return row
