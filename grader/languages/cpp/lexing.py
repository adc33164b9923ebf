"""Comments, literals and directives, which come before parsing. Each pass is linear and keeps offsets."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator

from grader.languages.cpp.syntax import Change, Macro

_LEXEME = re.compile(
    r"""(?P<comment>//(?:\\\n|[^\n])*+|/\*.*?(?:\*/|\Z))
      |(?P<include>^[ \t]*+\#[ \t]*+include[ \t]*+(?:"[^"\n]*+"|<[^>\n]*+>))
      |(?P<number>\b\d[\w']*+)
      |(?P<literal>\bR"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(\w*+)((?:\\\n|[^\n])*+)", re.MULTILINE)
_DEFINE = re.compile(r"\s*+(\w++)(\([^)]*+\))?(.*)", re.DOTALL)
_GUARD = re.compile(r"\s*+#[ \t]*+define[ \t]++(\w++)")
_PREDEFINED = ("__GNUC__", "__STDC__", "__linux__")
INCLUDE = re.compile(r"""^[ \t]*+#[ \t]*+include[ \t]*+(["<])([^">\n]*+)[">]""", re.MULTILINE)
WORD = re.compile(r"\b[^\W\d]\w*+")
KEYWORDS = frozenset(
    WORD.findall("""auto bool break case catch char class const constexpr continue default do double else
    enum extern false float for if inline int long namespace nullptr operator private protected public return
    short signed sizeof static static_cast struct switch template this throw true try typedef typename union
    unsigned using void while""")
)
# Typed or pasted where a plain space was meant.
ODD_SPACE = re.compile("[\u00a0\u3000\u200b\ufeff]")


class Lines:
    """Between offsets and line numbers, which count from 1."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._length = len(text)

    def __len__(self) -> int:
        return len(self._starts)

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def span(self, number: int) -> tuple[int, int]:
        """Without its line end."""
        number = max(1, min(number, len(self)))
        return self._starts[number - 1], self._starts[number] - 1 if number < len(self) else self._length


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def changed(text: str, changes: Iterable[Change]) -> str:
    """Where two changes overlap, the one that starts first wins."""
    pieces, done = [], 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join(pieces) + text[done:]


def without_comments(text: str) -> str:
    return _LEXEME.sub(lambda found: blank(found[0]) if found["comment"] else found[0], text)


def literals(code: str) -> Iterator[re.Match[str]]:
    return (found for found in _LEXEME.finditer(code) if found["literal"])


def without_literals(code: str) -> str:
    def emptied(found: re.Match[str]) -> str:
        return '""' + blank(found[0][2:]) if found["literal"] and len(found[0]) > 1 else found[0]

    return _LEXEME.sub(emptied, code)


def without_directives(text: str) -> str:
    return _DIRECTIVE.sub(lambda found: blank(found[0]), text)


def macros(text: str, lines: Lines) -> list[Macro]:
    defines = (
        (found, _DEFINE.match(found[2])) for found in _DIRECTIVE.finditer(text) if found[1] == "define"
    )
    return [
        Macro(parts[1], parts[3].replace("\\\n", " ").strip(), lines.number(found.start()), bool(parts[2]))
        for found, parts in defines
        if parts
    ]


def as_compiled(text: str, defined: Collection[str]) -> str:
    """Without directives, and without the branches that they switch off."""
    pieces, done, off = [], 0, 0
    taken: list[bool] = []  # for each open #if, whether one of its branches has been on
    for found in _DIRECTIVE.finditer(text):
        between = text[done : found.start()]
        pieces += [blank(between) if off else between, blank(found[0])]
        done = found.end()
        if found[1].startswith("if"):
            taken.append(False)
        elif not taken or found[1] not in ("elif", "else", "endif"):
            continue
        if off == len(taken):  # `off` is the depth at which the text was switched off
            off = 0
        if found[1] == "endif":
            taken.pop()
        elif not off:
            is_on = not taken[-1] and _holds(found, defined)
            taken[-1] |= is_on
            off = 0 if is_on else len(taken)
    return "".join(pieces) + text[done:]


def _holds(directive: re.Match[str], defined: Collection[str]) -> bool:
    name, condition = directive[1], directive[2].strip()
    if name == "ifndef":
        guard = _GUARD.match(directive.string, directive.end())
        return bool(guard and guard[1] == condition) or not _is_true(condition, defined)
    return name == "else" or any(
        all(_is_true(term, defined) for term in choice.split("&&")) for choice in condition.split("||")
    )


def _is_true(term: str, defined: Collection[str]) -> bool:
    """A comparison counts as true if its macro is defined."""
    words = [word for word in re.findall(r"\w+", term) if word != "defined"]
    first = words[0] if words else "0"
    holds = first in defined or first in _PREDEFINED or first == "true" or first.strip("0").isdigit()
    return holds != term.lstrip("( \t").startswith("!")
