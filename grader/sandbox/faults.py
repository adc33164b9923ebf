"""Faults of the machine, and how a child reports one.

A report voids the whole attempt, which is then made again or left ungraded. So a forged one earns nothing.
"""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import _exit  # bound now: students get a tame one
from typing import NoReturn

from grader.core.errors import GraderError

MACHINE_FAULT_STATUS = 71  # EX_OSERR. The last line of the child's noise says what happened.
# No limit of ours gives these.
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE, errno.EROFS)


class LastingError(GraderError):
    """Trying again cannot help."""


def report(error: BaseException) -> NoReturn:
    """End this child, so that the judge raises GraderError."""
    with suppress(OSError):
        os.write(2, f"\n{type(error).__name__}: {error}\n".encode(errors="replace"))
    _exit(MACHINE_FAULT_STATUS)


def report_if_machines(error: BaseException) -> None:
    """For what a student's code raised: their own write can fail because our disk is full."""
    if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
        report(error)


@contextmanager
def our_own_work() -> Iterator[None]:
    """For a child's own use of files, such as writing a maze for the student to load."""
    try:
        yield
    except OSError as error:
        report(error)
