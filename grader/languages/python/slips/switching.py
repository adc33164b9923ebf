"""Source that holds hundreds of edits and a switch between them, and loops that count their turns.

Compiling costs far more than running a small maze, so it is done once for a whole round of edits.
"""

import builtins
import re
from collections.abc import Mapping
from itertools import chain, compress, repeat
from operator import length_hint
from typing import NoReturn

from grader.languages.python.slips.edits import Candidate, Host, Splice, Text

_WHILE = re.compile(r"^([ \t]*while)\b(?![ \t]*\w+[ \t]*:=)", re.MULTILINE)
_FOR = re.compile(r"^([ \t]*for\b.+?\bin)\b(.+?):[ \t]*(?:#.*)?$", re.MULTILINE)
_NAMES = vars(builtins)


class OutOfSteps(BaseException):
    pass


def counting_steps(source: str) -> str:
    """Every line keeps its number."""
    source = _WHILE.sub(r"\1 _steps_.__next__() and ", source)
    return _FOR.sub(r"\1 _counted_((\2), _steps_):", source)


class Steps:
    """From now on, loops may take so many turns in all."""

    def __init__(self, allowed: int) -> None:
        self._allowed, self._left = allowed, repeat(True, allowed)
        _NAMES["_counted_"] = compress
        _NAMES["_steps_"] = chain(self._left, map(_stop, repeat(None)))

    @property
    def taken(self) -> int:
        return self._allowed - length_hint(self._left)


def _stop(_: None) -> NoReturn:
    raise OutOfSteps


def switch_to(number: int) -> None:
    _NAMES["_edit_"] = number


def switches(text: Text, candidates: Mapping[int, Candidate]) -> list[Splice]:
    by_host: dict[Host, dict[int, str]] = {}
    for number, (change, _, _, _, host) in candidates.items():
        if host:
            by_host.setdefault(host, {})[number] = text.spliced(change.splices, host.start, host.end)
    # Where blocks end together, the inner one's gap comes first.
    hosts = sorted(by_host, key=lambda host: -len(host.indent))
    return [
        Splice(*host[:2], _switch(host, text.source[host.start : host.end], by_host[host])) for host in hosts
    ]


def _switch(host: Host, original: str, versions: Mapping[int, str]) -> str:
    is_edited, indent = f"_edit_ in {set(versions)}", host.indent
    if host.kind == "expression":
        choices = "".join(f"_edit_ == {number} and [({new})] or " for number, new in versions.items())
        return f" ({is_edited} and ({choices}0) or [({original})])[0]"
    choices = "".join(f"{indent} if _edit_ == {number}: {new.strip()}\n" for number, new in versions.items())
    if host.kind == "gap":
        return f"{indent}if {is_edited}:\n{choices}"
    return f"{host.lead}if {is_edited}:\n{choices}{indent}else: {original}"
