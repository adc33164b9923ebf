"""Edits of a name that an error message points at, and of a function that has the wrong name."""

import ast
import builtins
import re
import sys
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import TextIOWrapper

from grader.api.outline import reached_from
from grader.core.text import squash
from grader.languages.python.outline import is_stub, outline
from grader.languages.python.parsing import first_line, last_line
from grader.languages.python.slips.edits import Candidate, Change, Likelihood, Splice, Text
from grader.languages.python.wire import Hook

WORD = re.compile(r"[^\W\d]\w*")
_WORD_OR_COMMENT = re.compile(r"""(?<!["'])#.*|"{3}[^"]*"{3}|\w+""")
_UNKNOWN = re.compile(r"(?:name|variable|attribute|named|argument|KeyError:) '(?:\w+\.)*(\w+)'")
_USUAL_TYPES = (builtins, str, list, dict, set, deque, TextIOWrapper)
_USUAL_IMPORTS = {
    "collections": ("deque", "defaultdict", "namedtuple"),
    "copy": ("deepcopy",),
    "heapq": ("heappush", "heappop", "heapify"),
    "itertools": ("product", "pairwise"),
    "math": ("inf", "sqrt"),
    "queue": ("Queue", "LifoQueue", "PriorityQueue"),
    "random": ("choice", "randint", "randrange", "shuffle"),
    "re": (),
    "sys": (),
}
_ALIKE, _VERY_ALIKE = 0.6, 0.7
_NEARLY_THE_SAME = 0.85  # a name that is only like a function's would hand the task over to that function


def closest(word: str, words: Iterable[str], cutoff: float = _ALIKE) -> list[str]:
    from difflib import get_close_matches

    by_lower = {each.lower(): each for each in sorted(words) if each != word}
    return [by_lower[each] for each in get_close_matches(word.lower(), by_lower, 4, cutoff)]


def unknown_names(errors: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for error in errors for name in _UNKNOWN.findall(error)))[:3]


def respellings(
    unknown: str, blocks: Sequence[tuple[Text, tuple[int, int]]], functions: Collection[str]
) -> Iterator[Candidate]:
    """Either the name is misspelt where it is used, or where it is defined."""
    found = [(text, lines, _words(text, lines)) for text, lines in blocks]
    counts = Counter(word[0] for _, _, words in found for word in words)
    written = set(counts)
    libraries = [sys.modules[name] for name in sorted(written & sys.modules.keys())]
    known = {name for owner in (*_USUAL_TYPES, *libraries) for name in dir(owner)} | sys.stdlib_module_names
    alike = closest(unknown, written - set(functions)) + closest(unknown, functions, _NEARLY_THE_SAME)
    renamings = [
        (unknown, other)
        for other in dict.fromkeys(alike + closest(unknown, known - set(functions), _VERY_ALIKE))
    ]
    renamings += [(other, unknown) for other in alike]
    # As in `fwrite`, which has lost its dot.
    halves = [(unknown[:cut], unknown[cut:]) for cut in range(1, len(unknown))]
    renamings += [
        (unknown, f"{left}.{right}") for left, right in halves if left in written and right in known | written
    ]
    renamings.sort(key=lambda pair: counts[pair[0]])  # the rarer spelling is more likely the wrong one
    for old, new in renamings:
        for text, lines, words in found:
            splices = [Splice(*word.span(), new) for word in words if word[0] == old]
            for group in dict.fromkeys([*((splice,) for splice in splices[:3]), tuple(splices)]):
                if group:
                    change = Change("slip-spelling", Likelihood.POINTED_AT, group)
                    yield Candidate(change, text, text.line_at(group[0].start), lines)


def imports(unknown: str, blocks: Sequence[tuple[Text, tuple[int, int]]]) -> Iterator[Candidate]:
    """The import of a name of the standard library, above its first use in a file."""
    statements = [f"import {unknown}\n"] if unknown in _USUAL_IMPORTS else []
    statements += [
        f"from {module} import {unknown}\n" for module, names in _USUAL_IMPORTS.items() if unknown in names
    ]
    first_uses: dict[Text, tuple[tuple[int, int], int]] = {}
    for text, lines in blocks:
        if use := next((word for word in _words(text, lines) if word[0] == unknown), None):
            first_uses.setdefault(text, (lines, text.line_at(use.start())))
    for text, (lines, line) in first_uses.items():
        start = text.line_start(lines[0])
        for statement in statements:
            change = Change("slip-import", Likelihood.POINTED_AT, (Splice(start, start, statement),))
            yield Candidate(change, text, line, lines)


def _words(text: Text, lines: tuple[int, int]) -> list[re.Match[str]]:
    found = _WORD_OR_COMMENT.finditer(text.source, text.line_start(lines[0]), text.line_start(lines[1] + 1))
    return [word for word in found if word[0].isidentifier()]


def other_names(
    wanted: Hook, others: Collection[str], files: Sequence[tuple[Text, Sequence[ast.stmt]]]
) -> Iterator[Candidate]:
    """A function that may be the wanted one, unless it is a part or a draft of another of the lab's."""
    outlines = [outline(text.file, text.source) for text, _ in files]
    helpers = {each.name for other in others for _, each in reached_from(other, outlines)}
    for text, statements in files:
        for top in statements:
            for node in top.body if isinstance(top, ast.ClassDef) else [top]:
                if isinstance(node, ast.FunctionDef) and _may_be(wanted, node, others, helpers):
                    below = text.line_start(last_line(node) + 1)
                    alias = f"{text.indent(node.lineno)}{wanted.spelling} = {node.name}\n"
                    change = Change(
                        "slip-function-name", Likelihood.POINTED_AT, (Splice(below, below, alias),)
                    )
                    yield Candidate(change, text, node.lineno, (first_line(top), last_line(top)))


def _may_be(wanted: Hook, node: ast.FunctionDef, others: Collection[str], helpers: Collection[str]) -> bool:
    name = squash(node.name)
    if is_stub(node.body) or any(other in name for other in others):
        return False
    return node.name not in helpers or bool(closest(name, [squash(wanted.spelling)]))
