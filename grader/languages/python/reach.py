"""Which functions a student's function mentions, read from text that need not even parse."""

import re
from collections import defaultdict
from collections.abc import Iterable

from grader.core.text import squash

_DEFINITION = re.compile(r"^([ \t]*)def[ \t]+(\w+)(.*\n(?:\1[ \t].*\n|[ \t]*\n|#.*\n)*)", re.MULTILINE)


def definitions(sources: Iterable[str]) -> dict[str, set[str]]:
    """The words in each function. All names are squashed."""
    words: dict[str, set[str]] = defaultdict(set)
    for source in sources:
        for _, name, body in _DEFINITION.findall(source + "\n"):
            words[squash(name)].update(re.findall(r"\w+", squash(body)))
    return words


def reaches(sources: Iterable[str], function: str, other: str) -> bool:
    words, found = definitions(sources), [squash(function)]
    for name in found:
        found += [word for word in words.pop(name, ()) if word in words]
    return squash(other) in found[1:]
