"""The steps that the driver can run. They follow the student's file, and so see its names."""

from collections.abc import Sequence

from msgspec import Struct

from grader.languages.cpp.binding import Argument, Binding, Passing
from grader.languages.cpp.mending import main_name
from grader.languages.cpp.shapes import RAW, SCALARS, Form, Shape
from grader.languages.cpp.snippets import allocator, fill, give, make
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Function, Variable

_GRID_COUNTS = ("grader_rows", "grader_cols")
_ROOM = "(4 * grader_rows * grader_cols + 64)"  # a walk may enter a cell once from each side


class Step(Struct, frozen=True):
    name: str
    source: Source
    code: str


def _step(name: str, source: Source, statements: str, scope: str = "", before: str = "") -> Step:
    parts = scope.split("::")[:-1]
    using = " ".join(f"using namespace {'::'.join(parts[: n + 1])};" for n in range(len(parts)))
    return Step(name, source, fill("step", name=name, before=before, using=using, statements=statements))


def width_step(source: Source, right_answers: str) -> Step:
    before = f"long grader_width;\n{right_answers}"
    return _step("grader_width", source, fill("set_global", name="grader_width"), before=before)


def main_step(source: Source, main: Function) -> Step:
    arguments = ["grader_argc", "GRADER_ANY(grader_argv)", "GRADER_ANY(grader_argv + grader_argc)"]
    call = fill("main", name=main_name(source), arguments=", ".join(arguments[: len(main.parameters)]))
    return _step("main", source, call, before=fill("any_pointer") if main.parameters else "")


def global_steps(name: str, source: Source, variable: Variable) -> list[Step]:
    """They set and get it."""
    full = variable.scope + variable.name
    setting = "" if variable.is_const else fill("set_global", name=full)
    return [
        _step(f"set_{name}", source, setting),
        _step(f"get_{name}", source, fill("get_global", name=full)),
    ]


def walls_step(source: Source, function: Function) -> Step:
    return _step("walls", source, fill("walls", name=function.scope + function.name))


def call_step(binding: Binding, members: Sequence[str]) -> Step:
    """`members` spell, in the student's terms, those of the signature's input that has some."""
    function, grid = binding.function, binding.grid
    call = f"{_callee(function)}({', '.join(map(_passed, binding.arguments))})"
    has_lists = any(each.shape.form not in SCALARS for each in binding.arguments)
    results = [_empty(each) for each in binding.results if not each.input]
    if function.owner:
        results.append(fill("on_object", owner=function.owner))
    statements = fill(
        "call",
        inputs="\n".join(_made(each, members) for each in binding.inputs),
        results="\n".join(results),
        call=call if binding.returns.form is Form.VOID else fill("keep_result", call=call),
        answers="\n".join(_answers(binding, members)),
        observed=give(grid.shape, grid.name, _grid_counts(grid.shape), releases=False) if grid else "",
        cleaning="grader_free_blocks();" if has_lists else "",
    )
    before = fill("blocks") + fill("any_pointer") if has_lists else ""
    return _step(binding.signature.role, binding.source, statements, function.scope, before)


def _callee(function: Function) -> str:
    return f"grader_object.{function.name}" if function.owner else function.scope + function.name


def _made(argument: Argument, members: Sequence[str]) -> str:
    if argument.input and argument.input.parameter.members:
        return fill("make_member", type=argument.shape.text, name=argument.name, members=", ".join(members))
    return make(argument.shape, argument.name)


def _empty(argument: Argument) -> str:
    shape, name = argument.shape, argument.name
    if argument.passing is Passing.BUFFER:
        room = f"{_ROOM} + {shape.size or 0}"
        return fill(
            "empty_buffer", name=name, item_type=shape.item.text, new=allocator(shape.item), room=room
        )
    if shape.form in (*SCALARS, Form.POINTER):
        return fill("empty_scalar", type=shape.text, name=name)
    is_plain = shape.form is Form.HOLDER and shape.fields[0].shape.form in RAW
    return fill("empty_struct" if is_plain else "empty_object", type=shape.text, name=name)


def _passed(argument: Argument) -> str:
    shape, name = argument.shape, argument.name
    if argument.passing is Passing.ADDRESS:
        return f"&{name}"
    if argument.variable.is_reference:
        return f"*({shape.text}*){name}" if shape.form is Form.ARRAY else name
    if shape.form in RAW and shape.item.form is Form.POINTER:
        return f"GRADER_ANY({name})"
    # With the definition's own type, since a header may declare an overload that is never defined.
    return f"(const {shape.item.text}*){name}" if shape.form in RAW and argument.variable.is_const else name


def _answers(binding: Binding, members: Sequence[str]) -> list[str]:
    """What is returned, then each result."""
    values = [] if binding.returns.form is Form.VOID else [(binding.returns, "grader_returned", False)]
    values += [(each.shape, each.name, each.passing is Passing.BUFFER) for each in binding.results]
    if any(each.members and each.name == binding.signature.changes for each in binding.signature.inputs):
        listed = ", ".join(members)
        return [
            fill("give_member", value=value, members=listed, count=len(members)) for _, value, _ in values
        ]
    return [
        give(shape, value, _counts(binding, shape), releases=not is_ours) for shape, value, is_ours in values
    ]


def _counts(binding: Binding, shape: Shape) -> Sequence[str]:
    """Of the arrays in a result."""
    length = binding.length.name if binding.length else ""
    if not length and binding.returns.form is Form.INTEGER:
        length = "grader_returned"
    if shape.form not in RAW or shape.is_text:
        return ()
    is_cells = shape.item.size == "2" or (
        shape.item.form is Form.POINTER and not shape.item.is_text and length
    )
    if shape.depth == 2 and not is_cells:
        return _GRID_COUNTS
    return [f"{length} < {_ROOM} ? {length} : {_ROOM}"]


def _grid_counts(shape: Shape) -> Sequence[str]:
    return _GRID_COUNTS if shape.depth == 2 else [" * ".join(_GRID_COUNTS)]
