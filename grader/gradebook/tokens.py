"""Source code as Pygments' tokens, line by line, for highlighting and for comparing."""

from functools import cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import TextLexer, find_lexer_class_for_filename
from pygments.lexers.c_cpp import CFamilyLexer
from pygments.token import Comment, Keyword, Name, Number, String, Text, _TokenType, is_token_subtype

from grader.core.text import clean, source_text

MOST_LINES = 5000
_MOST_BYTES = 200_000
_LONGEST_LINE = 500

_ROLES = {
    Comment.Preproc: "directive",
    Comment: "comment",
    String.Doc: "comment",
    String: "string",
    Number: "number",
    Keyword: "keyword",
    Name.Builtin: "builtin",
    Name.Function: "function",
    Name: "name",
    Text: "space",
}

Tokens = list[tuple[str, str]]  # the role, or "" for an operator; and the text


def token_lines(name: str, content: bytes) -> list[Tokens]:
    """Of the start of a file that is past the limits."""
    source = source_text(content[:_MOST_BYTES]).removesuffix("\n").split("\n")[:MOST_LINES]
    text = "".join(clean(line.rstrip(), _LONGEST_LINE) + "\n" for line in source)
    lexer = _lexer(PurePosixPath(name).suffix.lower())
    # Outside functions, the lexer for C looks for their heads, which takes minutes over a pasted paragraph.
    states = [("function",)] if isinstance(lexer, CFamilyLexer) else []
    lines: list[Tokens] = [[]]
    for _, kind, value in lexer.get_tokens_unprocessed(text, *states):
        first, *others = value.split("\n")
        lines[-1].append((_role(kind), first))
        lines += ([(_role(kind), other)] for other in others)
    return lines[: len(source)]


def is_cut(content: bytes) -> bool:
    return len(content) > _MOST_BYTES or content.count(b"\n") > MOST_LINES


@cache
def _lexer(suffix: str) -> Lexer:
    name = "file.cpp" if suffix == ".h" else f"file{suffix}"  # or Pygments would take it for Objective-C
    return (find_lexer_class_for_filename(name) or TextLexer)()


@cache
def _role(kind: _TokenType) -> str:
    return next((role for family, role in _ROLES.items() if is_token_subtype(kind, family)), "")
