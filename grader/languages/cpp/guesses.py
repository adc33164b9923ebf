"""Small changes that might make a compile error go away, the likeliest first. Each stays within one line."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct

from grader.languages.cpp import braces
from grader.languages.cpp.lexing import KEYWORDS, WORD
from grader.languages.cpp.repairs import Flaw
from grader.languages.cpp.source import Source
from grader.languages.cpp.syntax import Span
from grader.languages.cpp.typos import STANDARD_NAMES, TOKEN, Habits, undoings

PUNCTUATION, BRACKETS, BRACES = "slip-in-punctuation", "slip-in-brackets", "slip-in-braces"
SPELLING, TYPES, SURPLUS = "slip-in-spelling", "slip-in-types", "slip-in-surplus"

_QUOTED = re.compile(r"'([^' ]{1,80})'")
_SYNTAX_ERROR = re.compile(r"expected|stray|missing|extended character|extraneous")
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
_MOST_NAMES, _MOST_LINES = 2000, 5000


class Guess(Struct, frozen=True):
    source: Source
    start: int
    end: int
    text: str
    label: str

    @property
    def line(self) -> int:
        return self.source.lines.number(self.start)


class Guesser:
    def __init__(self, flaw: Flaw, source: Source, sources: Sequence[Source]) -> None:
        self._flaw, self._source, self._sources = flaw, source, sources
        self._quoted = _QUOTED.findall(flaw.text)
        earlier = (line for line in range(flaw.reported - 1, 0, -1) if self._code(line).strip())
        self._previous = next(earlier, flaw.reported)
        self._lines = list(dict.fromkeys([flaw.reported, self._previous, flaw.line]))

    @property
    def region(self) -> Span:
        """What must parse: the function with the error, or else the whole file."""
        function, lines = self._flaw.function, self._source.lines
        if not function or self._flaw.line <= lines.number(function.body[0]):
            return 0, len(self._source.code)
        first, last = lines.number(function.span[0]), lines.number(function.span[1] - 1)
        if not self._code(last + 1).strip():
            last += 1  # its closing brace may belong there
        return lines.span(first)[0], lines.span(last)[1]

    @property
    def is_prose(self) -> bool:
        """Such as "I have no idea"."""
        words = self._bare(self._flaw.line).replace("?", " ").replace(",", " ").split()
        return len(words) >= 3 and all(word.isalpha() and word not in KEYWORDS for word in words[:3])

    def usual_mistakes(self) -> Iterator[Guess]:
        yield from self._wide_punctuation()
        yield from self._braces()
        if _SYNTAX_ERROR.search(self._flaw.text) or not self._flaw.function:
            yield from self._semicolons()
        if _UNKNOWN_NAME.search(self._flaw.text):
            steps = [self._spellings(self._quoted[:2]), self._declarations()]
            yield from chain.from_iterable(reversed(steps) if "'std::" in self._flaw.text else steps)
        yield from self._types()
        yield from self._spellings(())

    def last_resort(self) -> Iterator[Guess]:
        """To take the line out, unless it is all that its function holds."""
        function, (start, end) = self._flaw.function, self._source.lines.span(self._flaw.line)
        opened, closed = function.body if function else (0, len(self._source.bare))
        if WORD.search(self._source.bare[opened:start] + self._source.bare[end:closed]):
            yield Guess(self._source, start, end, "", SURPLUS)

    def _code(self, line: int) -> str:
        return self._source.code[slice(*self._source.lines.span(line))]

    def _bare(self, line: int) -> str:
        return self._source.bare[slice(*self._source.lines.span(line))]

    def _tokens(self, line: int) -> list[re.Match[str]]:
        return list(TOKEN.finditer(self._source.code, *self._source.lines.span(line)))[:_MOST_TOKENS]

    def _insert(self, at: int, text: str, label: str) -> Guess:
        return Guess(self._source, at, at, text, label)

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
            if (text := TOKEN.sub(narrowed, code)) != code:
                yield Guess(
                    self._source, self._end_of(line) - len(code), self._end_of(line), text, PUNCTUATION
                )

    @cached_property
    def _habits(self) -> Habits:
        """Of all lines but the suspect ones."""
        numbered = (
            (source, *each) for source in self._sources for each in enumerate(source.code.split("\n"), 1)
        )
        lines = (
            text for source, line, text in numbered if source is not self._source or line not in self._lines
        )
        return Habits(islice(lines, _MOST_LINES))

    def typos(self) -> list[Guess]:
        region = self._source.bare[slice(*self.region)]
        names = list(dict.fromkeys(self._names_nearby()))
        ranked = []
        for line in self._lines:
            code, bare, start = self._code(line), self._bare(line), self._source.lines.span(line)[0]
            surplus = {pair: _left_open(region, pair) - _left_open(bare, pair) for pair in _PAIRS}
            before = self._habits.oddness(code, surplus)
            for first, last, text in undoings(code, names, self._habits):
                gain = self._habits.oddness(code[:first] + text + code[last:], surplus) - before
                distance = (
                    abs(first - self._flaw.column) if line == self._flaw.reported else len(code) - first
                )
                guess = Guess(
                    self._source, start + first, start + last, text, _label(code[first:last] + text)
                )
                ranked.append((gain + min(distance, 24) / 8, guess))
        return [guess for _, guess in sorted(ranked, key=lambda each: each[0])]

    def _names_nearby(self) -> list[str]:
        function = self._flaw.function
        own = {each.name for each in (*function.parameters, *function.locals)} if function else set()
        own |= {each.name for each in self._source.syntax.globals}
        lines = (self._flaw.reported + step for step in (0, -1, 1, -2, 2, -3, -4))
        return [word for line in lines for word in WORD.findall(self._bare(line)) if word in own]

    def _braces(self) -> Iterator[Guess]:
        start, end = self.region
        text, first = self._source.bare[start:end], self._source.lines.number(start)
        if not (surplus := _left_open(text, "{}")):
            return
        lines = text.split("\n")
        suspect = first + braces.first_disagreement(lines)
        before = next((line for line in range(suspect - 1, first, -1) if self._bare(line).strip()), first)
        if surplus > 0:
            yield from self._closings(before, suspect)
        else:
            yield from self._openings(first, suspect)

    def _closings(self, before: int, suspect: int) -> Iterator[Guess]:
        code = self._bare(suspect).strip()
        ends_a_do_loop = code.startswith("while") and code.endswith(";")
        ends_a_type = re.fullmatch(r"[\w ,*]*;", code)
        if code.startswith("else") or ends_a_do_loop or ends_a_type:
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
                yield self._insert(self._end_of(line), ";", PUNCTUATION)

    def _spellings(self, named: Sequence[str]) -> Iterator[Guess]:
        """Of the names that the compiler does not know or, without any, of those that no other line has."""
        habits = self._habits
        words = [token for line in self._lines for token in self._tokens(line) if token[0].isidentifier()]
        vocabulary = [
            *KEYWORDS,
            *STANDARD_NAMES,
            *(word for word, _ in habits.words.most_common(_MOST_NAMES)),
        ]
        vocabulary += [token[0] for token in words]
        suggested = re.findall(r"did you mean '(\w+)'", self._flaw.text) if named else []
        for token in words:
            if token[0] in named[:1] or (token[0] in named[1:] and not suggested):
                for meant in _close_to(token[0], vocabulary) + suggested:
                    # If it is used again, then its declaration is what is misspelt.
                    if habits.knows(token[0]) and habits.words[meant] <= 1 and meant not in KEYWORDS:
                        yield from self._respelt(meant, token[0])
                    yield self._replace(token, meant, SPELLING)
            elif not named and not habits.knows(token[0]):
                likeliest = _close_to(token[0], vocabulary)[:1]
                known = (each for each in likeliest if habits.knows(each) or each in self._quoted)
                yield from (self._replace(token, meant, SPELLING) for meant in known)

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
                yield self._insert(self._flaw.function.span[0], f"{head}; ", TYPES)
            elif token[0] in STANDARD_NAMES and self._source.includes:
                last = self._source.lines.number(self._source.includes[-1].end())
                yield self._insert(self._source.lines.span(last + 1)[0], "using namespace std; ", TYPES)
                yield self._insert(token.start(), "std::", TYPES)
            elif self._source.code[token.end() : token.end() + 80].lstrip().startswith("="):
                yield from (self._insert(token.start(), text, TYPES) for text in ("int ", "auto "))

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


def _left_open(text: str, pair: str) -> int:
    return text.count(pair[0]) - text.count(pair[1])


def _label(changed: str) -> str:
    if not changed.strip() or changed.isalnum():
        return SPELLING
    if set(changed) & set("()[]"):
        return BRACKETS
    return BRACES if set(changed) & set("{}") else PUNCTUATION


def _close_to(word: str, vocabulary: list[str]) -> list[str]:
    """The same but for case, or the same letters in another order, before any that are only similar."""
    others = [
        each for each in dict.fromkeys(sorted(vocabulary)) if each != word and abs(len(each) - len(word)) < 3
    ]
    same = [each for each in others if sorted(each.lower()) == sorted(word.lower())]
    return list(dict.fromkeys(same + get_close_matches(word[:40], others, n=3, cutoff=0.6)))[:3]
