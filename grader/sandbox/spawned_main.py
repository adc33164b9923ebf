"""The start of a child that has no fork server. A thread stands in for the signals that it lacks."""

import faulthandler
import importlib
import os
import sys
import threading
from os import _exit  # bound now: the entry module replaces this and sleep for students
from time import sleep

import msgspec
import psutil

from grader.sandbox.frames import BELL, HEADER, frame
from grader.sandbox.policy import Policy


def main() -> None:
    order = _read(int.from_bytes(_read(HEADER), "little"))
    policy, judge = msgspec.msgpack.decode(order, type=tuple[Policy, int])
    serve = importlib.import_module(policy.entry).prepare(policy.setup)
    threading.Thread(target=_watch, args=(psutil.Process(judge),), daemon=True).start()
    sys.stdout.buffer.write(frame(b""))
    sys.stdout.buffer.flush()
    os.write(2, BELL)
    serve()


def _read(count: int) -> bytes:
    """Unbuffered, since the entry module reads on from the same descriptor."""
    data = b""
    while len(data) < count and (chunk := os.read(0, count - len(data))):
        data += chunk
    return data


def _watch(judge: psutil.Process) -> None:
    try:
        while judge.is_running():
            sleep(0.15)
            faulthandler.dump_traceback(2)
    finally:
        _exit(1)
