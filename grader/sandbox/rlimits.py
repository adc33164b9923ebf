"""The kernel's limits on a child. One that we inherited, and did not choose, must never stop a student."""

import sys

from grader.sandbox.faults import LastingError
from grader.sandbox.policy import MAX_FILE_BYTES, Policy

_OPEN_FILES = 256
_STACK_BYTES = 8 << 20
_LAUNCHED_STACK_BYTES = 64 << 20
_LAUNCHED_CPU_SECONDS = 120  # ends a compiler that has outlived a killed fork server
_INTERPRETER_BYTES = 256 << 20  # of address space, with numpy


def require(policy: Policy) -> None:
    """Raise LastingError if a `ulimit` leaves such a child less than our own limits do.

    CPU time needs no check: the kernel's signal at that limit is known for a kill from outside.
    """
    if sys.platform == "win32":
        return
    import resource

    # A sanitizer reserves terabytes.
    memory = None if policy.launches else (policy.memory_mb << 20) + _INTERPRETER_BYTES
    inherited: list[tuple[str, str, int, int | None]] = [
        ("n", "open files", resource.getrlimit(resource.RLIMIT_NOFILE)[0], _OPEN_FILES),
        ("f", "bytes in a file", resource.getrlimit(resource.RLIMIT_FSIZE)[0], MAX_FILE_BYTES),
    ]
    if sys.platform == "linux":
        inherited += [
            ("v", "bytes of address space", resource.getrlimit(resource.RLIMIT_AS)[0], memory),
            ("d", "bytes of data", resource.getrlimit(resource.RLIMIT_DATA)[0], memory),
            ("s", "bytes of stack", resource.getrlimit(resource.RLIMIT_STACK)[1], _stack_bytes(policy)),
        ]
    for option, unit, allowed, needed in inherited:
        if allowed != resource.RLIM_INFINITY and (needed is None or allowed < needed):
            raise LastingError(
                f"`ulimit -{option}` allows {allowed} {unit}, and grading needs {needed or 'no limit'}"
            )


def impose(policy: Policy, address_space: int) -> None:
    """In a forked child, which starts with `address_space` bytes."""
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_STACK: _stack_bytes(policy),
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
    }
    if not policy.launches:
        limits[resource.RLIMIT_AS] = address_space + (policy.memory_mb << 20)
    elif not 0 <= resource.getrlimit(resource.RLIMIT_CPU)[1] < _LAUNCHED_CPU_SECONDS:
        limits[resource.RLIMIT_CPU] = _LAUNCHED_CPU_SECONDS
    for kind, most in limits.items():
        resource.setrlimit(kind, (most, most))


def _stack_bytes(policy: Policy) -> int:
    return _LAUNCHED_STACK_BYTES if policy.launches else _STACK_BYTES
