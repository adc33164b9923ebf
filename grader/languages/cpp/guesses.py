"""Small changes that might make a compile error go away, the likeliest first. Each stays within one line."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from grader.languages.cpp import braces
from grader.languages.cpp.building import Flaw
from grader.languages.cpp.lexing import KEYWORDS, WORD
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Span

PUNCTUATION, BRACKETS, BRACES = "slip-in-punctuation", "slip-in-brackets", "slip-in-braces"
SPELLING, TYPES, SURPLUS = "slip-in-spelling", "slip-in-types", "slip-in-surplus"

_TOKEN = re.compile(
    r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n]){1,4}'|\w++|<<|>>|->|::|&&|\|\||\+\+|--|=>|=<|<>|[-+*/%=!<>]=|\S"""
)
_QUOTED = re.compile(r"'([^' ]{1,80})'")
_SYNTAX_ERROR = re.compile(r"expected|stray|missing|extended character|extraneous")
_STANDARD_NAMES = WORD.findall(
    """include define new delete std cout cin cerr endl string vector stack queue deque pair ifstream ofstream
    printf scanf fprintf fscanf fopen fclose malloc calloc realloc free memset NULL size_t size length empty
    push pop top front back push_back pop_back begin end first second resize assign clear reverse getline"""
)
_CONFUSED = {
    ",": [";"],
    ";": [",", ":"],
    ":": [";", "::"],
    ".": ["->", ",", "::"],
    "->": ["."],
    "::": [":", "."],
    "<<": [">>"],
    ">>": ["<<"],
    "<": ["<<"],
    ">": [">>"],
    "=": ["=="],
    "==": ["="],
    "=>": [">="],
    "=<": ["<="],
    "<>": ["!="],
}
_UNKNOWN_NAME = re.compile(
    r"declared|does not name|unknown type|no member|not a member|directive|namespace-name"
)
# What to look for, what to make of it, and the words of an error that call for it.
_REWRITES = (
    (re.compile(r'"(\\?.)"'), r"'\1'", "pointer|conver|operator"),
    (re.compile(r"'([^'\\]{2,})'"), r'"\1"', "pointer|conver|operator"),
    (re.compile(r"((?:\.|->)\w++)(?! *\()"), r"\1()", "function"),
    (re.compile(r"(?<=[(, ])(\w++), *(\w++)(?=[,)])"), r"\2, \1", "conver|bind|matching|initiali"),
    (re.compile(r"(?<=[(,]) *(\w++)(?=[,)])"), r"&\1", r"\*"),
    (re.compile(r"(?<=[(,]) *[&*](\w++)(?=[,)])"), r"\1", r"\*"),
)
_VALUE = re.compile(r"(?:(?<=[^=!<>]= )|(?<=\w=)|(?<=return ))[^=;][^;]*+")
_PAIRS = ("()", "[]", "{}")
_CURLY_QUOTES = str.maketrans("“”‘’。【】", "\"\"''.[]")
_MOST_TOKENS = 120  # of one line
_MOST_NAMES = 2000


class Guess(Struct, frozen=True):
    source: Source
    start: int
    end: int
    text: str
    label: str
    is_sure: bool = False  # if it compiles, no other guess is worth a try

    @property
    def line(self) -> int:
        return self.source.lines.number(self.start)


