"""Which of a function's parameters takes which of a signature's inputs, and which give results."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct

from grader.api.signature import Kind, Parameter, Signature
from grader.core.text import squash
from grader.languages.cpp.shapes import INTEGER, RAW, SCALARS, VOID, Form, Shape, Types
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Function, Variable

ROWS, COLUMNS = "rows", "cols"
_SIZE_NAMES = {
    ROWS: re.compile(
        r"(?:n|num|numberof|maze|grid|total)?(?:rows|lines|height)|h|nr|n(?:um)?row|rowcount|.*size"
    ),
    COLUMNS: re.compile(
        r"(?:n|num|numberof|maze|grid|total)?(?:col(?:umn)?s|width)|w|nc|n(?:um)?col|colcount"
    ),
}
_RETURNS_VALUE = re.compile(r"\breturn\b\s*+[^;]")
_SCRATCH = re.compile(r"visit|seen|used", re.IGNORECASE)
_LENGTH = re.compile(r"len|size|count|cnt|steps|^n$|^num", re.IGNORECASE)


class Passing(Enum):
    WHOLE = auto()  # the variable itself, by value or by reference
    ADDRESS = auto()  # a pointer to it
    BUFFER = auto()  # room for a list of unknown length


class Input(Struct, frozen=True):
    """A value to pass. Its parts index the call's arguments; a size that the signature lacks has none."""

    parameter: Parameter
    parts: tuple[int, ...] = ()
    coordinate: int | None = None  # it is only this half of a cell

    @property
    def is_optional(self) -> bool:
        is_size = self.parameter.name in (ROWS, COLUMNS) or bool(self.parameter.kept_in)
        return is_size and self.parameter.kind is Kind.INTEGER


class Argument(Struct, eq=False):
    index: int
    variable: Variable
    shape: Shape  # of the harness's variable
    passing: Passing = Passing.WHOLE
    input: Input | None = None
    is_result: bool = False

    @property
    def name(self) -> str:
        return local_name(self.index)

    @property
    def is_writable(self) -> bool:
        is_shared = self.variable.is_reference or self.shape.form in RAW or self.passing is Passing.ADDRESS
        return is_shared and not self.variable.is_const

    def take_address(self) -> None:
        """It points to one value, not to a list."""
        if self.shape.form is Form.POINTER:
            self.shape, self.passing = self.shape.item, Passing.ADDRESS


class Binding(Struct, frozen=True, eq=False):
    signature: Signature
    source: Source
    function: Function
    arguments: list[Argument]
    returns: Shape

    @property
    def inputs(self) -> list[Argument]:
        """In the order in which they are sent: numbers first, since an array's type may need them."""
        return sorted((each for each in self.arguments if each.input), key=lambda each: each.shape.depth)

    @property
    def results(self) -> list[Argument]:
        return [each for each in self.arguments if each.is_result]

    @property
    def grid(self) -> Argument | None:
        return next((a for a in self.arguments if a.input and a.input.parameter.kind is Kind.GRID), None)

    @property
    def length(self) -> Argument | None:
        """The result that tells how long a list is."""
        return next((each for each in self.results if each.shape.form is Form.INTEGER), None)


def local_name(index: int) -> str:
    return f"grader_a{index}"


def shapes_of(function: Function, types: Types) -> list[Shape]:
    """Of its parameters."""
    renamed = {each.name: local_name(index) for index, each in enumerate(function.parameters)}
    return [types.shape(each.type, renamed) for each in function.parameters]


def bind(
    signature: Signature, source: Source, function: Function, types: Types, least: int
) -> Binding | None:
    """Parameters after the first `least` have defaults, and are passed only if they are needed."""
    shapes, returns = shapes_of(function, types), _returned(signature, source, function, types)
    while least < len(shapes) and _size_named(function.parameters[least]):
        least += 1
    for count in range(least, len(shapes) + 1):
        for inputs in _ways_to_pass(signature):
            arguments = [Argument(index, function.parameters[index], shapes[index]) for index in range(count)]
            binding = Binding(signature, source, function, arguments, returns)
            if all(each.is_known for each in (*shapes[:count], returns)) and _Matcher(binding).match(inputs):
                return binding
    return None


