"""Whether a text looks like an answer. This sorts files, and no mark rests on it.

An outline needs a parser in the sandbox, which would cost more than regrading a whole class does, and
the text may be in no language that we know. Every pattern here takes linear time.
"""

import re
from collections.abc import Collection, Iterable

_PYTHON_DEF = re.compile(rb"\bdef[ \t]{1,9}\Z")
_ASSIGNED = re.compile(rb"[ \t]{0,99}=")
_BRACED_BODY = re.compile(
    rb"[ \t]{0,9}\([^(){};]{0,300}\)\s{0,99}"
    rb"(?:(?:const|noexcept|throws|->)[^(){};\n]{0,99}\s{0,9})?(?:\{|/[/*])"
)
_MAIN = re.compile(rb"\b(?:int|void)\s{1,99}main\s{0,99}\(")
_READS_INPUT = re.compile(rb"\b(?:input\(|open\(|sys\.argv|stdin\b|argparse\b|fileinput\b)")
_CALLED = re.compile(rb"\b([A-Za-z_]\w{0,99}+)\(")
_KEYWORDS = {"if", "for", "while", "switch", "catch"}
_IMPORT_LINE = re.compile(rb"^[ \t]*(?:from|import|#[ \t]*include)\b([^\n#]{0,999})", re.M)


class Signs:
    def __init__(self, functions: Collection[str]) -> None:
        self.functions = frozenset(_squashed(name.encode()) for name in functions) - {b"main"}

    def defined(self, text: bytes) -> frozenset[bytes]:
        """Which of the labs' functions it defines, in any case and with any underscores."""
        squashed = _squashed(text)
        return frozenset(name for name in self.functions if _defines(squashed, name))

    def is_program(self, text: bytes) -> bool:
        """A script needs no main. Where the lab has functions, a script is only a way to try them."""
        plain = text.replace(b"\0", b"")
        return bool(_MAIN.search(plain) or (not self.functions and _READS_INPUT.search(plain)))

    def is_answer(self, text: bytes) -> bool:
        return bool(self.defined(text)) or self.is_program(text)


def called_by_adapter(functions: Collection[str], support: Iterable[bytes]) -> set[str]:
    """Where the course's own files hold all that the grader calls, students write what those call."""
    signs, text = Signs(functions), b"\n".join(support)
    is_adapter = signs.defined(text) == signs.functions if signs.functions else _MAIN.search(text)
    called = {name.decode() for name in _CALLED.findall(text)} - _KEYWORDS if is_adapter else set()
    return {name for name in called if not Signs([name]).defined(text)}


def mentions(source: bytes) -> set[str]:
    """The words of a file's imports and includes; an included file's name is one word."""
    lines = b" ".join(_IMPORT_LINE.findall(source)).decode(errors="replace").lower()
    return {quoted or word for quoted, word in re.findall(r'["<]([^"<>]{0,255})[">]|(\w+)', lines)}


def _squashed(text: bytes) -> bytes:
    return text.translate(None, b"_\0").lower()  # UTF-16 pads with zero bytes


def _defines(text: bytes, name: bytes) -> bool:
    end = 0
    while (start := text.find(name, end)) >= 0:
        end = start + len(name)
        before = text[max(0, start - 16) : start]
        if before[-1:].isalnum() or text[end : end + 1].isalnum():
            continue
        if _PYTHON_DEF.search(before) or _BRACED_BODY.match(text, end):
            return True
        if before[-1:] in (b"", b"\n") and _ASSIGNED.match(text, end):
            return True
    return False
