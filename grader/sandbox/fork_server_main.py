"""A warm, clean process that forks children. It never sees an answer, a mark or a student's file."""

import gc
import importlib
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import msgspec

from grader.sandbox import kernel, rlimits, scratch
from grader.sandbox.entry import run_child
from grader.sandbox.file_rules import file_rules
from grader.sandbox.policy import Policy

_DESCRIPTORS = 64  # far more than this process ever has open


def main(*likely_entries: str) -> None:
    judge = socket.socket(fileno=0)
    _call_filter(launches=False)  # the usual one, made while the judge is still starting
    for module in likely_entries:
        importlib.import_module(module)
    order = judge.recv(1 << 18)
    if not order:
        return
    policy, home, confined, user = msgspec.msgpack.decode(order, type=tuple[Policy, str, bool, int | None])
    serve = importlib.import_module(policy.entry).prepare(policy.setup)
    guards = _Guards(policy, home, confined, user)
    gc.freeze()  # so that a child's collector does not copy every page
    with suppress(ConnectionError):
        while descriptors := socket.recv_fds(judge, 1, 3)[1]:
            judge.send(b"%d" % _run_until_told(judge, descriptors, guards, serve))
    scratch.remove(home)  # after `kill -9` of the judge, nobody else would
    os._exit(0)


def _call_filter(launches: bool) -> bytes | None:
    if not kernel.has_seccomp():
        return None
    from grader.sandbox.call_rules import compiled_filter

    return compiled_filter(launches)


class _Guards:
    """What shuts a child in, with all the slow work done beforehand."""

    def __init__(self, policy: Policy, home: str, confined: bool, user: int | None) -> None:
        self._policy, self._home, self._confined, self._user = policy, home, confined, user
        # A launcher's rules name its own entry in /proc, so they cannot be made beforehand.
        self._file_rules = file_rules(policy, home) if confined and not policy.launches else None
        self._filter = _call_filter(policy.launches) if confined or user is not None else None
        if confined and not self._filter:
            raise OSError("seccomp or libseccomp is missing")
        with open("/proc/self/statm") as usage:
            self._address_space = int(usage.read().split()[0]) * resource.getpagesize()

    def enter(self, descriptors: list[int]) -> None:
        for target, descriptor in enumerate(descriptors):
            os.dup2(descriptor, target)
        if self._policy.launches:
            os.setsid()
        os.chdir(self._home)
        rlimits.impose(self._policy, self._address_space)
        if self._user is not None:
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        kernel.die_with_parent()  # a change of user would clear it
        if self._confined:
            (self._file_rules or file_rules(self._policy, self._home)).apply()
        os.closerange(len(descriptors), _DESCRIPTORS)  # an open ruleset could be widened for the next child
        if self._filter:
            kernel.load_filter(self._filter)


def _run_until_told(
    judge: socket.socket, descriptors: list[int], guards: _Guards, serve: Callable[[], None]
) -> int:
    """Fork a child, and give its exit status once the judge has finished with it."""
    child = os.fork()
    if not child:
        judge.detach()
        run_child(lambda: guards.enter(descriptors), serve)
    try:
        for descriptor in descriptors:
            os.close(descriptor)
        judge.send(b"%d" % child)
        judge.recv(1)  # the order to stop, or the judge's own end
    finally:
        os.kill(child, signal.SIGKILL)
        with suppress(ProcessLookupError):  # only a child that launches leads a group
            os.killpg(child, signal.SIGKILL)
        status = os.waitpid(child, 0)[1]
    return os.waitstatus_to_exitcode(status)