def _returned(signature: Signature, source: Source, function: Function, types: Types) -> Shape:
    if signature.output is Kind.NOTHING:
        return VOID
    is_deduced = function.returns and function.returns.name == "auto"
    if not function.returns or (is_deduced and signature.output in (Kind.INTEGER, Kind.BOOLEAN)):
        return INTEGER if _RETURNS_VALUE.search(source.bare, *function.body) else VOID
    return types.shape(function.returns)


def _ways_to_pass(signature: Signature) -> Iterator[list[Input]]:
    """As the signature has them; with each cell as two numbers; with each row and column as one cell."""
    given = [Input(parameter, (index,)) for index, parameter in enumerate(signature.inputs)]
    yield given
    halves: list[Input] = []
    joined: list[Input] = []
    for each in given:
        name = each.parameter.name
        if each.parameter.kind is Kind.CELL:
            halves += [Input(Parameter(name, Kind.INTEGER), each.parts, coordinate) for coordinate in (0, 1)]
        else:
            halves.append(each)
        if name.endswith("_col") and joined and joined[-1].parameter.name.endswith("_row"):
            joined[-1] = Input(Parameter(name, Kind.CELL), joined[-1].parts + each.parts)
        else:
            joined.append(each)
    yield from (inputs for inputs in (halves, joined) if inputs != given)


def _size_named(variable: Variable) -> str:
    return next(
        (size for size, pattern in _SIZE_NAMES.items() if pattern.fullmatch(squash(variable.name))), ""
    )


def _suits(kind: Kind, shape: Shape) -> bool:
    is_made = shape.form not in (Form.STACK, Form.QUEUE)
    holds_scalars = is_made and shape.leaf.form in SCALARS
    if kind is Kind.GRID:
        return holds_scalars and shape.depth in (1, 2)
    if kind is Kind.CELLS:
        return is_made and shape.depth > 0 and _suits(Kind.CELL, shape.item)
    if kind is Kind.CELL and shape.form is Form.FIELDS:
        return len(shape.fields) == 2
    return shape.is_text if kind in (Kind.TEXT, Kind.FILE) else holds_scalars and shape.depth == 1


