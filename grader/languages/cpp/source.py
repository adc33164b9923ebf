"""A hand-in's C and C++ files, as text and as the confined parser reads them."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from functools import cached_property
from typing import TypeVar

import msgspec

from grader.api.outline import Import, Outline
from grader.api.program import Files, Limits
from grader.core.model import Place
from grader.core.text import as_text, clean, source_text
from grader.languages.cpp import lexing
from grader.languages.cpp.syntax import CountErrors, Function, Parse, ParserInput, Syntax
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox

MAIN_NAMES = ("main", "_tmain", "wmain")
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^/]*+|__MACOSX|CMakeFiles)(?:/|$)")
_PARSER = Policy("grader.languages.cpp.parser")
_PARSER_LIMITS = Limits(cpu_seconds=1, wait_seconds=10)
_MOST_INCLUDES = 3000
_Reply = TypeVar("_Reply")


class UnreadableError(Exception):
    """The files are past a limit, or the parser crashed on them."""


class Source:
    """`code` lacks the comments; `bare` lacks literals and directives too. All offsets and lines agree."""

    syntax: Syntax  # `parse` sets it

    def __init__(self, index: int, name: str, text: str, is_gbk: bool = False) -> None:
        self.index, self.name, self.text, self.is_gbk = index, name, text, is_gbk
        suffix = posixpath.splitext(name)[1].lower()
        self.is_header, self.is_c = not suffix.startswith(".c"), suffix == ".c"
        self.lines = lexing.Lines(text)
        self.code = lexing.without_comments(text)
        self.with_directives = lexing.ODD_SPACE.sub(" ", lexing.without_literals(self.code))
        self.bare = lexing.without_directives(self.with_directives)
        self.macros = lexing.macros(self.with_directives, self.lines)
        self.includes = list(lexing.INCLUDE.finditer(self.code))

    @cached_property
    def words(self) -> set[str]:
        return set(lexing.WORD.findall(" ".join([self.bare, *(macro.body for macro in self.macros)])))

    @cached_property
    def literals(self) -> list[re.Match[str]]:
        return list(lexing.literals(self.code))

    @cached_property
    def compares_digits(self) -> bool:
        return any(found[0] in ("'0'", "'1'") for found in self.literals)

    @cached_property
    def outline(self) -> Outline:
        imports = tuple(Import(found[2].strip(), self.lines.number(found.end(2))) for found in self.includes)
        return Outline(self.name, tuple(self.syntax.definitions), imports)

    @cached_property
    def main(self) -> Function | None:
        return next((f for f in self.syntax.functions if f.name in MAIN_NAMES and not f.owner), None)

    def ignoring(self, lines: Collection[int]) -> "Source":
        """The same file, for the parser to read without these lines."""
        other = Source(self.index, self.name, self.text, self.is_gbk)
        numbered = enumerate(self.with_directives.split("\n"), 1)
        other.with_directives = "\n".join(
            lexing.blank(text) if line in lines else text for line, text in numbered
        )
        return other

    def function_at(self, line: int) -> Function | None:
        """The one whose lines, from its head to its last brace, include this one."""
        start, end = self.lines.span(line)
        return next((f for f in self.syntax.functions if f.span[0] <= end and start < f.span[1]), None)

    def place(self, line: int) -> Place:
        start, end = self.lines.span(line)
        return Place(self.name, line, clean(self.text[start:end].strip(), 200))

    def place_at(self, offset: int) -> Place:
        return self.place(self.lines.number(offset))


def read_sources(files: Files, suffixes: tuple[str, ...], sandbox: Sandbox) -> list[Source]:
    names = sorted(name for name in files if name.lower().endswith(suffixes) and not _CLUTTER.search(name))
    sources = [
        Source(index, name, source_text(files[name]).replace("\x1a", " "), _is_gbk(files[name]))
        for index, name in enumerate(names)
    ]
    if sum(len(source.includes) for source in sources) > _MOST_INCLUDES:
        raise UnreadableError("too many includes")
    parse(sources, sources, sandbox)
    return sources


def _is_gbk(data: bytes) -> bool:
    return not data.isascii() and as_text(data).encode("gb18030", "replace") == data


def parse(sources: Sequence[Source], everything: Sequence[Source], sandbox: Sandbox) -> None:
    shared = {
        macro.name for each in everything if each.is_header for macro in each.macros if macro.body != "0"
    }
    texts = []
    for source in sources:
        defined = shared | {macro.name for macro in source.macros if macro.body != "0"}
        defined |= set() if source.is_c else {"__cplusplus"}
        texts.append(
            ParserInput(lexing.as_compiled(source.with_directives, defined), source.macros, source.is_c)
        )
    for source, syntax in zip(sources, _ask(sandbox, Parse(texts), Syntax), strict=True):
        source.syntax = syntax


def count_errors(texts: list[ParserInput], sandbox: Sandbox) -> list[int]:
    return _ask(sandbox, CountErrors(texts), int)


def _ask(sandbox: Sandbox, request: Parse | CountErrors, reply: type[_Reply]) -> list[_Reply]:
    if not request.files:
        return []
    sizes = [len(file.text) + 100 * len(file.macros) for file in request.files]
    with closing(sandbox.start(_PARSER, {})) as child:
        exchange = child.ask(msgspec.msgpack.encode(request), sizes, _PARSER_LIMITS)
    if exchange.fault:
        raise UnreadableError(exchange.noise[-300:])
    return [msgspec.msgpack.decode(each, type=reply) for each in exchange.replies]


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
    named = [s for s in sources if s.name.rpartition("/")[2].lower() == base.lower() and s is not includer]
    return max(
        named,
        key=lambda s: (s.name.lower() == exact, nearness(includer.name, s.name), s.name.endswith(base)),
        default=None,
    )


def inclusions(sources: Sequence[Source]) -> dict[Source, list[Source]]:
    """For each: itself first, then all of the submission that it includes, however indirectly."""
    direct = {s: [resolve(include[2], s, sources) for include in s.includes] for s in sources}
    closures = {}
    for root in sources:
        found, seen = [root], {root, None}
        for source in found:
            fresh = [each for each in dict.fromkeys(direct[source]) if each and each not in seen]
            found += fresh
            seen.update(fresh)
        closures[root] = found
    return closures
