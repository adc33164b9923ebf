"""A declared type as the harness needs it: how a value of it is made, and how it is read."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from grader.languages.cpp.lexing import WORD
from grader.languages.cpp.syntax import ARRAY, POINTER, Enumeration, Record, Syntax, Type


class Form(Enum):
    VOID = auto()
    INTEGER = auto()
    CHARACTER = auto()
    BOOLEAN = auto()
    ENUM = auto()
    CONTAINER = auto()  # it has size(), begin() and end(), and grows
    FIXED = auto()  # std::array
    STACK = auto()
    QUEUE = auto()
    OPTIONAL = auto()
    ARRAY = auto()
    POINTER = auto()
    FIELDS = auto()  # a pair, a tuple, or a struct for a cell
    HOLDER = auto()  # a struct around a list: its fields are the list and, if it needs one, its length
    UNKNOWN = auto()


SCALARS = (Form.INTEGER, Form.CHARACTER, Form.BOOLEAN, Form.ENUM)
RAW = (Form.ARRAY, Form.POINTER)
LISTS = (Form.CONTAINER, Form.FIXED, Form.STACK, Form.QUEUE, *RAW)


class Field(Struct, frozen=True):
    access: str  # with {} for the whole
    shape: "Shape"


class Shape(Struct, frozen=True):
    form: Form
    text: str = ""  # a type that a variable can be declared with
    items: "tuple[Shape, ...]" = ()  # one, for a list or an optional
    size: str = ""
    fields: tuple[Field, ...] = ()
    constructor: tuple[int, ...] = ()  # the order in which it takes the fields, if there is one

    @property
    def item(self) -> "Shape":
        return self.items[0]

    @property
    def depth(self) -> int:
        """How many lists lie within each other."""
        return 1 + self.item.depth if self.form in LISTS else 0

    @property
    def leaf(self) -> "Shape":
        return self.item.leaf if self.form in LISTS else self

    @property
    def is_known(self) -> bool:
        parts = (*self.items, *(field.shape for field in self.fields))
        return self.form is not Form.UNKNOWN and all(part.is_known for part in parts)

    @property
    def is_text(self) -> bool:
        return self.depth == 1 and self.item.form is Form.CHARACTER


VOID, UNKNOWN = Shape(Form.VOID, "void"), Shape(Form.UNKNOWN)
INTEGER, CHARACTER = Shape(Form.INTEGER, "long"), Shape(Form.CHARACTER, "char")

_SCALARS = (
    (re.compile(r"(?:(?:un)?signed )?char"), Form.CHARACTER),
    (re.compile(r"bool|_Bool|BOOL"), Form.BOOLEAN),
    (re.compile(r"(?:(?:(?:un)?signed|short|long|int|double|float) ?)+"), Form.INTEGER),
    (re.compile(r"s?size_t|size_type|ptrdiff_t|u?int(?:_\w+)?\d+_t|__int64"), Form.INTEGER),
    (re.compile(r"void"), Form.VOID),
)
_TEMPLATES = {
    **dict.fromkeys(("vector", "deque", "list", "set"), Form.CONTAINER),
    "array": Form.FIXED,
    "stack": Form.STACK,
    "queue": Form.QUEUE,
    "optional": Form.OPTIONAL,
}
_ROW = re.compile(r"(?:m_?|_)?(?:r|row|line|hang|i)_?", re.IGNORECASE)
_COLUMN = re.compile(r"(?:m_?|_)?(?:c|col|column|lie|j)_?", re.IGNORECASE)
_LENGTH = re.compile(r"len|size|count|^n$|^num", re.IGNORECASE)
_DEEPEST = 8


class Types:
    """The types that a unit can see."""

    def __init__(self, files: Iterable[Syntax]) -> None:
        self._aliases: dict[str, Type] = {}
        self._records: dict[str, Record] = {}
        self._record_shapes: dict[str, Shape] = {}
        self.enumerations: list[Enumeration] = []
        for syntax in files:
            self._aliases |= syntax.aliases
            self._records |= syntax.records
            self.enumerations += syntax.enumerations

    def shape(self, written: Type, renamed: Mapping[str, str] = {}, depth: int = 0) -> Shape:
        """`renamed` is for the parameters that give an array's size."""
        if depth > _DEEPEST:
            return UNKNOWN
        if written.name in (POINTER, ARRAY):
            item = self.shape(written.arguments[0], renamed, depth + 1)
            if written.name == POINTER:
                return Shape(Form.POINTER, f"{item.text}*", (item,))
            size = WORD.sub(lambda word: renamed.get(word[0], word[0]), written.size)
            return Shape(Form.ARRAY, f"__typeof__({item.text}[{size}])", (item,), size)
        if written.name in self._aliases:
            meant = self.shape(self._aliases[written.name], renamed, depth + 1)
            return (
                meant
                if meant.form in RAW or "string_view" in meant.text
                else replace(meant, text=written.text)
            )
        if written.name in self._records:
            if written.name not in self._record_shapes:
                self._record_shapes[written.name] = UNKNOWN  # for a field that points to its own kind
                self._record_shapes[written.name] = self._record(self._records[written.name], depth + 1)
            return replace(self._record_shapes[written.name], text=written.text)
        if any(written.name == each.name for each in self.enumerations):
            return Shape(Form.ENUM, written.text)
        return _standard(
            written, tuple(self.shape(each, renamed, depth + 1) for each in written.arguments[:3])
        )

    def _record(self, record: Record, depth: int) -> Shape:
        fields = {
            each.name: Field(f"{{}}.{each.name}", self.shape(each.type, {}, depth)) for each in record.fields
        }
        numbers = {name: field for name, field in fields.items() if field.shape.form is Form.INTEGER}
        lists = [field for field in fields.values() if field.shape.depth and field.shape.is_known]
        lengths = [field for name, field in numbers.items() if _LENGTH.search(name)]
        if len(lists) == 1 and lists[0].shape.form not in RAW:
            return Shape(Form.HOLDER, fields=(lists[0],))
        if len(lists) == 1 and lengths:
            return Shape(Form.HOLDER, fields=(lists[0], lengths[0]))
        if any(field.shape.form is Form.POINTER for name, field in fields.items() if "next" in name.lower()):
            return UNKNOWN
        getters = [
            m.name for m in record.methods if not m.parameters and m.returns and m.returns.name == "int"
        ]
        numbers = numbers or {name: Field(f"{{}}.{name}()", INTEGER) for name in getters}
        return _cell(numbers, record)


