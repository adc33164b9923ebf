"""The [late] table of grader.toml."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from msgspec import Struct

from grader.core.errors import InputError

_AMOUNTS = ("penalty", "per_day", "cap")
KEYS = ("due", *_AMOUNTS, "grace_minutes")
_LARGEST = 10**6


class Late(Struct, frozen=True):
    """What a late hand-in loses: `penalty` once and `per_day` for each day begun, but at most `cap`."""

    due: datetime | None = None
    penalty: Decimal = Decimal(0)
    per_day: Decimal = Decimal(0)
    cap: Decimal | None = None
    grace_minutes: int = 0
    percentages: tuple[str, ...] = ()  # the amounts that are shares of the maximum, not points

    def cost(self, days: int, maximum: Decimal) -> Decimal:
        def points(key: str) -> Decimal:
            amount: Decimal = getattr(self, key)
            return amount * maximum / 100 if key in self.percentages else amount

        cost = points("penalty") + days * points("per_day")
        return cost if self.cap is None else min(cost, points("cap"))


def read_late(table: Mapping[str, Any]) -> Late:
    """From a table whose keys are among KEYS."""
    texts = {key: _plain(table[key]) for key in _AMOUNTS if key in table}
    amounts = {key: _amount(key, text) for key, text in texts.items()}
    late = Late(
        _due(table["due"]) if "due" in table else None,
        amounts.get("penalty", Decimal(0)),
        amounts.get("per_day", Decimal(0)),
        amounts.get("cap"),
        _minutes(_plain(table.get("grace_minutes", 0))),
        tuple(key for key, text in texts.items() if text.endswith("%")),
    )
    if late.cap is not None and not (late.penalty or late.per_day):
        raise InputError("late.cap limits late.penalty and late.per_day, but neither is set.")
    return late


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip()


def _amount(key: str, text: str) -> Decimal:
    found = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(%?)", text)
    if not found or Decimal(found[1]) > (100 if found[2] else _LARGEST):
        raise InputError(
            f"late.{key} must be points from 0 to {_LARGEST:,}, such as 5, "
            f'or a share of the maximum up to "100%", such as "10%"; not {text[:40]}.'
        )
    return Decimal(found[1])


def _minutes(text: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", text):
        raise InputError(
            f"late.grace_minutes must be a whole number of minutes, such as 15; not {text[:40]}."
        )
    return int(text)


def _due(value: object) -> datetime:
    if isinstance(value, str):
        with suppress(ValueError):
            text = value.strip()
            value = datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time(23, 59, 59))
    raise InputError(f"late.due must be a date and time such as 2027-02-03 23:59:00; not {str(value)[:40]}.")
