"""A warm, clean process that forks children. It never sees an answer, a mark or a student's file."""

import ctypes
import gc
import importlib
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import msgspec
import seccompy

from grader.sandbox import confine, scratch
from grader.sandbox.frames import BELL, frame
from grader.sandbox.policy import MAX_FILE_BYTES, Policy

_PR_SET_PDEATHSIG = 1
_LAUNCHED_STACK_BYTES = 64 << 20
_LAUNCHED_CPU_SECONDS = 120  # ends a compiler that has outlived a killed fork server


def main() -> None:
    judge = socket.socket(fileno=0)
    with suppress(OSError):
        confine.system_call_filter(False)  # the usual one, made while the judge is still starting
    order = judge.recv(1 << 18)
    if not order:
        return
    policy, home, confined, user = msgspec.msgpack.decode(order, type=tuple[Policy, str, bool, int | None])
    serve = importlib.import_module(policy.entry).prepare(policy.setup)
    guards = _guards(policy, home, confined, user)
    gc.freeze()  # so that a child's collector does not copy every page
    try:
        while descriptors := socket.recv_fds(judge, 1, 3)[1]:
            child = os.fork()
            if not child:
                judge.detach()
                _become_child(descriptors, guards, serve)
            for descriptor in descriptors:
                os.close(descriptor)
            try:
                judge.send(b"%d" % child)
                judge.recv(1)  # the order to stop, or the judge's own end
            finally:
                os.kill(child, signal.SIGKILL)
                with suppress(ProcessLookupError):  # only a child that launches leads a group
                    os.killpg(child, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            judge.send(b"%d" % status)
    except ConnectionError:
        pass
    scratch.remove(home)  # after `kill -9` of the judge, nobody else would
    os._exit(0)


def _guards(policy: Policy, home: str, confined: bool, user: int | None) -> list[Callable[[], object]]:
    """The steps that shut a child in, in order, with all the slow work done beforehand."""
    prctl = ctypes.CDLL(None).prctl
    with open("/proc/self/statm") as usage:
        address_space = int(usage.read().split()[0]) * resource.getpagesize() + (policy.memory_mb << 20)

    # A sanitizer reserves terabytes, so what is launched is held to its resident size alone.
    launched = [(resource.RLIMIT_STACK, _LAUNCHED_STACK_BYTES), (resource.RLIMIT_CPU, _LAUNCHED_CPU_SECONDS)]

    def limit() -> None:
        for kind, most in (
            *(launched if policy.launches else [(resource.RLIMIT_AS, address_space)]),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_NOFILE, 256),
        ):
            hard = resource.getrlimit(kind)[1]
            value = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(kind, (value, value))

    def change_user() -> None:
        if user is not None:
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)

    guards: list[Callable[[], object]] = [
        lambda: os.chdir(home),
        limit,
        change_user,
        lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL)),  # a change of user would clear it
    ]

    def restrict_anew() -> None:
        """These rules name the child's own entry in /proc, so they cannot be made beforehand."""
        rules = confine.file_rules(policy, home)
        rules.restrict()
        rules.close()

    if policy.launches:
        guards[:0] = [os.setsid]
        guards += [restrict_anew] * confined
    elif confined:
        rules = confine.file_rules(policy, home)
        guards += [rules.restrict, rules.close]  # an open ruleset could be widened for the next child
    if confined or (user is not None and seccompy.supported()):
        guards.append(confine.system_call_filter(policy.launches).load)
    return guards


def _become_child(
    descriptors: list[int], guards: list[Callable[[], object]], serve: Callable[[], None]
) -> NoReturn:
    leave = os._exit  # the entry module may replace it
    try:
        for target, descriptor in enumerate(descriptors):
            os.dup2(descriptor, target)
            os.close(descriptor)
        for guard in guards:
            guard()
        os.write(1, frame(b""))
        os.write(2, BELL)
        serve()
    except BaseException as error:
        os.write(2, repr(error).encode())
    finally:
        leave(1)
