"""The judge's side of a fork server (Linux). It imports little, since it is needed before all else."""

import os
import signal
import socket
import subprocess
from contextlib import suppress

from grader.core.errors import GraderError
from grader.sandbox import cores
from grader.sandbox.process import clean_environment, python_command


class ForkServer:
    """Starts at once, and learns its policy later, so that its imports overlap the judge's."""

    def __init__(self, *likely_entries: str) -> None:
        """It imports those modules meanwhile."""
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._last_words = ""
        with theirs:
            self._process = subprocess.Popen(
                python_command("grader.sandbox.fork_server_main", *likely_entries),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=clean_environment(),
                cwd="/",
                start_new_session=True,  # no terminal, and Ctrl-C is the judge's to handle
            )

    def adopt(self, order: bytes) -> None:
        with suppress(ConnectionError):  # the first `ask` tells why
            self._socket.send(order)

    def ask(self, *descriptors: int) -> int:
        """With descriptors, fork a child and give its id. Without, end the child and give its status."""
        if descriptors:
            cores.bring_along(self._process.pid)
        try:
            socket.send_fds(self._socket, [b"?"], descriptors)
            return int(self._socket.recv(32))
        except (OSError, ValueError):
            self.close()
            raise GraderError(f"the sandbox stopped: {self._last_words}") from None

    def close(self) -> None:
        if self._process.returncode is None:
            self._socket.close()
            lines = self._process.communicate()[1].decode(errors="replace").splitlines()
            self._last_words = lines[-1] if lines else f"status {self._process.returncode}"

    def kill(self) -> None:
        os.kill(self._process.pid, signal.SIGKILL)
        self.close()
