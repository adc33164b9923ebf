"""RAR and 7z. libarchive is native code that reads students' bytes, so it runs as a child of the sandbox."""

import atexit
import sys
import threading
from collections.abc import Collection
from contextlib import closing
from ctypes.util import find_library
from functools import cache
from os import environ

import msgspec

from grader.api.program import Limits
from grader.core.errors import GraderError
from grader.core.model import Verdict
from grader.intake import limits
from grader.intake.tree import refusal
from grader.intake.unpacker_child import FILE, Reply, Request, Unpacked
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox, can_confine

_LIMITS = Limits(cpu_seconds=3, memory_mb=1024)  # the time grows thirteenfold, as for the largest call
_INSTALL = {
    "darwin": "conda install -c conda-forge libarchive",
    "win32": "conda install -c conda-forge libarchive",
}
_TRIES = 3
_starting = threading.Lock()


@cache
def library() -> str | None:
    return environ.get("LIBARCHIVE") or find_library("archive")


@cache
def _sandbox() -> Sandbox:
    """Its own, since archives are opened before it is known whether any code will be run."""
    sandbox = Sandbox(can_confine())
    atexit.register(sandbox.__exit__)
    return sandbox


def entries(content: bytes, name: str, wanted: Collection[str], most: int) -> list[Unpacked]:
    """Large files come with their content only if their names end in one of `wanted`."""
    request = msgspec.msgpack.encode(Request(tuple(wanted), most))
    reply = _ask(request, content, name)
    if reply.problem == "archive-needs-library":
        raise refusal(
            reply.problem, name, command=_INSTALL.get(sys.platform, "sudo apt install libarchive13")
        )
    if reply.problem:
        limit = most if reply.problem == "too-many-entries" else limits.TAR // limits.MB
        raise refusal(reply.problem, name, limit=limit)
    return reply.entries


def _ask(request: bytes, content: bytes, name: str) -> Reply:
    if not (path := library()):
        return Reply(problem="archive-needs-library")
    policy = Policy("grader.intake.unpacker_child", path.encode(), memory_mb=_LIMITS.memory_mb)
    with _starting:
        sandbox = _sandbox()
    for _ in range(_TRIES):
        try:
            with closing(sandbox.start(policy, {FILE: content})) as child:
                exchange = child.ask(request, [limits.TAR // 32], _LIMITS)
        except (GraderError, OSError) as error:
            fault = str(error)
            continue
        if exchange.fault:
            crashed = exchange.fault.verdict is Verdict.CRASHED
            return Reply(problem="archive-broken" if crashed else "archive-too-costly")
        return msgspec.msgpack.decode(exchange.replies[0], type=Reply)
    raise refusal("cannot-open", name, reason=fault[:200])
