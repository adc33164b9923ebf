"""Keys and names as people type them."""

import re
from collections.abc import Collection, Iterable


def spelling(word: str, known: Iterable[str]) -> str | None:
    """The known name that this is, whatever its case and separators."""
    return {_bare(name): name for name in known}.get(_bare(word))


def _bare(word: str) -> str:
    return re.sub(r"[\W_]", "", word).lower()


def suggestion(word: str, known: Collection[str], list_all: bool = True) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(word.lower(), list(known), 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from {', '.join(known)}." if list_all else ""
