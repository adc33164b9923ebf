"""In a student's kit, this takes the place of a module that makes a lab's cases or solves them."""

from collections.abc import Callable
from typing import NoReturn

from grader.core.errors import InputError


def _refuse(*_: object, **__: object) -> NoReturn:
    raise InputError("this needs the model solution, which a student's kit does not hold")


def __getattr__(name: str) -> Callable[..., NoReturn]:
    if name.startswith("__"):
        raise AttributeError(name)
    return _refuse
