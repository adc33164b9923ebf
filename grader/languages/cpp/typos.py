"""Every way to undo one typo in a line, the most like the rest of the student's code first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from grader.languages.cpp.lexing import KEYWORDS, WORD
from grader.languages.cpp.syntax import Change

TOKEN = re.compile(
    r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n]){1,4}'|\w++|<<|>>|->|::|&&|\|\||\+\+|--|[-+*/%=!<>]=|\S"""
)
STANDARD_NAMES = WORD.findall(
    """include define new delete explicit main std cout cin cerr endl string vector stack queue deque pair
    ifstream ofstream printf scanf fprintf fscanf fopen fclose malloc calloc realloc free memset NULL size_t
    size length empty push pop top front back push_back pop_back begin end first second resize assign clear
    reverse getline"""
)
_SIGNS = ";,.:()[]{}<>=+-*&|!?%/\"'#"
_OPERATORS = ("<<", ">>", "->", "::", "==", "<=", ">=", "!=", "&&", ".")
_LONGEST_LINE = 200
_NAMES_TRIED = 12
# What a line is charged for each thing that no other line has.
_NEW_PHRASE, _NEW_SHAPE, _NEW_WORD, _UNPAIRED = 1, 2, 4, 6


class Habits:
    """The words of some code, and the runs of two or three tokens in it."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self._phrases: set[tuple[str, ...]] = set()
        for line in lines:
            tokens = TOKEN.findall(line)
            self.words.update(filter(str.isidentifier, tokens))
            self._phrases.update(_phrases(tokens), _phrases(list(map(_kind, tokens))))

    def knows(self, word: str) -> bool:
        return word in self.words or word in KEYWORDS or word in STANDARD_NAMES

    def oddness(self, line: str, surplus: dict[str, int]) -> int:
        """`surplus` tells, for each pair of brackets, how many the other lines leave open."""
        tokens = TOKEN.findall(line)
        unpaired = sum(
            abs(count + tokens.count(pair[0]) - tokens.count(pair[1])) for pair, count in surplus.items()
        )
        unpaired += tokens.count('"') + tokens.count("'")
        return (
            _NEW_PHRASE * sum(each not in self._phrases for each in _phrases(tokens))
            + _NEW_SHAPE * sum(each not in self._phrases for each in _phrases(list(map(_kind, tokens))))
            + _NEW_WORD * sum(not self.knows(token) for token in tokens if token.isidentifier())
            + _UNPAIRED * unpaired
        )


def _kind(token: str) -> str:
    is_operand = token not in KEYWORDS and (token[0].isalnum() or token[0] == "_" or token[-1] in "\"'")
    return "operand" if is_operand and token not in "\"'" else token


def _phrases(tokens: list[str]) -> list[tuple[str, ...]]:
    padded = ["\n", *tokens, "\n"]
    return [*pairwise(padded), *zip(padded, padded[1:], padded[2:], strict=False)]


def undoings(line: str, names: list[str], habits: Habits) -> Iterator[Change]:
    """`names` are variables that may have been left out."""
    if len(line.strip()) > _LONGEST_LINE or len(line) > 2 * _LONGEST_LINE:
        return
    tokens = list(TOKEN.finditer(line))
    for token in tokens:
        start, end = token.span()
        is_known = habits.knows(token[0])
        if token[0].isidentifier() and not is_known:
            yield from _in_word(line, start, end, habits)
        if not is_known and (len(token[0]) == 1 or (not token[0][0].isalpha() and token[0][0] not in "\"'")):
            yield from _in_sign(line, start, end)
        yield start, end, ""
        yield from ((end, end, sign) for sign in (*_SIGNS, " <<", " >>"))
    for before, after in pairwise(tokens):
        if _kind(before[0]) != "operand" and _kind(after[0]) != "operand":
            yield from ((after.start(), after.start(), name) for name in (*names[:_NAMES_TRIED], "0", "1"))
    if tokens:
        yield from ((tokens[0].start(), tokens[0].start(), text) for text in (*"#{}*", *names[:_NAMES_TRIED]))
    # A missing quote throws out the tokens after it.
    for quote in (each for each in "\"'" if line.count(each) % 2):
        yield from ((at, at, quote) for at in range(len(line)))


def _in_sign(line: str, start: int, end: int) -> Iterator[Change]:
    yield from ((start, end, operator) for operator in _OPERATORS)
    for at in range(start, min(end, start + 3)):
        yield at, at + 1, ""
        yield from ((at, at + 1, sign) for sign in _SIGNS + "01")
        yield from _swaps(line, at)


def _in_word(line: str, start: int, end: int, habits: Habits) -> Iterator[Change]:
    """An unknown word may be two that are glued together, or lie partly in the next."""
    yield from _swaps(line, start)
    yield from _swaps(line, end - 1)
    for at in range(start, end):
        if habits.knows(line[start:at]) or habits.knows(line[at + 1 : end]) or habits.knows(line[at:end]):
            yield from ((at, at + cut, sign) for sign in " ([.,=;)" for cut in (0, 1))


def _swaps(line: str, at: int) -> Iterator[Change]:
    for first in (at - 1, at):
        if 0 <= first < len(line) - 1:
            yield first, first + 2, line[first + 1] + line[first]
