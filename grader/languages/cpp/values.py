"""A call's arguments as the harness reads them, and its answer as plain data."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import length_hint
from typing import Any

from grader.api.program import Call
from grader.api.signature import Kind
from grader.core.model import Finding
from grader.languages.cpp.binding import COLUMNS, ROWS, Argument, Binding, Input
from grader.languages.cpp.shapes import SCALARS, Form, Shape
from grader.maze.grid import WALL

Numbers = list[int]


def packed(numbers: Sequence[int]) -> bytes:
    return array("i", numbers).tobytes()


def unpacked(data: bytes) -> Numbers:
    return array("i", data[: len(data) // 4 * 4]).tolist()


def encode(binding: Binding, call: Call) -> bytes:
    grid = _given_grid(binding, call)
    sizes = {ROWS: len(grid), COLUMNS: len(grid[0]) if grid else 0}
    numbers = [call.observe is not None, *sizes.values()]
    for argument in binding.inputs:
        assert argument.input
        if argument is binding.grid:
            numbers += _grid_numbers(binding, argument, call)
        else:
            numbers += _numbers(argument.shape, _picked(argument.input, call, sizes))
    return packed(numbers)


def _given_grid(binding: Binding, call: Call) -> Sequence[Sequence[Any]]:
    grid: Sequence[Sequence[Any]] = ()
    if binding.grid and binding.grid.input:
        grid = call.args[binding.grid.input.parts[0]]
    return grid


def _picked(given: Input, call: Call, sizes: dict[str, int]) -> Any:
    parts = [call.args[index] for index in given.parts] or [sizes[given.parameter.name]]
    if given.coordinate is not None:
        return parts[0][given.coordinate]
    return parts[0] if len(parts) == 1 else parts


def _numbers(shape: Shape, value: Any) -> Numbers:
    if shape.form in SCALARS:
        return [int(value)]
    if shape.form is Form.FIELDS:
        return list(value)
    items = value.encode() if isinstance(value, str) else value
    return [len(items), *chain.from_iterable(_numbers(shape.item, item) for item in items)]


def _codes(binding: Binding, argument: Argument, call: Call) -> dict[Any, int]:
    """The number for each of a grid's symbols. A char may hold a digit as '1' or as 1."""
    grid, leaf = _given_grid(binding, call), argument.shape.leaf.form
    in_strings = "std::string" in (argument.shape.text, argument.shape.item.text)
    is_text = isinstance(grid[0][0], str) or in_strings or binding.source.compares_digits
    has_characters = leaf is Form.CHARACTER and is_text
    walls = call.case.grid.cells if call.case else ""

    def code(symbol: Any) -> int:
        text = str(int(symbol)) if isinstance(symbol, int) else symbol
        if text.lstrip("-").isdecimal() and not (has_characters and len(text) == 1):
            return int(text)
        if leaf is Form.BOOLEAN:
            return walls[list(chain.from_iterable(grid)).index(symbol) :].startswith(WALL)
        return ord(text)

    return {symbol: code(symbol) for symbol in set().union(*grid)}


def _grid_numbers(binding: Binding, argument: Argument, call: Call) -> Numbers:
    code = _codes(binding, argument, call).__getitem__
    rows = [list(map(code, row)) for row in _given_grid(binding, call)]
    if argument.shape.depth == 2:
        return [len(rows), *chain.from_iterable([len(row), *row] for row in rows)]
    # Flat text without a size can only show its rows by their line ends.
    has_size = any(each.input and each.input.is_optional for each in binding.arguments)
    end = [ord("\n")] if argument.shape.is_text and not has_size else []
    cells = list(chain.from_iterable(row + end for row in rows))
    return [len(cells), *cells]


def decode(binding: Binding, call: Call, data: bytes) -> Any:
    """The value, or a Finding if the function could not be called. The student's code can have written it."""
    numbers = iter(unpacked(data))
    if room := next(numbers, 0):
        return Finding("array-too-small", {"size": room})
    returned = None if binding.returns.form is Form.VOID else _read(binding.returns, numbers)
    value = _result(binding, returned, [_read(each.shape, numbers) for each in binding.results])
    if call.observe is None:
        return value
    if not binding.grid:
        return [value, call.args[call.observe]]
    return [value, _as_given(binding, binding.grid, call, _read(binding.grid.shape, numbers, as_text=False))]


def _read(shape: Shape, numbers: Iterator[int], as_text: bool = True) -> Any:
    if shape.form is Form.HOLDER:
        return _read(shape.fields[0].shape, numbers)
    if shape.form is Form.FIELDS:
        return [_read(field.shape, numbers) for field in shape.fields]
    first = next(numbers, 0)
    if shape.form in SCALARS:
        return bool(first) if shape.form is Form.BOOLEAN else first
    if first < 0:
        return None
    if shape.form is Form.OPTIONAL:
        return _read(shape.item, numbers)
    items = _items(shape.item, first, numbers, as_text)
    if shape.form is Form.STACK:
        items.reverse()
    return (
        bytes(item & 255 for item in items).decode(errors="replace") if shape.is_text and as_text else items
    )


def _items(item: Shape, count: int, numbers: Iterator[int], as_text: bool) -> list[Any]:
    if item.form in (Form.INTEGER, Form.CHARACTER, Form.ENUM):
        return list(islice(numbers, count))
    return [_read(item, numbers, as_text) for _ in range(min(count, length_hint(numbers)))]


def _result(binding: Binding, returned: Any, results: list[Any]) -> Any:
    kind, returns = binding.signature.output, binding.returns.form
    if returns is Form.FIELDS and len(returned) == 2 and isinstance(returned[0], bool):
        returned, results, returns = returned[0], returned[1:], Form.BOOLEAN
    if kind is Kind.BOOLEAN and returns in SCALARS:
        return bool(returned)
    lists = [each for each in results if not isinstance(each, int)]
    is_count = returns is Form.INTEGER and binding.grid and (kind is Kind.INTEGER or not lists)
    if not results or is_count or returns not in (*SCALARS, Form.VOID):
        return returned
    if returned is False and not binding.signature.changes and binding.grid:
        return None
    if len(lists) == 2 and all(isinstance(each, list) for each in lists):  # the rows, and the columns
        return [list(cell) for cell in zip(*lists, strict=False)]
    return lists[0] if lists else results[-1]


def _as_given(binding: Binding, argument: Argument, call: Call, after: Any) -> list[Any]:
    """The grid as the function left it, in the form in which the call gave it."""
    given, after = _given_grid(binding, call), after or []
    width = len(given[0])
    if argument.shape.depth == 1:
        after = [after[start : start + width] for start in range(0, len(after), width)]
    symbols = {code: symbol for symbol, code in _codes(binding, argument, call).items()}
    is_text = isinstance(given[0][0], str)

    def symbol(code: int) -> Any:
        is_character = argument.shape.leaf.form is Form.CHARACTER and 32 <= code < 127
        return symbols.get(code, chr(code) if is_text and is_character else code)

    rows = [list(map(symbol, row or ())) for row in after]
    return ["".join(map(str, row)) for row in rows] if isinstance(given[0], str) else rows
