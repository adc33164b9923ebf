"""Hands out children, each with a scratch folder, and leaves nothing behind."""

import os
import sys
import threading
from typing import Self

import msgspec

from grader.api.program import Files
from grader.sandbox import scratch
from grader.sandbox.child import Cancelled, Child
from grader.sandbox.family import Family
from grader.sandbox.keeper import Nursery
from grader.sandbox.policy import Policy
from grader.sandbox.process import Process


def can_confine() -> bool:
    """Whether this machine has Landlock and seccomp, on a processor that the bindings know."""
    if sys.platform != "linux" or os.uname().machine not in ("x86_64", "aarch64"):
        return False
    import ctypes

    libc = ctypes.CDLL(None)
    landlock_version, seccomp_mode = libc.syscall(444, None, 0, 1), libc.prctl(21, 0, 0, 0, 0)
    return bool(landlock_version > 0 and seccomp_mode >= 0)


class Sandbox:
    """Any thread may start children. `user` is an id for them to run under, which needs root."""

    def __init__(
        self, confined: bool, user: int | None = None, forks: bool = sys.platform == "linux"
    ) -> None:
        self.confined, self.user, self.forks = confined, user, forks
        self.in_use = threading.Event()
        self._lock = threading.Lock()
        self._cancel = threading.Event()
        self._idle: dict[Policy, list[tuple[Nursery | None, str]]] = {}
        self._nurseries: list[Nursery] = []
        self._spare: list[Nursery] = []
        self._homes: list[str] = []

    def warm_up(self, started: Nursery | None = None) -> None:
        """Have one more nursery ready for when it is first needed."""
        if self.forks:
            self._spare.append(started or Nursery())

    def _take(self, policy: Policy) -> tuple[Nursery | None, str]:
        with self._lock:
            if self._cancel.is_set():
                raise Cancelled
            if idle := self._idle.setdefault(policy, []):
                return idle.pop()
            home = scratch.make()
            self._homes.append(home)
            if not self.forks:
                return None, home
            nursery = self._spare.pop(0) if self._spare else Nursery()
            self._nurseries.append(nursery)
            nursery.adopt(msgspec.msgpack.encode((policy, home, self.confined, self.user)))
            return nursery, home

    def start(self, policy: Policy, files: Files) -> Child:
        """A new child in a folder that holds `files` and nothing else."""
        nursery, home = self._take(policy)
        scratch.fill(home, files, self.user)
        self.in_use.set()
        process: Process
        if nursery:
            from grader.sandbox.forked import ForkedProcess

            process = ForkedProcess(nursery)
        else:
            from grader.sandbox.spawned import SpawnedProcess

            process = SpawnedProcess(policy, home)

        if policy.launches:
            process = Family(process)

        def release() -> None:
            try:
                scratch.empty(home)
            except OSError:
                return  # the next student must not find what is left, so the folder is retired
            self._idle[policy].append((nursery, home))

        return Child(process, home, files, release, self._cancel)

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
        for nursery in self._nurseries:
            nursery.close()
        for home in self._homes:
            scratch.remove(home)