class Guesser:
    def __init__(self, flaw: Flaw, source: Source, sources: Sequence[Source]) -> None:
        self._flaw, self._source, self._sources = flaw, source, sources
        self._quoted = _QUOTED.findall(flaw.text)
        earlier = (line for line in range(flaw.line - 1, 0, -1) if self._code(line).strip())
        self._previous = next(earlier, flaw.line)
        self._lines = list(dict.fromkeys([flaw.line, self._previous]))

    @property
    def region(self) -> Span:
        """What must parse: the function with the error, or else the whole file."""
        function, lines = self._flaw.function, self._source.lines
        if not function or self._flaw.line <= lines.number(function.body[0]):
            return 0, len(self._source.code)
        return lines.span(lines.number(function.span[0]))[0], lines.span(lines.number(function.span[1] - 1))[
            1
        ]

    def guesses(self, parses: bool) -> Iterator[Guess]:
        """`parses` says that the parser sees nothing wrong in the region."""
        yield from self._wide_punctuation()
        yield from self._quotes()
        yield from self._brackets()
        yield from self._braces()
        is_syntax = bool(_SYNTAX_ERROR.search(self._flaw.text))
        if is_syntax or not parses:
            yield from self._semicolons()
        yield from self._spellings()
        yield from self._declarations()
        if not is_syntax:
            yield from self._types()
            yield from self._confusions()
        if is_syntax or not parses:
            yield from self._punctuation()
        yield from self._surplus()

    def _surplus(self) -> Iterator[Guess]:
        """Not if that is all that its function holds."""
        function, (start, end) = self._flaw.function, self._source.lines.span(self._flaw.line)
        opened, closed = function.body if function else (0, len(self._source.bare))
        if WORD.search(self._source.bare[opened:start] + self._source.bare[end:closed]):
            yield Guess(self._source, start, end, "", SURPLUS)

    def _code(self, line: int) -> str:
        return self._source.code[slice(*self._source.lines.span(line))]

    def _bare(self, line: int) -> str:
        return self._source.bare[slice(*self._source.lines.span(line))]

    def _tokens(self, line: int) -> list[re.Match[str]]:
        return list(_TOKEN.finditer(self._source.code, *self._source.lines.span(line)))[:_MOST_TOKENS]

    def _insert(self, at: int, text: str, label: str, is_sure: bool = False) -> Guess:
        return Guess(self._source, at, at, text, label, is_sure)

    def _replace(self, token: re.Match[str], text: str, label: str) -> Guess:
        return Guess(self._source, *token.span(), text, label)

    def _end_of(self, line: int) -> int:
        return self._source.lines.span(line)[0] + len(self._code(line).rstrip())

    def _wide_punctuation(self) -> Iterator[Guess]:
        """Typed on a Chinese keyboard, or pasted from a word processor."""

        def narrowed(token: re.Match[str]) -> str:
            is_literal = token[0][0] in "\"'"
            return (
                token[0] if is_literal else unicodedata.normalize("NFKC", token[0].translate(_CURLY_QUOTES))
            )

        for line in self._lines:
            code = self._code(line).rstrip()
            if (text := _TOKEN.sub(narrowed, code)) != code:
                yield Guess(
                    self._source, self._end_of(line) - len(code), self._end_of(line), text, PUNCTUATION, True
                )

    def _quotes(self) -> Iterator[Guess]:
        if not (found := re.search(r"missing terminating '?([\"'])", self._flaw.text)):
            return
        start, code = self._source.lines.span(self._flaw.line)[0], self._code(self._flaw.line)[:400]
        ends = re.finditer(r"(?<! ) *(?:<<|;|\) *[;{]?$|\) *(?:&&|\|\|)|, *\w| [?:] )|(?<='.)", code)
        starts = re.finditer(r"(?:<<|[(=,?:]|return) *", code)
        places = [*(each.start() for each in ends), *(each.end() for each in starts)]
        yield from (self._insert(start + at, found[1], PUNCTUATION) for at in places)

    def _brackets(self) -> Iterator[Guess]:
        region = self._source.bare[slice(*self.region)]
        surplus = {pair: region.count(pair[0]) - region.count(pair[1]) for pair in _PAIRS}
        short = [pair[count > 0] for pair, count in surplus.items() if count]
        extra = [pair[count < 0] for pair, count in surplus.items() if count]
        for line in self._lines if len(short) > 1 else ():  # one kind was typed for another
            wrong = (token for token in self._tokens(line) if token[0] in extra)
            yield from (self._replace(token, each, BRACKETS) for token in wrong for each in short)
        for pair in (each for each in _PAIRS[:2] if surplus[each]):
            near = range(max(1, self._flaw.line - 4), self._flaw.line + 4)
            lines = [
                line for line in near if self._bare(line).count(pair[0]) != self._bare(line).count(pair[1])
            ]
            for line in sorted(lines, key=lambda line: abs(line - self._flaw.line)):
                yield from self._in_line(line, pair, surplus[pair] > 0, BRACKETS)

    def _in_line(self, line: int, pair: str, is_open: bool, label: str) -> Iterator[Guess]:
        """The missing one at each place, the last first if it closes; or one fewer of the other."""
        tokens = self._tokens(line)
        doubled = [after for before, after in pairwise(tokens) if before[0] == after[0] == pair[not is_open]]
        yield from (self._replace(token, "", label) for token in doubled)
        if is_open:
            yield from (self._insert(token.end(), pair[1], label) for token in reversed(tokens))
        else:
            yield from (self._insert(token.start(), pair[0], label) for token in tokens[1:])
            glued = (token for token in tokens if token[0].isidentifier() and not self._is_known(token[0]))
            for token in glued:  # without its bracket, Wall(pos) is one word
                cuts = (cut for cut in range(len(token[0]) - 1, 0, -1) if self._is_known(token[0][:cut]))
                yield from (self._insert(token.start() + cut, pair[0], label) for cut in cuts)
        yield from (self._replace(token, "", label) for token in tokens if token[0] == pair[not is_open])

    def _is_known(self, word: str) -> bool:
        return word in KEYWORDS or word in _STANDARD_NAMES or self._counts[word] > 1

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(word for source in self._sources for word in WORD.findall(source.with_directives))

    def _braces(self) -> Iterator[Guess]:
        start, end = self.region
        text, first = self._source.bare[start:end], self._source.lines.number(start)
        if not (surplus := text.count("{") - text.count("}")):
            return
        lines = text.split("\n")
        suspect = first + braces.first_disagreement(lines)
        before = next((line for line in range(suspect - 1, first, -1) if self._bare(line).strip()), first)
        if surplus > 0:
            yield from self._closings(before, suspect)
        else:
            yield from self._openings(first, suspect)
        for line in dict.fromkeys([before, suspect, *self._lines]):
            yield from self._in_line(line, "{}", surplus > 0, BRACES)
        for line in range(first, first + min(len(lines), 300)):  # the indentation was no guide
            if self._bare(line).rstrip().endswith(";" if surplus > 0 else (")", "else", "do")):
                yield self._insert(self._end_of(line), " }" if surplus > 0 else " {", BRACES)

    def _closings(self, before: int, suspect: int) -> Iterator[Guess]:
        code = self._bare(suspect).strip()
        if code.startswith("else") or (
            code == ";"
            or (code.startswith("while") and code.endswith(";"))
            or re.fullmatch(r"[\w ,*]+;", code)
        ):
            yield self._insert(self._tokens(suspect)[0].start(), "} ", BRACES)
        is_free = before + 1 <= len(self._source.lines) and not self._code(before + 1).strip()
        is_open_in_line = "{" in self._bare(before) and not self._bare(before).rstrip().endswith("{")
        at = (
            self._source.lines.span(before + 1)[0]
            if is_free and not is_open_in_line
            else self._end_of(before)
        )
        yield from (self._insert(at, text, BRACES) for text in (" }", " };"))

    def _openings(self, first: int, suspect: int) -> Iterator[Guess]:
        """The block starts after the nearest line that is indented as its closing brace is."""
        indent = braces.indentation(self._bare(suspect))
        above = (line for line in range(suspect - 1, first - 1, -1) if self._bare(line).strip())
        head = next((line for line in above if braces.indentation(self._bare(line)) <= indent), None)
        if head and not self._bare(head).rstrip().endswith(("{", "}", ";")):
            yield self._insert(self._end_of(head), " {", BRACES)
        if self._bare(suspect).strip() == "}":
            yield self._replace(self._tokens(suspect)[0], "", BRACES)

    def _semicolons(self) -> Iterator[Guess]:
        named_first = self._tokens(self._flaw.line)[:1]
        is_before = named_first and named_first[0][0] in self._quoted
        for line in reversed(self._lines) if is_before else self._lines:
            if not self._bare(line).rstrip().endswith((";", "{", ",")) and self._bare(line).strip():
                yield self._insert(self._end_of(line), ";", PUNCTUATION, is_sure=True)

    def _spellings(self) -> Iterator[Guess]:
        words = [token for line in self._lines for token in self._tokens(line) if token[0].isidentifier()]
        named = [token for token in words if token[0] in self._quoted[:2] and token[0] not in KEYWORDS]
        named += [token for token in words if self._quoted[:1] and f"#{token[0]}" in self._flaw.text]
        vocabulary = [
            *KEYWORDS,
            *_STANDARD_NAMES,
            *(word for word, _ in self._counts.most_common(_MOST_NAMES)),
        ]
        is_unknown = _UNKNOWN_NAME.search(self._flaw.text)
        rare = [token for token in words if not self._is_known(token[0]) and token not in named]
        for token in (named if is_unknown else []) + [
            each for each in named + rare if not self._is_known(each[0])
        ]:
            suggested = re.findall(r"did you mean '([\w:]+)'", self._flaw.text) if token in named else []
            for meant in [*_close_to(token[0], vocabulary), *suggested]:
                # The declaration may be what is misspelt, and then it is the only place with that spelling.
                if self._counts[meant] == 1 and not self._is_known(meant):
                    yield from self._respelt(meant, token[0])
                yield self._replace(token, meant, SPELLING)

    def _respelt(self, word: str, meant: str) -> Iterator[Guess]:
        for source in self._sources:
            found = (each for each in WORD.finditer(source.with_directives) if each[0] == word)
            yield from (Guess(source, *each.span(), meant, SPELLING) for each in found)

    def _declarations(self) -> Iterator[Guess]:
        """A name that is used without its type, its namespace or its prototype."""
        tokens = self._tokens(self._flaw.line) if _UNKNOWN_NAME.search(self._flaw.text) else []
        for token in (each for each in tokens if each[0] in self._quoted[:1]):
            start = self._source.lines.span(self._flaw.line)[0]
            later = [f for f in self._source.syntax.functions if f.name == token[0] and f.at > start]
            if later and self._flaw.function:
                head = " ".join(self._source.code[later[0].span[0] : later[0].body[0]].split())
                yield self._insert(self._flaw.function.span[0], f"{head}; ", TYPES, is_sure=True)
            elif token[0] in _STANDARD_NAMES and self._source.includes:
                last = self._source.lines.number(self._source.includes[-1].end())
                yield self._insert(token.start(), "std::", TYPES)
                yield self._insert(self._source.lines.span(last + 1)[0], "using namespace std; ", TYPES)
            elif self._source.code[token.end() : token.end() + 80].lstrip().startswith("="):
                yield from (self._insert(token.start(), text, TYPES) for text in ("int ", "auto "))

    def _confusions(self) -> Iterator[Guess]:
        tokens = [token for line in self._lines for token in self._tokens(line) if token[0] in _CONFUSED]
        tokens.sort(key=lambda token: token[0] not in self._flaw.text.replace("::", ""))
        for token in tokens:
            if not _SYNTAX_ERROR.search(self._flaw.text) and token[0] in ",;:":
                continue
            yield from (self._replace(token, text, PUNCTUATION) for text in _CONFUSED[token[0]])

    def _types(self) -> Iterator[Guess]:
        """A missing cast, call or pointer sign; a character in the wrong quotes; two arguments swapped."""
        start, end = self._source.lines.span(self._flaw.line)
        wanted = re.search(r"conversion from .* to '([\w:* ]+)'|assigning to '([\w:* ]+)'", self._flaw.text)
        if wanted and (value := _VALUE.search(self._source.code, start, min(end, start + 400))):
            yield self._replace(value, f"({wanted[1] or wanted[2]})({value[0]})", TYPES)
        for pattern, template, sign in _REWRITES:
            if re.search(sign, self._flaw.text):
                found = list(pattern.finditer(self._source.code, start, min(end, start + 400)))
                yield from (self._replace(each, each.expand(template), TYPES) for each in found)

    def _punctuation(self) -> Iterator[Guess]:
        tokens = [token for line in self._lines for token in self._tokens(line)]
        tokens.sort(key=lambda token: token[0] not in self._quoted[-1:])  # "expected X before Y"
        yield from (
            self._replace(b, "", PUNCTUATION)
            for a, b in pairwise(self._tokens(self._flaw.line))
            if a[0] == b[0]
        )
        for token in tokens:
            streams = [
                each for each in ("<<", ">>") if each in self._code(self._source.lines.number(token.start()))
            ]
            for text in (
                *streams,
                *(each for each in self._quoted[:-1] if each in ",;:"),
                ",",
                ";",
                ":",
                "=",
            ):
                yield self._insert(token.start(), f"{text} ", PUNCTUATION)
            yield from (self._replace(token, text, PUNCTUATION) for text in _CONFUSED.get(token[0], ()))
        yield from (
            self._insert(self._end_of(line), text, PUNCTUATION) for line in self._lines for text in ":,"
        )
        yield from (self._replace(token, "", PUNCTUATION) for token in tokens if not token[0][0].isalnum())


def _close_to(word: str, vocabulary: list[str]) -> list[str]:
    """The same but for case, or the same letters in another order, before any that are only similar."""
    others = [
        each for each in dict.fromkeys(sorted(vocabulary)) if each != word and abs(len(each) - len(word)) < 3
    ]
    same = [each for each in others if sorted(each.lower()) == sorted(word.lower())]
    return list(dict.fromkeys(same + get_close_matches(word[:40], others, n=3, cutoff=0.6)))[:3]
