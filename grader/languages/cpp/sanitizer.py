"""What AddressSanitizer and the driver wrote about a run. A student can write anything there."""

import re

from msgspec import Struct

_REPORT = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)([^\n]*)")
_FRAME_LINE = re.compile(r"^ +#(\d+) 0x([^\n]*)", re.MULTILINE)
# An offset in the student's program or, where the sanitizer finds lines by itself, a file and a line.
_OWN_FRAME = re.compile(
    r"grader-program(?:\.exe)?\+(0x[0-9a-f]{1,12})\)|\b(student\d{1,6}\.(?:cpp|h):\d{1,7})"
)
_LEAK = re.compile(r"^grader: leak (\d{1,15}) (.*)", re.MULTILINE)
_LABELS = {
    "alloc-dealloc-mismatch": "wrong-delete",
    "new-delete-type-mismatch": "wrong-delete",
    "double-free": "double-free",
    "free": "bad-free",
    "heap-use-after-free": "use-after-free",
    "stack-overflow": "endless-recursion",
    "SEGV": "invalid-address",
    "BUS": "invalid-address",
    "ILL": "invalid-address",
    "FPE": "divides-by-zero",
    "ABRT": "aborts",
    "requested": "out-of-memory",
    "allocator": "out-of-memory",
    "calloc": "out-of-memory",
    "out": "out-of-memory",
}
_FATAL = ("endless-recursion", "invalid-address", "divides-by-zero", "aborts", "out-of-memory")
_LONGEST_REPORT = 20_000
_MOST_REPORTS = 30


class Report(Struct, frozen=True):
    label: str
    frames: tuple[str, ...] = ()  # the student's own, innermost first
    bytes: int = 0
    writes: bool = False

    @property
    def is_fatal(self) -> bool:
        return self.label in _FATAL


def read_reports(text: str) -> list[Report]:
    reports = []
    for found in _REPORT.finditer(text):
        frames: list[str] = []
        for count, line in enumerate(_FRAME_LINE.finditer(text, found.end(), found.end() + _LONGEST_REPORT)):
            if line[1] != str(count):
                break  # the next stack tells where the block came from
            frames += _own_frames(line[2])
        writes = text.startswith("\nWRITE", found.end())
        reports.append(Report(_LABELS.get(found[1], "overflow"), tuple(frames[:12]), writes=writes))
        if len(reports) == _MOST_REPORTS:
            break
    return reports + [
        Report(_LABELS[name]) for name in re.findall(r"\ngrader: signal (ABRT|FPE|SEGV)", text)[:1]
    ]


def read_leaks(text: str) -> list[Report]:
    """Blocks that the student's program allocated itself, the largest first. A library's own are not."""
    leaks = [
        Report("memory-not-freed", _own_frames(place), int(size)) for size, place in _LEAK.findall(text)[:16]
    ]
    return sorted((leak for leak in leaks if leak.frames), key=lambda leak: -leak.bytes)


def _own_frames(line: str) -> tuple[str, ...]:
    return tuple(offset or place for offset, place in _OWN_FRAME.findall(line)[:1])
