"""Functions that are imported only when they are called, so that `grade mine/` does not pay for them."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def lazy(name: str, **keywords: object) -> Callable[..., Any]:
    """`name` is "module:function"."""
    return lambda *arguments: resolve_name(name)(*arguments, **keywords)
