"""Hands out children, each with a scratch folder, and leaves nothing behind."""

import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Self

import msgspec

from grader.api.program import Files
from grader.sandbox import rlimits, scratch
from grader.sandbox.child import Cancelled, Child
from grader.sandbox.fork_server import ForkServer
from grader.sandbox.policy import Policy
from grader.sandbox.process import Process
from grader.sandbox.process_tree import ProcessTree


def can_confine() -> bool:
    if sys.platform != "linux":
        return False
    from grader.sandbox.kernel import has_landlock, has_seccomp

    return has_landlock() and has_seccomp()


class Sandbox:
    """Any thread may start children. `user` is an id for them to run under, which needs root."""

    def __init__(
        self, confined: bool, user: int | None = None, forks: bool = sys.platform == "linux"
    ) -> None:
        self.confined, self.user, self.forks = confined, user, forks
        self.in_use = threading.Event()
        self._lock = threading.Lock()
        self._cancel = threading.Event()
        self._idle: dict[Policy, list[tuple[ForkServer | None, str]]] = {}
        self._servers: list[ForkServer] = []
        self._spare: list[ForkServer] = []
        self._homes: list[str] = []

    def warm_up(self, started: ForkServer | None = None) -> None:
        """Have one more server ready for when it is first needed."""
        if self.forks:
            with suppress(OSError):  # it is tried again when it is needed
                self._spare.append(started or ForkServer())

    def _take(self, policy: Policy) -> tuple[ForkServer | None, str]:
        with self._lock:
            if self._cancel.is_set():
                raise Cancelled
            if idle := self._idle.setdefault(policy, []):
                return idle.pop()
            rlimits.require(policy)
            home = scratch.make()
            self._homes.append(home)
            if not self.forks:
                return None, home
            server = self._spare.pop(0) if self._spare else ForkServer()
            self._servers.append(server)
            server.adopt(msgspec.msgpack.encode((policy, home, self.confined, self.user)))
            return server, home

    def start(self, policy: Policy, files: Files) -> Child:
        """A new child in a folder that holds `files` and nothing else."""
        server, home = self._take(policy)
        release = partial(self._release, policy, server, home)
        try:
            scratch.fill(home, files, self.user)
        except BaseException:
            release(True)
            raise
        self.in_use.set()
        try:
            process = _start_process(policy, server, home)
        except BaseException:
            release(False)
            raise
        return Child(ProcessTree(process) if policy.launches else process, home, files, release, self._cancel)

    def _release(self, policy: Policy, server: ForkServer | None, home: str, reusable: bool) -> None:
        if reusable:
            with suppress(OSError):  # the next student must not find what is left
                scratch.empty(home)
                self._idle[policy].append((server, home))
                return
        if server:
            server.close()
        scratch.remove(home)

    def pause(self, seconds: float) -> None:
        """Sleep, unless the sandbox is closed meanwhile."""
        if self._cancel.wait(seconds):
            raise Cancelled

    def cancel(self) -> None:
        """Make every thread that is using a child raise Cancelled."""
        with self._lock:
            self._cancel.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()
        while self._spare:
            self._spare.pop().kill()
        for server in self._servers:
            server.close()
        for home in self._homes:
            scratch.remove(home)


def _start_process(policy: Policy, server: ForkServer | None, home: str) -> Process:
    """Each kind is imported only where it is used, and can be."""
    if server:
        from grader.sandbox.forked import ForkedProcess

        return ForkedProcess(server)
    from grader.sandbox.spawned import SpawnedProcess

    return SpawnedProcess(policy, home)
