"""What the judge needs of a running child, on any platform."""

import os
import sys
from abc import ABC, abstractmethod
from importlib.util import find_spec

KEPT_NOISE = 1 << 16


class Process(ABC):
    pid: int
    clock_step = 0.0  # the grain of `cpu_seconds`

    def __init__(self) -> None:
        self.replies = bytearray()
        self.noise = b""  # the end of what it wrote outside its replies
        self.noise_bytes = 0
        self.ended = False

    def hear(self, noise: bytes) -> None:
        self.noise = (self.noise + noise)[-KEPT_NOISE:]
        self.noise_bytes += len(noise)

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Queue `data` without blocking."""

    @abstractmethod
    def wait(self, seconds: float) -> None:
        """Sleep until there is noise or the time is up, then take in what has arrived."""

    @abstractmethod
    def cpu_seconds(self) -> float: ...

    @abstractmethod
    def resident_bytes(self) -> int: ...

    @abstractmethod
    def has_exceeded(self, memory_mb: int) -> bool: ...

    def is_runnable(self) -> bool | None:
        return has_runnable_thread(self.pid)

    @abstractmethod
    def show_stack(self) -> None:
        """Have it write, as noise, where it is. It may die of that."""

    @abstractmethod
    def stop(self) -> int:
        """End it. If it had ended by itself, give its exit status: negative for a signal."""


def has_runnable_thread(pid: int) -> bool | None:
    """True if it is at work or held up by the machine, False if asleep; None where the system won't say."""
    if sys.platform != "linux":
        return None
    try:
        return any(stat_fields(f"{pid}/task/{each}")[0] in b"RDT" for each in os.listdir(f"/proc/{pid}/task"))
    except (FileNotFoundError, ProcessLookupError):  # a thread has just ended
        return True


def stat_fields(entry: str) -> list[bytes]:
    """Those of /proc/ENTRY/stat that follow the name."""
    with open(f"/proc/{entry}/stat", "rb", buffering=0) as status:
        return status.read(4096).rpartition(b")")[2].split()


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs the module's `main` in a Python that sees no working directory, user site or start-up file."""
    specs = filter(None, map(find_spec, ("grader", "pluggy", "msgspec", "numpy", "psutil", "landlock")))
    paths = dict.fromkeys(os.path.dirname(os.path.dirname(spec.origin or "")) for spec in specs)
    # In a Windows venv, sys.executable is a launcher whose CPU time says nothing.
    python = getattr(sys, "_base_executable", sys.executable)
    start = f"import sys; sys.path += sys.argv[1:]; import {module}; {module}.main(*{arguments!r})"
    return [python, "-S", "-P", "-X", "utf8", "-c", start, *paths]


def clean_environment() -> dict[str, str]:
    """What keeps runs alike, and only what Python itself needs to start."""
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    return {
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        # glibc's first value, held: otherwise the cost of a large copy depends on what was freed before.
        "MALLOC_MMAP_THRESHOLD_": "131072",
        **needed,
    }
