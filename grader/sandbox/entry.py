"""The life of a child, however it was started."""

import errno
import os
import signal
from collections.abc import Callable
from os import _exit  # bound now: students get a tame one
from typing import NoReturn

from grader.sandbox.faults import report
from grader.sandbox.frames import BELL, frame

BROKEN_STATUS = 70  # EX_SOFTWARE. Not 1, which Windows gives to a process that is killed.


def run_child(set_up: Callable[[], object], serve: Callable[[], None]) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would pass for the student's own exception
        set_up()
        os.write(1, frame(b""))
        os.write(2, BELL)
        serve()
    except BaseException as error:
        if isinstance(error, OSError) and error.errno != errno.EBADF:  # a student can close our descriptors
            report(error)
        os.write(2, f"\n{error!r}".encode())
    finally:
        _exit(BROKEN_STATUS)
