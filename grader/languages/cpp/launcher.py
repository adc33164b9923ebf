"""The sandbox's child for C++. It starts the compiler or a built program, and runs no student's code."""

import os
import subprocess
import time
from collections.abc import Callable

import msgspec

from grader.languages.cpp.protocol import reply_without_files
from grader.sandbox.faults import our_own_work
from grader.sandbox.frames import BELL, frame, read_frame

LOG = "grader-log"


class Launch(msgspec.Struct, frozen=True):
    command: list[str]
    environment: dict[str, str]
    becomes: bool = False  # the program takes the child's place, and answers this and all later requests


def prepare(setup: bytes) -> Callable[[], None]:
    return _serve


def _serve() -> None:
    with our_own_work(), open(0, "rb") as requests, open(1, "wb", buffering=0) as replies:
        while request := read_frame(requests):
            launch = msgspec.msgpack.decode(request, type=Launch)
            environment = launch.environment | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), os.getcwd())
            if launch.becomes:
                os.execve(launch.command[0], launch.command, environment)
            replies.write(frame(reply_without_files(*_run(launch.command, environment))))
            os.write(2, BELL)


def _run(command: list[str], environment: dict[str, str]) -> tuple[int, float]:
    """Its exit status and CPU seconds."""
    began = time.perf_counter()
    with open(LOG, "wb") as log:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
    if hasattr(os, "wait4"):
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        return process.returncode, used.ru_utime + used.ru_stime
    # Windows counts CPU time in ticks of 1/64 s, which is longer than most runs, and has unsigned statuses.
    return process.wait() & 0x7FFFFFFF, time.perf_counter() - began
