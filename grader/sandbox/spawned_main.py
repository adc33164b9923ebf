"""The start of a child that has no fork server."""

import faulthandler
import importlib
import os
import threading
from os import _exit  # bound now: the entry module replaces this and sleep for students
from time import sleep

import msgspec
import psutil

from grader.sandbox.entry import BROKEN_STATUS, run_child
from grader.sandbox.frames import HEADER
from grader.sandbox.policy import Policy


def main() -> None:
    order = _read(int.from_bytes(_read(HEADER), "little"))
    policy, judge = msgspec.msgpack.decode(order, type=tuple[Policy, int])
    serve = importlib.import_module(policy.entry).prepare(policy.setup)
    run_child(threading.Thread(target=_reap, args=(psutil.Process(judge),), daemon=True).start, serve)


def _read(count: int) -> bytes:
    """Unbuffered, since the entry module reads on from the same descriptor."""
    data = b""
    while len(data) < count and (chunk := os.read(0, count - len(data))):
        data += chunk
    return data


def _reap(judge: psutil.Process) -> None:
    """End this process with the judge. Until then keep writing the stack, which no signal can ask for."""
    try:
        while judge.is_running():
            sleep(0.15)
            faulthandler.dump_traceback(2)
    finally:
        _exit(BROKEN_STATUS)
