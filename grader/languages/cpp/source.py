"""Just enough reading of C++ to find a file's functions, globals and includes. The compiler does the rest."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from grader.api.program import Files
from grader.core.model import Place
from grader.core.text import as_text, clean, source_text

_LEXEME = re.compile(
    r"""(?P<comment>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z))
      |(?P<include>^[ \t]*\#[ \t]*include[ \t]*(?:"[^"\n]*"|<[^>\n]*>))
      |(?P<number>\b\d[\w']*)
      |(?P<literal>\bR"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)", re.MULTILINE)
INCLUDE = re.compile(r"""^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]*)[">]""", re.MULTILINE)
_HEAD = re.compile(
    r"(?<![\w:~])([\w:~]+)\s*\(((?:[^()]|\([^()]*\))*)\)\s*(?:const|noexcept|try|->.*|:.*)?\s*$", re.DOTALL
)
_OPEN_SCOPE = re.compile(r'\b(?:namespace\s*(\w*)|extern\s*"\s*")\s*$')
_LONGEST_HEAD = 600


class Function(Struct, frozen=True):
    name: str
    returns: str
    parameters: tuple[str, ...]
    scope: str  # such as "lab::"
    body: tuple[int, int]  # the offsets of its two braces
    is_empty: bool


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


class Source:
    """`code` lacks the comments; `bare` lacks literals and directives too. All offsets and lines agree."""

    def __init__(self, index: int, name: str, data: bytes) -> None:
        self.index, self.name = index, name
        self.is_header = ".h" in posixpath.splitext(name)[1].lower()
        self.is_gbk = not data.isascii() and as_text(data).encode("gb18030", "replace") == data
        self.text = source_text(data).replace("\x1a", " ")
        self.code = _LEXEME.sub(lambda m: blank(m[0]) if m["comment"] else m[0], self.text)
        self.bare = _without_directives(_LEXEME.sub(_emptied, self.code))
        self.functions: list[Function] = []
        self.top_level = self._read_top_level()
        self.words = set(re.findall(r"[^\W\d]\w*", self.bare))

    def _read_top_level(self) -> str:
        """Finds the functions, and gives the text outside all braces."""
        bare, outside = self.bare, []
        scopes: list[str] = []
        depth = start = opened = 0
        for mark in re.finditer(r"[{};]|\Z", bare):
            at = mark.start()
            if depth:
                depth = depth + {"{": 1, "}": -1, ";": 0}[mark[0]] if mark[0] else 0
                if not depth:
                    self._add_function(bare[max(start, opened - _LONGEST_HEAD) : opened], scopes, opened, at)
                    start = at + 1
                continue
            outside.append(bare[start : at + 1])
            if mark[0] == "{" and not (scope := _OPEN_SCOPE.search(bare, max(start, at - 80), at)):
                depth, opened = 1, at
                continue
            if mark[0] == "{" and scope:
                scopes.append(f"{scope[1]}::" if scope[1] else "")
            elif mark[0] == "}":
                del scopes[-1:]
            start = at + 1
        return "".join(outside)

    def _add_function(self, head: str, scopes: list[str], opened: int, closed: int) -> None:
        if found := _HEAD.search(head := " ".join(head.split())):
            parameters = tuple(
                part.strip() for part in found[2].split(",") if part.strip() not in ("", "void")
            )
            is_empty = bool(re.fullmatch(r"(?:[\s;]|return)*", self.bare[opened + 1 : closed]))
            returns = head[: found.start()].strip()
            self.functions.append(
                Function(found[1], returns, parameters, "".join(scopes), (opened, closed), is_empty)
            )

    def literals(self) -> Iterator[re.Match[str]]:
        return (found for found in _LEXEME.finditer(self.code) if found["literal"])

    def globals(self) -> list[str]:
        """The names of variables, and perhaps of some types."""
        return re.findall(
            r"(?<=[\s*&,}])([^\W\d]\w*)\s*(?=[\[=,;{])", re.sub(r"\([^()]*\)", "()", self.top_level)
        )

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def place(self, line: int) -> Place:
        code = self.text.split("\n")[line - 1 : line]
        return Place(self.name, line, clean("".join(code).strip(), 200))


def _emptied(found: re.Match[str]) -> str:
    text = found[0]
    return f'"{blank(text[1:-1])}"' if found["literal"] and len(text) > 1 else text


def _without_directives(text: str) -> str:
    """Also without what `#if 0` switches off."""
    pieces, done, off = [], 0, 0
    for found in _DIRECTIVE.finditer(text):
        between = text[done : found.start()]
        pieces += [blank(between) if off else between, blank(found[0])]
        done = found.end()
        if found[1].startswith("if") and (off or found[2].strip() in ("0", "false")):
            off += 1
        elif (off and found[1] == "endif") or (off == 1 and found[1] in ("else", "elif")):
            off -= 1
    return "".join(pieces) + text[done:]


def read_sources(files: Files, suffixes: tuple[str, ...]) -> list[Source]:
    names = sorted(name for name in files if name.lower().endswith(suffixes))
    return [Source(index, name, files[name]) for index, name in enumerate(names)]


def nearness(one: str, other: str) -> tuple[int, int]:
    """Greater for a path that lies closer to `one`."""
    first, second = one.split("/")[:-1], other.split("/")[:-1]
    shared = len(posixpath.commonprefix([first, second]))
    return shared, shared - len(second)


def resolve(written: str, includer: Source, sources: Iterable[Source]) -> Source | None:
    """The file that an include means. Its case and its folder on the student's own disk do not matter."""
    written = written.strip().replace("\\", "/")
    exact = posixpath.normpath(posixpath.join(posixpath.dirname(includer.name), written)).lower()
    base = posixpath.basename(written)
    named = [s for s in sources if posixpath.basename(s.name).lower() == base.lower() and s is not includer]
    return max(
        named,
        key=lambda s: (s.name.lower() == exact, nearness(includer.name, s.name), s.name.endswith(base)),
        default=None,
    )


def with_includes(root: Source, sources: Sequence[Source]) -> list[Source]:
    """`root` first, then all of the submission that it includes."""
    found = [root]
    for source in found:
        for _, written in INCLUDE.findall(source.code):
            if (included := resolve(written, source, sources)) and included not in found:
                found.append(included)
    return found
