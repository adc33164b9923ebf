"""The compiler, with the precompiled header and the driver that every submission shares."""

import os
import re
from pathlib import Path

import msgspec

from grader.api.program import Files, Limits
from grader.core.errors import GraderError
from grader.sandbox.child import SIGNALS_FROM_OUTSIDE, Child
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox

DRIVER = Path(__file__).with_name("driver")
STANDARD = "gnu++17"
LAUNCHER = "grader.languages.cpp.launcher"
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR")
# What a compiler says when the machine fails it, even at a line of the student's.
_MACHINE_FAULT = re.compile(
    r"(?:No space left on device|Disk quota exceeded|Input/output error|Cannot allocate memory"
    r"|Too many open files(?: in system)?|Resource temporarily unavailable)'?$"
    r"|(?:Killed|Terminated|Interrupt|Hangup|CPU time limit exceeded) signal terminated"
    r"|terminated with signal (?:1|2|9|15|24) |unable to execute command: (?:Killed|Terminated)",
    re.MULTILINE,
)


class Toolchain(msgspec.Struct, frozen=True):
    compiler: list[str]
    flags: list[str]
    link_flags: list[str]
    sanitized: bool
    served: bool  # programs are shared objects for the driver's server, not executables
    readable: tuple[str, ...]
    hidden: tuple[str, ...]
    symbolizer: str
    folder: str
    sanitizer_failed: bool  # it is there but did not start, which may pass

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)


class Workspace(msgspec.Struct, frozen=True):
    """Where one submission is built and run."""

    toolchain: Toolchain
    sandbox: Sandbox
    limits: Limits

    def start(self, files: Files) -> Child:
        read = (*self.toolchain.readable, self.toolchain.folder)
        return self.sandbox.start(
            Policy(LAUNCHER, read=read, hide=self.toolchain.hidden, launches=True), files
        )


def environment() -> dict[str, str]:
    return {"LC_ALL": "C"} | {name: os.environ[name] for name in _INHERITED if name in os.environ}


def raise_if_machines(status: int, log: str) -> None:
    """For a tool that has failed."""
    if status in SIGNALS_FROM_OUTSIDE:
        raise GraderError("a C++ tool was killed from outside")
    if found := _MACHINE_FAULT.search(log):
        raise GraderError(f"the machine failed the C++ compiler: {found[0]}")
