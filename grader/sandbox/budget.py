"""The limit on a whole submission: the CPU time and the sleep of all its children together."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from grader.sandbox.faults import LastingError


class OverBudget(LastingError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"the submission ran for more than {seconds:g} s in all")
        self.seconds = seconds


class _Budget:
    def __init__(self, seconds: float) -> None:
        self.seconds = self.left = seconds


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def limited_to(seconds: float) -> Iterator[None]:
    """For the children that this thread asks meanwhile."""
    token = _current.set(_Budget(seconds))
    try:
        yield
    finally:
        _current.reset(token)


def charge(seconds: float) -> None:
    if budget := _current.get():
        budget.left -= seconds
        if budget.left < 0:
            raise OverBudget(budget.seconds)
