"""The [late] table of grader.toml."""

from datetime import datetime
from decimal import Decimal

from msgspec import Struct


class Late(Struct, frozen=True):
    """Points taken off a late hand-in: `penalty` once, and `per_day` for each day begun."""

    due: datetime | None = None
    penalty: Decimal = Decimal(0)
    per_day: Decimal = Decimal(0)
