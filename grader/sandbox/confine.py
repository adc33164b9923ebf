"""Linux confinement: Landlock for files, and seccomp for all that Landlock leaves out."""

import errno
import os
import signal
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache

import seccompy
from landlockpy import AccessFS, Ruleset, Scope
from seccompy import Action, CmpOp, Filter

from grader.sandbox.policy import Policy

_READ_FOLDER = AccessFS.READ_FILE | AccessFS.READ_DIR
_SCRATCH = (
    _READ_FOLDER
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)

# Anything not listed is refused: sockets, new processes, signals, chmod, links, tracing and the rest.
_ALLOWED_CALLS = """
    read write mmap munmap mremap brk mprotect madvise futex close lseek readv writev pread64 pwrite64
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd
    chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync umask
    dup dup2 dup3 pipe pipe2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep pause
    alarm setitimer getitimer rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    getpid getppid gettid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo
    sched_yield sched_getaffinity set_robust_list set_tid_address rseq exit exit_group
""".split()  # noqa: SIM905
_LAUNCHING_CALLS = """
    execve fork vfork clone wait4 arch_prctl statfs fstatfs fallocate close_range
    seccomp landlock_create_ruleset landlock_restrict_self
""".split()  # noqa: SIM905
_PR_SET_PDEATHSIG = 1
_CLONE_THREAD = 0x10000
_PLAIN_FCNTLS = (0, 1, 2, 3, 1030)  # duplicate and read flags; F_SETOWN and F_SETFL could send signals
_PLAIN_IOCTLS = (0x5401, 0x5413, 0x5450, 0x5451)  # is it a terminal, its size, close on exec


@cache
def system_call_filter(launches: bool) -> Filter:
    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _ALLOWED_CALLS + (_LAUNCHING_CALLS if launches else []):
        with suppress(ValueError):  # arm64 lacks the old ones
            calls.allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        with suppress(ValueError):
            # Before Landlock 3, opening to read with O_TRUNC would empty a read-only file.
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                emptying = (flags, CmpOp.MASKED_EQ, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE)
                calls.errno(name, errno.EPERM, args=[emptying])
            calls.allow(name)
    for command in _PLAIN_FCNTLS:
        calls.allow("fcntl", args={1: command})
    for command in _PLAIN_IOCTLS:
        calls.allow("ioctl", args={1: command})
    calls.allow("prlimit64", args={0: 0, 2: 0})  # reading its own limits
    if launches:
        calls.allow("prctl", args={0: _PR_SET_PDEATHSIG})
        calls.allow("tgkill", args={2: int(signal.SIGABRT)})
    else:
        calls.allow("clone", args=[(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be inspected; libc then uses clone
    # Done here once, not in every child: compiling, and the binding's slow search for libc.
    if not (calls.program and seccompy.supported()):
        raise OSError("seccomp is not available")
    return calls


def file_rules(policy: Policy, scratch: str) -> Ruleset:
    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    hidden = {os.path.realpath(path) for path in policy.hide}
    for root in {os.path.realpath(path) for path in policy.read if os.path.exists(path)}:
        for path, access in _grants(root, hidden - {root}):
            rules.allow_path(path, access | AccessFS.EXECUTE if policy.launches else access)
    if policy.launches:
        rules.allow_path("/proc/self", AccessFS.READ_FILE)  # a sanitizer reads its own memory map
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    rules.allow_path(scratch, _SCRATCH)
    return rules


def _grants(path: str, hidden: Collection[str]) -> Iterator[tuple[str, AccessFS]]:
    """A rule covers all below it, so a folder that holds a hidden one is granted entry by entry."""
    if path in hidden:
        return
    if not os.path.isdir(path):
        yield path, AccessFS.READ_FILE
    elif not any(secret.startswith(path + os.sep) for secret in hidden):
        yield path, _READ_FOLDER
    else:
        yield path, AccessFS.READ_DIR
        for entry in os.scandir(path):
            if not entry.is_symlink():
                yield from _grants(entry.path, hidden)
