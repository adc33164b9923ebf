"""Source code as Pygments' tokens, line by line, for highlighting and for comparing."""

from functools import cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import TextLexer, find_lexer_class_for_filename
from pygments.lexers.c_cpp import CFamilyLexer, CppLexer
from pygments.token import _TokenType

from grader.core.text import clean, source_text

MOST_LINES = 5000
_MOST_BYTES = 200_000
_LONGEST_LINE = 500

Tokens = list[tuple[_TokenType, str]]


def token_lines(name: str, content: bytes) -> list[Tokens]:
    """Of the start of a file that is past the limits."""
    source = source_text(content[:_MOST_BYTES]).removesuffix("\n").split("\n")[:MOST_LINES]
    text = "".join(clean(line.rstrip(), _LONGEST_LINE) + "\n" for line in source)
    lexer = _lexer(PurePosixPath(name).suffix.lower())
    if isinstance(lexer, CFamilyLexer):
        # Outside functions it looks for their heads, which takes minutes over a pasted paragraph.
        tokens = lexer.get_tokens_unprocessed(text, ("function",))
    else:
        tokens = lexer.get_tokens_unprocessed(text)
    lines: list[Tokens] = [[]]
    for _, kind, value in tokens:
        first, *others = value.split("\n")
        lines[-1].append((kind, first))
        lines += ([(kind, other)] for other in others)
    return lines[: len(source)]


def is_cut(content: bytes) -> bool:
    return len(content) > _MOST_BYTES or content.count(b"\n") > MOST_LINES


@cache
def _lexer(suffix: str) -> Lexer:
    if suffix == ".h":  # which Pygments would take for C or Objective-C
        return CppLexer()
    return (find_lexer_class_for_filename(f"file{suffix}") or TextLexer)()
