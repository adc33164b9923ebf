"""Right answers in the place of a faulty function. It keeps its declaration, which its callers need."""

from collections.abc import Collection, Iterator, Sequence

from grader.api.program import StandIn
from grader.api.signature import Signature
from grader.core.text import squash
from grader.languages.cpp.binding import Argument, Binding, Passing
from grader.languages.cpp.lexing import blank
from grader.languages.cpp.shapes import Form
from grader.languages.cpp.snippets import fill
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Change, Function, Span

_ENDS_THE_RUN = {"abort", "exit", "assert"}


def takes_a_table(signature: Signature) -> bool:
    return any(parameter.members for parameter in signature.inputs)


def right_answer(signature: Signature, stand_in: StandIn, members: Sequence[str]) -> str:
    """A function of the position and the heading."""
    is_turn = len(signature.inputs) == 1
    cases = [
        fill(
            "right_answer_case",
            heading=heading,
            answer=members[turned] if is_turn else fill("right_position", rows=rows, columns=columns),
        )
        for heading, (turned, rows, columns) in zip(members, stand_in.rows, strict=False)
    ]
    return fill("right_answer", role=signature.role, answers="".join(cases) + "0")


def for_unwritten(signature: Signature, name: str, has_stand_in: bool) -> str:
    passed = [parameter for parameter in signature.inputs if not parameter.kept_in]
    names = [f"grader_{parameter.name}" for parameter in passed]
    heading = next(each for each, parameter in zip(names, passed, strict=True) if parameter.members)
    statement, target = "grader_broken(-1);", f"grader_{signature.changes or 'result'}"
    if has_stand_in:
        start = fill("stand_in_start", role=signature.role, position=names[0], heading=heading)
        statement = start + fill("stand_in_store", target=target) + "}"
    if target not in names:
        names.append(target)
    types = ", ".join(f"class {each}_type" for each in names)
    parameters = ", ".join(f"{each}_type{'&' if each == target else ''} {each}" for each in names)
    return fill("unwritten", types=types, name=name, parameters=parameters, statement=statement)


def changes_for(
    binding: Binding, sources: Sequence[Source], replaced: Collection[str], is_broken: bool
) -> Iterator[tuple[Source, Change]]:
    """`replaced` names all functions that may have a stand-in."""
    source, function = binding.source, binding.function
    for each in binding.results:
        if not each.is_writable:  # its & was forgotten
            yield from _by_reference(function, each.index, sources)
    for each in binding.arguments:
        if not each.variable.name:
            yield source, (each.variable.at, each.variable.at, f" {each.name}")
    # It may also record the walk, or print it, and the solver may need that.
    kept = [
        statement.span
        for statement in function.side_effects
        if not is_broken
        and not any(squash(word) in replaced or word in _ENDS_THE_RUN for word in statement.words)
    ]
    yield from ((source, change) for change in _body_changes(binding, kept))


def _by_reference(
    function: Function, index: int, sources: Sequence[Source]
) -> Iterator[tuple[Source, Change]]:
    for source in sources:
        for each in (*source.syntax.prototypes, *source.syntax.functions):
            if each.key == function.key and not each.parameters[index].is_reference:
                yield source, (each.parameters[index].at, each.parameters[index].at, " &")


def _value(argument: Argument) -> str:
    name = argument.variable.name or argument.name
    return f"*{name}" if argument.passing is Passing.ADDRESS else name


def _body_changes(binding: Binding, kept: list[Span]) -> Iterator[Change]:
    """All but the kept statements goes. The result is stored wherever something went, and at the end."""
    passed = {each.input.parameter: each for each in binding.arguments if each.input}
    heading = next(each for parameter, each in passed.items() if parameter.members)
    position = passed[binding.signature.inputs[0]]
    start = fill(
        "stand_in_start", role=binding.signature.role, position=_value(position), heading=_value(heading)
    )
    store = "".join(fill("stand_in_store", target=_value(each)) for each in binding.results)
    returning = (
        "" if binding.returns.form is Form.VOID else fill("stand_in_return", type=binding.returns.text)
    )
    opened, closed = binding.function.body
    edges = [opened, *(edge for span in kept for edge in span), closed]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        gone = binding.source.bare[first:last]
        text = start if first == opened else ""
        if last == closed:
            text += store + returning + "}"
        elif gone.strip("{ \t\n"):
            text += store
        yield first, last, text + blank(gone)
