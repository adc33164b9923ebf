"""The tables of grader.toml that shape a lab. Every refusal names the key and what would do."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from grader.api.check import Answers, Check, Rule
from grader.api.signature import Signature
from grader.core.errors import InputError
from grader.core.text import spelling, squash, suggestion

T = TypeVar("T", bound=Struct)
# A field's description says what would do.
Points = Annotated[float, Meta(ge=0, le=10**6, description="a number, 0 or more")]
_Names = Annotated[list[str] | str, Meta(description='a list of names, such as ["recursion"]')]


def read_table(table: object, kind: type[T], name: str) -> T:
    """`table` as a `kind`, whatever the case and separators of its keys."""
    if not isinstance(table, dict):
        raise InputError(f"{name} must be a [table].")
    fields = {each.name: each for each in msgspec.structs.fields(kind)}
    values = {}
    for key, value in table.items():
        if not (known := spelling(key, fields)):
            raise InputError(f"unknown key {name}.{key}. {suggestion(key, fields)}")
        try:
            values[known] = msgspec.convert(value, fields[known].type, strict=_takes_text(fields[known].type))
        except msgspec.ValidationError:
            raise InputError(
                f"{name}.{known} must be {_wanted(fields[known].type)}, not {value!r}."
            ) from None
    for each in fields.values():
        if each.required and each.name not in values:
            raise InputError(f"{name}.{each.name} is missing. It must be {_wanted(each.type)}.")
    return kind(**values)


def _takes_text(annotated: Any) -> bool:
    """Otherwise "5" in quotes may stand for 5."""
    return str in get_args(annotated.__origin__)


def _wanted(annotated: Any) -> str:
    return str(annotated.__metadata__[-1].description)


def exact(points: float) -> Decimal:
    return Decimal(f"{points:.10g}")


def check_id(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise InputError(f"[checks.{name}]: name a check with up to 40 letters, digits, _ and -.")
    return name


def answers_named(name: str, checks: Sequence[Check], key: str) -> str:
    """The id of the check that `key` refers to, by its own name or its function's."""
    ids = {
        each: check.id
        for check in checks
        if isinstance(check, Answers)
        for each in (check.function, check.id)
    }
    if not (known := spelling(name, ids)):
        raise InputError(f"{key}: no check {name} calls a function. {suggestion(name, set(ids.values()))}")
    return ids[known]


class RuleTable(Struct, frozen=True):
    points: Points
    of: Annotated[str, Meta(description="the name of another check")]
    uses: _Names = []
    avoids: _Names = []

    def check(self, name: str, others: Sequence[Check]) -> Rule:
        if spelling(name, [other.id for other in others]):
            raise InputError(f"[checks.{name}]: the lab has a check of that name. Choose another.")
        uses, avoids = ([each] if isinstance(each, str) else each for each in (self.uses, self.avoids))
        if not uses and not avoids:
            raise InputError(f'checks.{name}: name something in uses or avoids, such as "recursion".')
        if both := set(uses) & set(avoids):
            raise InputError(f"checks.{name}: {both.pop()} stands in both uses and avoids. Keep one.")
        return Rule(
            name, exact(self.points), answers_named(self.of, others, f"checks.{name}.of"), uses, avoids
        )


def split_rules(checks: Mapping[str, Any]) -> tuple[dict[str, RuleTable], dict[str, Any]]:
    """The rules about the code, and the other tables under [checks]."""
    rules, others = {}, {}
    for name, table in checks.items():
        if isinstance(table, dict) and any(spelling(key, ("uses", "avoids")) for key in table):
            rules[check_id(name)] = read_table(table, RuleTable, f"checks.{name}")
        else:
            others[check_id(name)] = table
    return rules, others


def read_options(tables: Mapping[str, Any], kind: type[T]) -> T:
    """For a lab that is not described, and so takes only [options]."""
    if "maze" in tables:
        raise InputError('[maze] describes a lab of your own. Set lab = "search", or leave it out.')
    for name in tables.get("checks", ()):
        raise InputError(
            f'[checks.{name}] needs uses or avoids. To describe a check, set lab = "search"; '
            "to change a check's points, use [weights]."
        )
    return read_table(tables.get("options", {}), kind, "options")


def new_names(table: Mapping[str, Any], interfaces: Collection[Sequence[Signature]]) -> dict[str, str]:
    """The new name of each spelling, in any language, that [names] changes."""
    spellings = [each.spelling for signatures in interfaces for each in signatures]
    names: dict[str, str] = {}
    for key, name in table.items():
        if not (meant := [each for each in spellings if squash(each) == squash(key)]):
            raise InputError(f"unknown key names.{key}. {suggestion(key, dict.fromkeys(spellings))}")
        if not (isinstance(name, str) and name.isidentifier()):
            raise InputError(
                f'names.{key} must be a function\'s name in quotes, such as "solve", not {name!r}.'
            )
        names |= dict.fromkeys(meant, unicodedata.normalize("NFKC", name))  # as Python reads it
    for signatures in interfaces:
        final = [squash(names.get(each, each)) for each in {signature.spelling for signature in signatures}]
        if clash := next((name for name in names.values() if final.count(squash(name)) > 1), None):
            raise InputError(f"[names]: two functions would be called {clash}. Give each its own name.")
    return names
