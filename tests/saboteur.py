"""Makes one file or process operation fail, in whichever of the grader's processes comes to it.

It watches every call into the system that Python makes, so that no list of ours can leave one out.
The processes share a file in memory: a confined child could not open one.
"""

import errno
import io
import mmap
import os
import socket
import sys
from contextlib import contextmanager

_MODULES = {"posix", "io", "_io", "_socket", "select", "fcntl", "resource", "_posixsubprocess"}
_OWNERS = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, socket.socket, os.DirEntry)
_CANNOT_FAIL = {"close", "closerange", "_exit", "fspath", "_path_normpath", "_path_splitroot_ex", "fileno"}
_CANNOT_FAIL |= {"getpid", "geteuid", "urandom", "detach", "getrlimit", "getpagesize", "sysconf", "uname"}
_CANNOT_FAIL |= {
    "CMSG_LEN",
    "waitstatus_to_exitcode",
    "text_encoding",
    "__enter__",
    "__exit__",
    "sched_getaffinity",
}
_PACKAGE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "grader", "")
_TARGET, _COUNTDOWN, _SEEN, _SIZE = slice(0, 200), 200, 201, 1 << 16


class Saboteur:
    def __init__(self, path):
        self.path = str(path)
        with open(path, "a+b") as file:
            file.truncate(_SIZE)
            self._shared = mmap.mmap(file.fileno(), _SIZE)

    def aim(self, operation, occurrence=1):
        self._shared[_TARGET] = operation.encode().ljust(_TARGET.stop)
        self._shared[_COUNTDOWN] = occurrence

    @property
    def has_struck(self):
        return not self._shared[_COUNTDOWN]

    def operations(self):
        """All that have been seen, each as FILE:LINE:NAME."""
        return sorted(set(self._shared[_SEEN:].rstrip(b"\0").decode().split()))

    @contextmanager
    def watching(self):
        sys.setprofile(self.watch)
        try:
            yield
        finally:
            sys.setprofile(None)

    def watch(self, frame, event, function):
        if event == "c_call" and (operation := _operation(frame, function)):
            self._note(operation)
            if not self.has_struck and self._shared[_TARGET].rstrip() == operation:
                self._shared[_COUNTDOWN] -= 1
                if self.has_struck:
                    # Students can run out of files by themselves, but cannot fill the disk.
                    number = errno.ENOSPC if operation.startswith(b"student") else errno.EMFILE
                    raise OSError(number, os.strerror(number))

    def _note(self, operation):
        if self._shared.find(b" %s " % operation, _SEEN) < 0:
            end = self._shared.find(b"\0", _SEEN)
            self._shared[end : end + len(operation) + 2] = b" %s " % operation

    def command(self, command):
        """A command that starts one of the grader's Pythons, with a saboteur in it."""
        code = command.index("-c") + 1
        planted = (
            f"import runpy, sys; planted = runpy.run_path({__file__!r}); "
            f"sys.setprofile(planted['Saboteur']({self.path!r}).watch); "
        )
        return [*command[:code], planted + command[code], *command[code + 1 :]]


def _operation(frame, function):
    if function.__name__ in _CANNOT_FAIL:
        return None
    if function.__module__ not in _MODULES and not isinstance(function.__self__, _OWNERS):
        return None
    while frame and "importlib" not in (file := frame.f_code.co_filename):
        if file.startswith(_PACKAGE) or "maze-grader-" in file:
            where = file.removeprefix(_PACKAGE) if file.startswith(_PACKAGE) else "student"
            return f"{where}:{frame.f_lineno}:{function.__name__}".encode()
        frame = frame.f_back
    return None