class _Matcher:
    """Each step takes some of the free parameters."""

    def __init__(self, binding: Binding) -> None:
        self._binding, self._signature = binding, binding.signature
        self._free = list(binding.arguments)
        for each in self._free:
            if each.shape.form is Form.POINTER and each.shape.item.form in (Form.CONTAINER, Form.HOLDER):
                is_rows = each.shape.item.depth == 1 and each.shape.leaf.form in SCALARS and each.index == 0
                if not is_rows:
                    each.take_address()

    def match(self, inputs: Sequence[Input]) -> bool:
        lists = [each for each in inputs if each.parameter.kind is not Kind.INTEGER]
        if not all(map(self._take_list, lists)):
            return False
        numbers = [each for each in inputs if each.parameter.kind is Kind.INTEGER]
        self._take_list_results()
        for each in self._free:
            each.take_address()
        if any(each.shape.form not in SCALARS for each in self._free):
            return False
        numbers = [each for each in numbers if not self._take_by_type(each)]
        return self._take_numbers(numbers) and self._gives_a_result()

    def _take(self, argument: Argument, given: Input | None = None) -> None:
        """For an input or, without one, for a result."""
        self._free.remove(argument)
        argument.input = given
        argument.is_result = not given or given.parameter.name == self._signature.changes

    def _take_list(self, given: Input) -> bool:
        kind = given.parameter.kind
        for each in self._free if kind is Kind.CELL else ():
            if each.shape.form is Form.POINTER and each.shape.item.form is Form.FIELDS:
                each.take_address()
            if _suits(kind, each.shape):
                break
        if taker := next((each for each in self._free if _suits(kind, each.shape)), None):
            self._take(taker, given)
        return bool(taker)

    def _take_list_results(self) -> None:
        wants_list = self._signature.output not in (Kind.INTEGER, Kind.NOTHING) or self._binding.grid
        if not wants_list:
            return
        for each in list(self._free):
            shape, name = each.shape, each.variable.name
            is_number = (
                shape.form is Form.POINTER
                and shape.item.form is Form.INTEGER
                and not each.variable.is_reference
            )
            is_number = is_number and bool(_LENGTH.search(name) or self._signature.output is Kind.INTEGER)
            if shape.form in SCALARS or is_number or not each.is_writable or _SCRATCH.search(name):
                continue
            if shape.form is Form.POINTER and shape.item.form is Form.POINTER:
                each.take_address()
            elif shape.form in RAW and not each.variable.is_reference:
                each.passing = Passing.BUFFER
            self._take(each)

    def _take_by_type(self, given: Input) -> bool:
        """An enum takes what has members, and a reference takes what the function changes."""
        enums = [each for each in self._free if each.shape.form is Form.ENUM]
        takers = enums if given.parameter.members else []
        if not takers and given.parameter.name == self._signature.changes:
            takers = [each for each in self._free if each.is_writable and each not in enums]
        if takers:
            self._take(takers[0], given)
        return bool(takers)

    def _take_numbers(self, numbers: list[Input]) -> bool:
        needed = [each for each in numbers if not each.is_optional]
        sizes = {each.parameter.name: each for each in numbers if each.is_optional}
        if self._binding.grid:
            sizes = {size: sizes.get(size, Input(Parameter(size, Kind.INTEGER))) for size in (ROWS, COLUMNS)}
        self._take_number_results(len(needed))
        for each in list(self._free):
            if len(self._free) > len(needed) and (size := _size_named(each.variable)) in sizes:
                self._take(each, sizes.pop(size))
        spare = len(self._free) - len(needed)
        if not 0 <= spare <= len(sizes):
            return False
        unnamed = list(sizes.values())[:spare]
        # Sizes stand beside their array, unless the signature puts them last.
        sizes_lead = self._binding.grid and not (numbers and needed and numbers[-1].is_optional)
        in_order = unnamed + needed if sizes_lead else needed + unnamed
        for argument, given in zip(list(self._free), in_order, strict=True):
            self._take(argument, given)
        return True

    def _take_number_results(self, needed: int) -> None:
        for each in reversed(list(self._free)):
            if len(self._free) > needed and each.is_writable and not _is_size_input(each):
                self._take(each)
        gives_nothing = self._binding.returns.form is Form.VOID and not self._binding.results
        is_wanted = self._signature.output is Kind.INTEGER and not self._signature.changes
        if gives_nothing and is_wanted and len(self._free) > needed and not self._binding.grid:
            self._take(self._free[-1])  # its & was forgotten, which the check will show

    def _gives_a_result(self) -> bool:
        binding = self._binding
        for each in binding.results:
            each.is_result = each.is_writable or binding.returns.form is Form.VOID
        counted = binding.length or binding.returns.form is Form.INTEGER
        lists = [each.shape for each in binding.results] + [binding.returns]
        if not counted and any(shape.form in RAW and not _knows_its_length(shape) for shape in lists):
            return False
        needs_one = self._signature.output is Kind.INTEGER
        return not needs_one or bool(binding.results) or binding.returns.form is not Form.VOID


def _is_size_input(argument: Argument) -> bool:
    return bool(_size_named(argument.variable)) and not _LENGTH.search(argument.variable.name)


def _knows_its_length(shape: Shape) -> bool:
    """Text ends at a zero, and a grid is as large as the maze."""
    return shape.is_text or (shape.depth == 2 and shape.item.size != "2")
