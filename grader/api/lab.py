"""A lab is data: its signatures, cases and checks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from msgspec import Struct, structs

from grader.api.check import Check
from grader.api.program import Case, Files
from grader.api.signature import Signature
from grader.core.errors import InputError
from grader.core.text import squash
from grader.maze.grid import Grid


class Given(Struct, frozen=True):
    """The checks that a starter passes. A student earns them only with work of their own."""

    alone: tuple[str, ...] = ()
    with_stand_ins: tuple[str, ...] = ()
    nearly: tuple[str, ...] = ()  # the starter is a near miss itself, so only a full pass counts
    undone: tuple[str, ...] = ()  # causes that the starter shows itself; without own work they are no mistake


def _takes_no_files(*_: object) -> NoReturn:
    raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Lab:
    name: str
    folder: Path  # holds messages/LANG.toml; it may also hold task/ and starter/LANGUAGE/
    signatures: Sequence[Signature]
    checks: Sequence[Check]  # in the order of the report
    seeded_cases: Callable[[int], Iterable[Case]]
    fixed_cases: Callable[[], Iterable[Case]] = tuple
    by_language: Mapping[str, Sequence[Signature]] = field(default_factory=dict)  # where the task differs
    given: Mapping[str, Given] = field(default_factory=dict)  # by language
    reference: Callable[[], Files] = dict  # a model solution, whose run time is shown beside the student's
    # For an instructor's maze files. Both raise InputError.
    read_maze: Callable[[Path], Grid] = _takes_no_files
    case_for: Callable[[str, Grid], Case] = _takes_no_files
    write_maze: Callable[[Grid], str] = lambda grid: "".join(row + "\n" for row in grid.rows())
    matches: Sequence[str] = ()  # the checks whose right answers are those of the instructor's solution
    support: frozenset[str] = frozenset()  # the course's own files, in which no slip is sought
    signs: Sequence[str] = ()  # text that marks code as this lab's, beside the functions' names
    recursion_limit: int = 1000
    tools: str = ""  # "module:class" of its grader.maze.tools.Tools, for `grade solve` and `grade generate`
    facts: Mapping[str, Any] = field(default_factory=dict)  # for its task and starter templates
    # Makes the lab for the tables `options`, `maze` and `checks` of grader.toml. It raises InputError.
    variant: Callable[[Mapping[str, Any]], "Lab"] | None = None

    @cached_property
    def weights(self) -> dict[str, int | Decimal]:
        return {check.id: check.points for check in self.checks}

    @cached_property
    def functions(self) -> dict[str, tuple[str, ...]]:
        """The parameter names of each function that students write, by its spelling."""
        called = (signature for signature in self.signatures if not signature.dialogue)
        return {each.spelling: tuple(parameter.name for parameter in each.inputs) for each in called}

    def signatures_for(self, language: str) -> Sequence[Signature]:
        return self.by_language.get(language, self.signatures)

    def recognise(self, source: bytes) -> int:
        """How strongly this source code suggests the lab; 0 for not at all."""
        squashed = source.translate(None, b"_\0").lower()
        names = sum(squash(name).encode() in squashed for name in self.functions)
        signs = sum(sign.encode() in source or sign.encode("gbk") in source for sign in self.signs)
        return max(names, signs)

    def configured(self, settings: Mapping[str, Any]) -> "Lab":
        """With the tables `names`, `options`, `maze` and `checks` of grader.toml. Raises InputError."""
        if not any(settings.values()) and self.checks:
            return self
        from grader.api.tables import new_names, split_rules

        rules, described = split_rules(settings.get("checks") or {})
        own = {"options": settings.get("options"), "maze": settings.get("maze"), "checks": described}
        own = {name: table for name, table in own.items() if table}
        if own and not self.variant:
            raise InputError(f"[{next(iter(own))}]: the lab {self.name} takes no such settings.")
        lab = self.variant(own) if self.variant else self
        names = new_names(settings.get("names") or {}, [lab.signatures, *lab.by_language.values()])
        return replace(
            lab,
            signatures=_renamed(lab.signatures, names),
            by_language={language: _renamed(each, names) for language, each in lab.by_language.items()},
            checks=(*lab.checks, *(rule.check(name, lab.checks) for name, rule in rules.items())),
            reference=lambda: _respelled(lab.reference(), names),
        )


def _renamed(signatures: Sequence[Signature], names: Mapping[str, str]) -> tuple[Signature, ...]:
    return tuple(structs.replace(each, name=names.get(each.spelling, each.name)) for each in signatures)


def _respelled(files: Files, names: Mapping[str, str]) -> Files:
    import re

    def respell(word: re.Match[bytes]) -> bytes:
        spelling = word[0].decode()
        return names.get(spelling, f"{spelling}_" if spelling in names.values() else spelling).encode()

    return {name: re.sub(rb"\w+(?=\()", respell, code) for name, code in files.items()}
