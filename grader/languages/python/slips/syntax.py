"""Edits that may make a block readable. Most do not, which the compiler tells at little cost."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from grader.languages.python.slips.edits import Candidate, Change, Likelihood, Splice, Text
from grader.languages.python.slips.spelling import closest
from grader.languages.python.slips.wire import Label

_TOKEN = re.compile(r"""#.*|"[^"]*"|'[^']*'|\w+|[-+*/%<>=!&|]+|\S""")
_BRACKETS = ("()", "[]", "{}")
_OPERATORS = (",", ".", " = ", " == ", " + ", " - ", " * ", " % ", " < ", " > ", ":")
# As they are written in other languages, or in haste.
_MEANT = {
    "=": ("==", "!=", "<=", ">=", "+="),
    "==": ("=",),
    "=>": (">=",),
    "=<": ("<=",),
    "<>": ("!=",),
    "!": ("!=", "not "),
    "not": ("-",),
    "&&": ("and",),
    "||": ("or",),
    "++": (" += 1",),
    "--": (" -= 1",),
    "-": ("->",),
    ">": ("->",),
    ";": (":",),
    ".": (",",),
    "else": ("elif",),
}
_QUOTES = str.maketrans("“”‘’【】、。", "\"\"''[],.")


def repairs(text: Text, error: SyntaxError, lines: tuple[int, int]) -> Iterator[Candidate]:
    """`lines` are the first and last of the block."""
    first, last = lines
    code = [line for line in range(first, last + 1) if text.lines[line - 1].strip()[:1] not in ("", "#")]
    at = min(error.lineno or first, last)
    # Python often notices a mistake a line late, and names an open bracket's own line, not its end.
    near = [*[line for line in code if line <= at][::-1][:2], *[line for line in code if line > at][:1]]
    menders = [_Mender(text, line, lines, code) for line in near]
    for mend in (_Mender.line_end, _Mender.indentation, _Mender.tokens, _Mender.brackets, _Mender.quotes):
        yield from (candidate for mender in menders for candidate in mend(mender))
    if "expected an indented block" in error.msg and menders:
        yield from menders[0].missing_body()
    others = (_Mender(text, line, lines, code) for line in code if line not in near)
    yield from (candidate for mender in others for candidate in mender.line_end())
    for mend in (_Mender.braces_in_strings, _Mender.gaps, _Mender.surplus):
        yield from (candidate for mender in menders[:2] for candidate in mend(mender))