def _cell(numbers: dict[str, Field], record: Record) -> Shape:
    """The row and the column are the fields that are named so, or else the first two."""
    names = list(numbers)
    named = [name for pattern in (_ROW, _COLUMN) for name in names if pattern.fullmatch(name)]
    pair = named if len(named) == 2 else names[:2]
    if len(pair) < 2:
        return UNKNOWN
    constructors = [each.parameters for each in record.methods if not each.returns]
    takes_both = any(len(each) >= 2 and all(rest.value for rest in each[2:]) for each in constructors)
    order = (0, 1) if names.index(pair[0]) < names.index(pair[1]) else (1, 0)
    fields = tuple(numbers[name] for name in pair)
    return Shape(Form.FIELDS, fields=fields, constructor=order if takes_both else ())


def _standard(written: Type, arguments: tuple[Shape, ...]) -> Shape:
    name, text = written.name, written.text
    if name in ("string", "string_view"):
        return Shape(Form.CONTAINER, "std::string", (CHARACTER,))
    if name in _TEMPLATES and arguments:
        return Shape(_TEMPLATES[name], text, arguments[:1])
    if name in ("pair", "tuple") and arguments:
        accesses = ["{}.first", "{}.second"] if name == "pair" else [f"std::get<{n}>({{}})" for n in range(3)]
        fields = tuple(map(Field, accesses, arguments))
        return Shape(Form.FIELDS, text, fields=fields, constructor=tuple(range(len(fields))))
    return next((Shape(form, text) for pattern, form in _SCALARS if pattern.fullmatch(name[:40])), UNKNOWN)
