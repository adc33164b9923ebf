"""The sandbox's child that runs tree-sitter, which is native code, on students' files.

Its grammar sees errors in some valid code, so it only finds things: the compiler says what is wrong.
"""

import os
import re
from collections.abc import Callable

import msgspec
import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from grader.languages.cpp import braces
from grader.languages.cpp.declarations import SyntaxReader
from grader.languages.cpp.lexing import WORD, blank, changed
from grader.languages.cpp.syntax import CountErrors, Parse, ParserInput, Syntax
from grader.sandbox.frames import BELL, frame, read_frame

_C, _CPP = (Parser(Language(grammar.language())) for grammar in (tree_sitter_c, tree_sitter_cpp))
_NEW_POINTERS = re.compile(r"(?<!\*)\*[* ]*+(?=\[)")  # the grammar fails on `new char*[n]`
_TYPE_LIKE = re.compile(r"[A-Za-z_][\w\s:<>,*]{0,200}")


def prepare(setup: bytes) -> Callable[[], None]:
    return _serve


def _serve() -> None:
    with open(0, "rb") as requests, open(1, "wb", buffering=0) as replies:
        while data := read_frame(requests):
            request = msgspec.msgpack.decode(data, type=Parse | CountErrors)
            answer = parse if isinstance(request, Parse) else count_errors
            for file in request.files:
                replies.write(frame(msgspec.msgpack.encode(answer(file))))
            os.write(2, BELL)


def parse(file: ParserInput) -> Syntax:
    text = _prepared(file)
    parser, root = _tree(text, file.may_be_c)
    astray = [body for body in braces.bodies(text) if not _is_found(root, body)] if root.has_error else []
    if astray:
        root = parser.parse(_ascii(_emptied(text, astray))).root_node
    reader = SyntaxReader(text, {body.span[0]: body for body in astray})
    reader.read(root)
    for macro in file.macros:
        reader.read_macro(macro)
        if not macro.takes_arguments and _TYPE_LIKE.fullmatch(macro.body):
            alias = SyntaxReader(f"typedef {macro.body} {macro.name};", {})
            alias.read(_CPP.parse(_ascii(alias.text)).root_node)
            reader.syntax.aliases.update(alias.syntax.aliases)
    return reader.syntax


def count_errors(file: ParserInput) -> int:
    count, nodes = 0, [_tree(_prepared(file), file.may_be_c)[1]]
    while nodes:
        node = nodes.pop()
        count += node.is_error or node.is_missing
        nodes += [child for child in node.children if child.has_error]
    return count


def _prepared(file: ParserInput) -> str:
    text = _NEW_POINTERS.sub(lambda found: blank(found[0]), file.text)
    empty = {macro.name for macro in file.macros if not macro.body and not macro.takes_arguments}
    return WORD.sub(lambda found: blank(found[0]) if found[0] in empty else found[0], text) if empty else text


def _ascii(text: str) -> bytes:
    """A byte for each character, so that tree-sitter's offsets are the text's."""
    letters = text if text.isascii() else re.sub(r"[^\W\0-\x7f]", "X", text)
    return letters.encode("ascii", "replace")


def _tree(text: str, may_be_c: bool) -> tuple[Parser, Node]:
    """Many a .c file holds C++, so C's grammar is only for what the other cannot read."""
    root = _CPP.parse(_ascii(text)).root_node
    if may_be_c and root.has_error and not (in_c := _C.parse(_ascii(text)).root_node).has_error:
        return _C, in_c
    return _CPP, root


def _is_found(root: Node, body: braces.Body) -> bool:
    node = root.descendant_for_byte_range(*body.span)
    if body.is_unbalanced or not node or not node.parent or node.byte_range != body.span:
        return False
    return node.parent.type in ("function_definition", "try_statement")


def _emptied(text: str, bodies: list[braces.Body]) -> str:
    spans = (body.span for body in bodies)
    return changed(text, [(start, end, "{" + blank(text[start + 1 : end - 1]) + "}") for start, end in spans])