class _Mender:
    """For one line."""

    def __init__(self, text: Text, line: int, lines: tuple[int, int], code: list[int]) -> None:
        self._text, self._line, self._lines, self._code = text, line, lines, code
        self._start = text.line_start(line)
        self._tokens = _tokens(text, line)
        self._end = self._tokens[-1].end()
        block = [token[0] for each in code for token in _tokens(text, each)]
        self._words = set(block)
        excess = {pair: block.count(pair[0]) - block.count(pair[1]) for pair in _BRACKETS}
        self._unclosed = [pair[1] for pair, count in excess.items() if count > 0]
        self._unopened = [pair[0] for pair, count in excess.items() if count < 0]

    def _put(
        self, start: int, end: int, texts: Iterable[str], label: Label = "slip-punctuation"
    ) -> list[Candidate]:
        changes = (Change(label, Likelihood.POINTED_AT, (Splice(start, end, new),)) for new in texts)
        return [Candidate(change, self._text, self._line, self._lines) for change in changes]

    def line_end(self) -> Iterator[Candidate]:
        last = self._tokens[-1]
        if last[0] == ":":
            yield from self._put(last.start(), last.start(), self._unclosed)
        else:
            is_head = keyword.iskeyword(self._tokens[0][0]) or last[0] == ")"
            yield from self._put(self._end, self._end, [*self._unclosed, ":"] if is_head else self._unclosed)

    def indentation(self) -> Iterator[Candidate]:
        own = self._text.indent(self._line)
        nearest = sorted(self._code, key=lambda line: abs(line - self._line))
        indents = [self._text.indent(line) for line in nearest]
        deeper = [self._text.indent(line) + "    " for line in self._code if line < self._line][-1:]
        others = [indent for indent in dict.fromkeys([*indents, *deeper, ""]) if indent != own]
        yield from self._put(self._start, self._start + len(own), others, "slip-indentation")

    def tokens(self) -> Iterator[Candidate]:
        line = self._text.source[self._start : self._end]
        if not line.isascii():  # full-width marks, from an input method; strings keep theirs
            plain = _TOKEN.sub(lambda token: _plain(token[0]), line)
            yield from self._put(self._start, self._end, dict.fromkeys([plain, plain.translate(_QUOTES)]))
        for token in self._tokens:
            yield from self._put(*token.span(), _MEANT.get(token[0], ()))
            if keyword.iskeyword(token[0]):  # as `with` for `width`
                yield from self._put(*token.span(), closest(token[0], self._words, 0.75), "slip-spelling")
            elif token[0].isidentifier():
                yield from self._put(*token.span(), _keywords_for(token[0]), "slip-spelling")
        if [token[0] for token in self._tokens[:2]] == ["else", "if"]:
            yield from self._put(self._tokens[0].start(), self._tokens[1].end(), ["elif"], "slip-spelling")

    def brackets(self) -> Iterator[Candidate]:
        for token in reversed(self._tokens):
            yield from self._put(token.end(), token.end(), self._unclosed)
            yield from self._put(token.start(), token.start(), self._unopened)
            if token[0] in "()[]{}" and (self._unclosed or self._unopened):
                yield from self._put(*token.span(), ["", *self._unclosed, *self._unopened])
        for token in self._tokens if self._unopened else ():  # as in `lenwalk)`
            for middle in range(token.start() + 1, token.end()):
                yield from self._put(middle, middle, self._unopened)

    def braces_in_strings(self) -> Iterator[Candidate]:
        for token in self._tokens:
            if token[0][0] in "\"'" and (excess := token[0].count("{") - token[0].count("}")):
                for at in range(token.start() + 1, token.end()):
                    yield from self._put(at, at, ["}" if excess > 0 else "{"])

    def quotes(self) -> Iterator[Candidate]:
        line = self._text.source[self._start : self._text.line_start(self._line + 1) - 1]
        for quote in (quote for quote in "\"'" if line.count(quote) % 2 or line.count(quote * 3) % 2):
            lone = self._start + line.rindex(quote)
            places = sorted(range(self._start, self._start + len(line) + 1), key=lambda at: abs(at - lone))
            yield from self._put(self._start + len(line), self._start + len(line), [quote * 3])
            for at in places[:40]:
                yield from self._put(at, at, [quote])

    def gaps(self) -> Iterator[Candidate]:
        """Two values with nothing between them, or an operator that lacks one."""
        values = ["1", "0", "2", *sorted(word for word in self._words if len(word) == 1 and word.isalpha())]
        if (last := self._tokens[-1][0]) != ":":
            yield from self._put(self._end, self._end, [","] if _ends_value(last) else values)
        if not _is_value(self._tokens[0][0]):
            yield from self._put(self._tokens[0].start(), self._tokens[0].start(), values, "slip-name")
        for left, right in pairwise(self._tokens):
            if _ends_value(left[0]) and _is_value(right[0]):
                yield from self._put(left.end(), right.start(), _OPERATORS)
            elif not _ends_value(left[0]) and not _is_value(right[0]) and right[0] not in "([{-":
                yield from self._put(right.start(), right.start(), values, "slip-constant")

    def surplus(self) -> Iterator[Candidate]:
        for token in self._tokens:
            yield from self._put(*token.span(), [""])
        yield from self._put(
            self._start, self._text.line_start(self._line + 1), [""], "slip-surplus-statement"
        )

    def missing_body(self) -> Iterator[Candidate]:
        text = self._text
        for head in [line for line in self._code if line <= self._line][-2:]:
            if _tokens(text, head)[-1][0] == ":":
                copies = dict.fromkeys(text.lines[line - 1].strip() for line in self._code)
                bodies = [f"{text.indent(head)}    {copy}\n" for copy in copies if not copy.endswith(":")]
                below = text.line_start(head + 1)
                yield from self._put(below, below, bodies, "slip-missing-statement")


def _tokens(text: Text, line: int) -> list[re.Match[str]]:
    found = _TOKEN.finditer(text.source, text.line_start(line), text.line_start(line + 1) - 1)
    return [token for token in found if token[0][0] != "#"]


def _plain(token: str) -> str:
    return token if token[0] in "\"'" else unicodedata.normalize("NFKC", token)


def _keywords_for(word: str) -> list[str]:
    """With a space that was left out, or as it is rightly spelt."""
    starts = [f"{each} {word[len(each) :]}" for each in keyword.kwlist if word.startswith(each)]
    ends = [f"{word[: -len(each)]} {each}" for each in keyword.kwlist if word.endswith(each)]
    return [*closest(word, keyword.kwlist, 0.65), *starts, *ends]


def _is_value(token: str) -> bool:
    is_word = token[-1].isalnum() or token[-1] in "_\"'"
    return is_word and (not keyword.iskeyword(token) or token in ("True", "False", "None"))


def _ends_value(token: str) -> bool:
    return _is_value(token) or token in ")]}"
