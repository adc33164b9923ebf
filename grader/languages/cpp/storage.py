"""Whether a program's storage follows the size of its maze."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.api.execution import Execution
from grader.core.model import Finding
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import ARRAY, Type, Variable

_ENOUGH_FOR_ANY_CASE = 10_000  # items; no table or file name needs so many
_SMALL_MAZE = 17 * 17
_CELLS_A_BYTE = 16  # a bit for each cell, with room to spare
_NOISE_BYTES = 100
_SIZED = re.compile(r"\bnew\s++\w++\s*+\[([^\]]{1,80})\]")
_FOR_TEXT = re.compile("buf|name|file|line|msg|message", re.IGNORECASE)


class Usage:
    """What the runs so far have shown."""

    def __init__(self) -> None:
        self._heap_bytes: dict[int, int] = {}  # the most at once, by the number of cells in the maze
        self.crashes_when_large = False

    def record(self, cells: int, run: Execution) -> None:
        if run.heap_bytes:
            self._heap_bytes[cells] = max(run.heap_bytes, self._heap_bytes.get(cells, 0))
        if cells > _SMALL_MAZE and run.fault and run.fault.label in ("overflow", "aborts"):
            self.crashes_when_large = True

    @property
    def grows(self) -> bool:
        """True too where nothing is known: without a sanitizer, or before any large maze."""
        peaks = self._heap_bytes
        if len(peaks) < 2 or (max(peaks) <= _SMALL_MAZE and not self.crashes_when_large):
            return True
        least = peaks[min(peaks)]
        return any(peak - least >= max(cells // _CELLS_A_BYTE, _NOISE_BYTES) for cells, peak in peaks.items())


def fixed_storage(sources: Sequence[Source], used: Collection[str], usage: Usage) -> Finding | None:
    """`used` names all that the checked functions reach."""
    variables = list(_variables(sources, used))
    constants = {macro.name: macro.body for source in sources for macro in source.macros}
    constants |= {each.name: each.value for _, each in variables if each.is_const}
    arrays = [(_items(v.type, constants), s, v.at) for s, v in variables if not _FOR_TEXT.search(v.name)]
    arrays += [
        (_value(new[1], constants), s, new.start()) for s in sources for new in _SIZED.finditer(s.bare)
    ]
    size, source, at = max(arrays, key=lambda each: each[0], default=(0, sources[0], 0))
    if size >= (_SMALL_MAZE if usage.crashes_when_large else _ENOUGH_FOR_ANY_CASE) or not usage.grows:
        return Finding("fixed-storage", place=source.place_at(at) if size >= _SMALL_MAZE else None)
    return None


def _variables(sources: Sequence[Source], used: Collection[str]) -> Iterator[tuple[Source, Variable]]:
    for source in sources:
        syntax = source.syntax
        variables = [each for each in syntax.globals if each.name in used]
        variables += [
            each for function in syntax.functions if function.name in used for each in function.locals
        ]
        variables += [
            each for name, record in syntax.records.items() if name in used for each in record.fields
        ]
        yield from ((source, variable) for variable in variables)


def _items(described: Type, constants: Mapping[str, str]) -> int:
    """0 for an array whose size is known only when the program runs."""
    if described.name == ARRAY:
        return _value(described.size, constants) * _items(described.arguments[0], constants)
    return 1


def _value(expression: str, constants: Mapping[str, str], depth: int = 0) -> int:
    """Roughly, for sums, products and shifts of constants; 0 for anything else."""

    def factor(word: str) -> int:
        if number := re.fullmatch(r"(\d{1,12})(?:e(\d))?[uUlL]*", word.replace("'", "")):
            return int(int(number[1]) * 10 ** int(number[2] or 0))
        return _value(constants[word], constants, depth + 1) if word in constants and depth < 2 else 0

    plain = re.sub(r"[()\s]", "", expression)[:40]
    plain = re.sub(r"<<(\d\d?)", lambda shift: f"*{1 << int(shift[1]) % 32}", plain)
    terms = [math.prod(map(factor, term.split("*"))) for term in plain.split("+")]
    return sum(terms) if all(terms) else 0
