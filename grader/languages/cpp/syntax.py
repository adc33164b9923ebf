"""What the parser reports of one C or C++ file. Offsets count characters."""

from msgspec import Struct

from grader.api.outline import Definition

Span = tuple[int, int]  # from, and one past the end
Change = tuple[int, int, str]  # from, to, and the text to put there
POINTER, ARRAY = "*", "[]"


class Type(Struct, frozen=True, omit_defaults=True):
    name: str  # without its scope, such as "vector" or "unsigned char"; or POINTER, or ARRAY
    text: str = ""  # as it is written, without const; empty for a pointer or an array
    arguments: "tuple[Type, ...]" = ()  # a template's, or what is pointed to or held
    size: str = ""  # an array's, as it is written


class Variable(Struct, frozen=True, omit_defaults=True):
    """A global, a local, a field or a parameter."""

    name: str  # empty for a parameter without one
    type: Type
    at: int  # where its name is, or would be
    value: str = ""  # the start of its initial or default value
    is_reference: bool = False
    is_const: bool = False
    is_extern: bool = False
    scope: str = ""


class SideEffect(Struct, frozen=True):
    span: Span
    words: tuple[str, ...]


class Function(Struct, frozen=True, omit_defaults=True, eq=False):
    name: str
    returns: Type | None
    parameters: tuple[Variable, ...]
    span: Span
    at: int  # where its name is
    scope: str = ""  # its namespaces, such as "lab::"
    owner: str = ""  # its class
    is_static: bool = False
    is_template: bool = False
    # A prototype has none of the rest.
    body: Span = (0, 0)
    closing: int = 0  # where the brace is that ends its statements
    is_stub: bool = False
    is_unbalanced: bool = False  # its braces do not pair, so its indentation gave its end
    locals: tuple[Variable, ...] = ()
    unset: tuple[tuple[int, str], ...] = ()  # each local without a value, and the end of its declaration
    side_effects: tuple[SideEffect, ...] = ()  # statements that assign to no parameter, and need no local

    @property
    def key(self) -> tuple[object, ...]:
        """No program can have two definitions with the same."""
        return self.scope, self.owner, self.name, tuple(each.type for each in self.parameters)


class Record(Struct, frozen=True, omit_defaults=True):
    """The public part of a struct or class."""

    fields: tuple[Variable, ...]
    methods: tuple[Function, ...]


class Enumeration(Struct, frozen=True, omit_defaults=True):
    name: str
    members: tuple[str, ...]
    prefix: str  # what is written before a member, outside its scope


class Syntax(Struct):
    functions: list[Function] = []
    prototypes: list[Function] = []
    globals: list[Variable] = []
    records: dict[str, Record] = {}
    aliases: dict[str, Type] = {}
    enumerations: list[Enumeration] = []
    definitions: list[Definition] = []


class Macro(Struct, frozen=True):
    name: str
    body: str
    line: int
    takes_arguments: bool


class ParserInput(Struct, frozen=True):
    """A file as the parser is given it: without comments, directives or the insides of literals."""

    text: str
    macros: list[Macro] = []
    may_be_c: bool = False


class Parse(Struct, frozen=True, tag=True):
    """The reply is a Syntax for each."""

    files: list[ParserInput]


class CountErrors(Struct, frozen=True, tag=True):
    """The reply is a number for each."""

    files: list[ParserInput]
