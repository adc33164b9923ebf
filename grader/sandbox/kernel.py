"""What this Linux offers, and the few calls to it that Python lacks."""

import ctypes
import os
import signal

PR_SET_PDEATHSIG = 1
_PR_GET_SECCOMP, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 21, 22, 38
_SECCOMP_MODE_FILTER = 2
_LANDLOCK_CREATE_RULESET, _LANDLOCK_ASK_VERSION = 444, 1
_INSTRUCTION_BYTES = 8

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = (ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong)


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def has_landlock() -> bool:
    return bool(_libc.syscall(_LANDLOCK_CREATE_RULESET, None, 0, _LANDLOCK_ASK_VERSION) > 0)


def has_seccomp() -> bool:
    """With libseccomp, on a processor that our list of system calls is written for."""
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError as error:
        if "No such file" in str(error):  # any other failure must not switch confinement off
            return False
        raise
    return os.uname().machine in ("x86_64", "aarch64") and _libc.prctl(_PR_GET_SECCOMP, 0, None, 0, 0) >= 0


def load_filter(instructions: bytes) -> None:
    program = _FilterProgram(len(instructions) // _INSTRUCTION_BYTES, instructions)
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def die_with_parent() -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _prctl(option: int, value: int, address: int | None = None) -> None:
    if _libc.prctl(option, value, address, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")
