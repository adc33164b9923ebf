"""One depth of recursion on every version of Python."""

import sys

_C_CALLS_PER_FRAME = 3


def lift_fixed_limit(frames: int) -> None:
    """Python 3.12 and 3.13 stop recursion through C code, as in `any` or a cache, at a depth of their own.

    It is as low as 1,500 calls, and `sys.setrecursionlimit` does not move it.
    """
    if (3, 12) <= sys.version_info < (3, 14):
        import ctypes

        give_back_one_call = ctypes.pythonapi.Py_LeaveRecursiveCall
        give_back_one_call.restype = None
        for _ in range(_C_CALLS_PER_FRAME * frames):
            give_back_one_call()
