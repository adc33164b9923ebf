"""C and C++ that makes a value of any shape from the job's input, or answers with one."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from string import Template

from grader.languages.cpp.shapes import RAW, SCALARS, Form, Shape

_TEMPLATES = tomllib.loads(Path(__file__).with_name("harness.toml").read_text("utf-8"))


def fill(template: str, **blanks: object) -> str:
    return Template(_TEMPLATES[template]).substitute(blanks)


def make(shape: Shape, name: str) -> str:
    """Statements that declare `name`, and read its value."""
    if shape.form in SCALARS:
        return fill("make_scalar", type=shape.text, name=name)
    if shape.form is Form.CONTAINER:
        return fill("make_container", type=shape.text, name=name, item=make(shape.item, f"{name}_item"))
    if shape.form is Form.FIELDS:
        return _make_fields(shape, name)
    if shape.form is Form.FIXED:
        return fill("make_stored", type=shape.text, name=name, store=_store(shape, name, f"{name}_row"))
    return fill(
        "make_pointer",
        name=name,
        item_type=shape.item.text,
        new=allocator(shape.item),
        least=f"(long)({shape.size or 0})",
        spare=int(shape.item.form in (Form.CHARACTER, Form.POINTER)),  # for a zero at the end
        store=_store(shape.item, f"{name}[{name}_at]", f"{name}_item"),
    )


def allocator(item: Shape) -> str:
    """Only what may have a constructor needs `new`. The rest starts as zero."""
    while item.form is Form.ARRAY:
        item = item.item
    return "GRADER_PLAIN" if item.form in (*SCALARS, Form.POINTER) or item.fields else "GRADER_NEW"


def _make_fields(shape: Shape, name: str) -> str:
    names = [f"{name}_{index}" for index in range(len(shape.fields))]
    parts = " ".join(make(field.shape, part) for field, part in zip(shape.fields, names, strict=True))
    if shape.constructor:
        arguments = ", ".join(names[index] for index in shape.constructor)
        return fill("make_constructed", parts=parts, type=shape.text, name=name, arguments=arguments)
    targets = (field.access.format(name) for field in shape.fields)
    assignments = " ".join(f"{target} = {part};" for target, part in zip(targets, names, strict=True))
    return fill("make_assigned", parts=parts, type=shape.text, name=name, assignments=assignments)


def _store(shape: Shape, target: str, name: str) -> str:
    """An array cannot be assigned, so it is filled where it lies."""
    if shape.form in (Form.ARRAY, Form.FIXED):
        store = _store(shape.item, f"{target}[{name}_at]", f"{name}_item")
        return fill("store_array", name=name, target=target, store=store)
    return fill("store_value", made=make(shape, name), target=target, name=name)


def give(
    shape: Shape, value: str, counts: Sequence[str] = (), name: str = "grader_each", *, releases: bool
) -> str:
    """Statements that answer with `value`. `counts` are the lengths of its arrays, the outermost first.

    With `releases`, what it points to is the caller's to free, and so no leak of the student's.
    """
    if shape.form in SCALARS:
        return fill("give_scalar", value=value)
    if shape.fields:
        parts = [(field.shape, field.access.format(value)) for field in shape.fields]
        if shape.form is Form.HOLDER:
            return give(*parts[0], [length for _, length in parts[1:]], name, releases=releases)
        return " ".join(give(*part, name=name, releases=releases) for part in parts)

    def item(expression: str) -> str:
        return give(shape.item, expression, counts[1:], f"{name}_in", releases=releases)

    if shape.form in RAW:
        count = counts[0] if counts else _own_length(shape, value)
        release = fill("release", value=value) if releases and shape.form is Form.POINTER else ""
        return fill(
            "give_raw", value=value, name=name, count=count, item=item(f"{value}[{name}]"), release=release
        )
    if shape.form is Form.OPTIONAL:
        return fill("give_optional", value=value, item=item(f"(*{value})"))
    if shape.form in (Form.STACK, Form.QUEUE):
        end = "top" if shape.form is Form.STACK else "front"
        return fill("give_adapter", value=value, type=shape.text, name=name, item=item(f"{name}.{end}()"))
    return fill("give_container", value=value, name=name, item=item(f"(*{name})"))


def _own_length(shape: Shape, value: str) -> str:
    """Of text, of an array, or of a cell that is two numbers."""
    return f"__builtin_strlen((const char*){value})" if shape.is_text else shape.size or "2"
