"""Bytes into text, and students' text made safe to show."""

import re
from collections.abc import Collection, Iterable

# Control characters, lone surrogates, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode(data: bytes) -> str:
    """The text of a file that a person saved; empty if the file is not text."""
    from charset_normalizer import from_bytes

    return str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best() or "")


def as_text(data: bytes) -> str:
    """Code and what it prints: UTF-8 or GBK. Too little of it is Chinese for `decode` to tell which."""
    text = data.decode("utf-8", "replace")
    if "\ufffd" not in text:
        return text
    return min(text, data.decode("gb18030", "replace"), key=lambda each: each.count("\ufffd"))


def source_text(data: bytes) -> str:
    text = decode(data) if b"\0" in data[:200] else as_text(data)  # only UTF-16 has such bytes
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def squash(name: str) -> str:
    """Names match whatever their case and underscores."""
    return name.replace("_", "").lower()


def clean(text: str, limit: int = 300) -> str:
    """At most `limit` characters, none of which a terminal or XML would act on or refuse."""
    if len(text) > limit:
        text = text[: limit - 3] + "..."
    return _UNPRINTABLE.sub("?", text.replace("\r\n", "\n"))


def spelling(word: str, known: Iterable[str]) -> str | None:
    """The known name that this is, whatever its case and separators."""
    by_letters = {re.sub(r"[\W_]", "", name).lower(): name for name in known}
    return by_letters.get(re.sub(r"[\W_]", "", word).lower())


def suggestion(word: str, known: Collection[str], list_all: bool = True) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(word.lower(), list(known), 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from {', '.join(known)}." if list_all else ""
