"""The system calls that a child may make, which covers all that Landlock leaves out."""

import errno
import os
import signal
from collections.abc import Iterator
from functools import cache

import pyseccomp as seccomp

from grader.sandbox.kernel import PR_SET_PDEATHSIG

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
# Older versions of libseccomp lack these names. The numbers are the same on x86-64 and arm64.
_NEW_CALLS = {
    "clone3": 435,
    "close_range": 436,
    "faccessat2": 439,
    "landlock_create_ruleset": 444,
    "landlock_restrict_self": 446,
}
_CLONE_THREAD = 0x10000
_PLAIN_FCNTLS = (0, 1, 2, 3, 1030)  # duplicate and read flags; F_SETOWN and F_SETFL could send signals
_PLAIN_IOCTLS = (0x5401, 0x5413, 0x5450, 0x5451)  # is it a terminal, its size, close on exec


@cache
def compiled_filter(launches: bool) -> bytes:
    """Compiled once: libseccomp's own `load` would compile it again in every child."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name, *conditions in _allowed_calls(launches):
        rules.add_rule(seccomp.ALLOW, _NEW_CALLS.get(name, name), *conditions)
    # Its flags cannot be inspected; libc then uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), _NEW_CALLS["clone3"])
    # Through a pipe, which no full disk or limit on files can cut short.
    reading, writing = os.pipe()
    with open(reading, "rb") as compiled:
        with open(writing, "wb") as file:
            rules.export_bpf(file)
        return compiled.read()


def _allowed_calls(launches: bool) -> Iterator[tuple[str, *tuple[seccomp.Arg, ...]]]:
    """Each a name, and what its arguments must satisfy. libseccomp skips those that arm64 lacks."""

    def equals(argument: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.EQ, value)

    def masked(argument: int, mask: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    yield from ((name,) for name in _ALLOWED_CALLS)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Landlock 3, opening to read with O_TRUNC would empty a read-only file.
        yield name, masked(flags, os.O_TRUNC, 0)
        yield name, masked(flags, os.O_ACCMODE, os.O_WRONLY)
        yield name, masked(flags, os.O_ACCMODE, os.O_RDWR)
    yield from (("fcntl", equals(1, command)) for command in _PLAIN_FCNTLS)
    yield from (("ioctl", equals(1, command)) for command in _PLAIN_IOCTLS)
    yield "prlimit64", equals(0, 0), equals(2, 0)  # reading its own limits
    if launches:
        yield from ((name,) for name in _LAUNCHING_CALLS)
        yield "prctl", equals(0, PR_SET_PDEATHSIG)
        yield "tgkill", equals(2, signal.SIGABRT)
    else:
        yield "clone", masked(0, _CLONE_THREAD, _CLONE_THREAD)
