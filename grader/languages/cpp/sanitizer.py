"""What AddressSanitizer and the driver wrote about a run. A student can write anything there."""

import re
from itertools import islice

from msgspec import Struct

_REPORT = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)([^\n]*)")
_FRAME_LINE = re.compile(r"^ +#(\d+) 0x([^\n]*)", re.MULTILINE)
# An offset in the student's program or, where the sanitizer finds lines by itself, a file and a line.
_OWN_FRAME = re.compile(r"grader-program(?:\.exe)?\+(0x[0-9a-f]{1,12})\)|[ /\\]([\w.+-]{1,80}:\d{1,7})\b")
_SITE = re.compile(r"^grader: ([a-z-]+) (\d{1,15})( .*)", re.MULTILINE)
_SIGNAL = re.compile(r"\ngrader: signal (ABRT|FPE|SEGV)")
_MANGLED = re.compile(r"_?_Z[A-Z]*(\d{1,3}\w+)")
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
_MOST_REPORTS, _MOST_FRAMES, _MOST_SITES = 30, 12, 1100


class SanitizerReport(Struct, frozen=True):
    label: str
    frames: tuple[str, ...] = ()  # the student's own, innermost first
    bytes: int = 0
    writes: bool = False

    @property
    def is_fatal(self) -> bool:
        return self.label in _FATAL


def read_reports(log: str) -> list[SanitizerReport]:
    """Of misuses and crashes, in order."""
    reports = [
        SanitizerReport(
            _LABELS.get(found[1], "overflow"),
            _stack(log, found.end()),
            writes=log.startswith("\nWRITE", found.end()),
        )
        for found in islice(_REPORT.finditer(log), _MOST_REPORTS)
    ]
    reports += [SanitizerReport(_LABELS[name]) for name in _SIGNAL.findall(log)[:1]]
    return reports + [
        SanitizerReport(site.label, site.frames) for site in read_sites(log, "out-of-memory")[:1]
    ]


def read_sites(log: str, *labels: str) -> list[SanitizerReport]:
    """The lines that the driver has named under these labels, each with a number of bytes."""
    return [
        SanitizerReport(found[1], _own_frames(found[3]), int(found[2]))
        for found in islice(_SITE.finditer(log), _MOST_SITES)
        if found[1] in labels
    ]


def plain_name(symbol: str) -> str:
    """The name in the source, from a symbol as a linker knows it."""
    if not (mangled := _MANGLED.match(symbol)):
        return symbol.removeprefix("_")
    name, rest = "", mangled[1]
    while length := re.match(r"\d{1,3}", rest):
        name, rest = rest[length.end() :][: int(length[0])], rest[length.end() + int(length[0]) :]
        if "_ZN" not in symbol:  # what follows are its parameters' types
            break
    return name


def _stack(log: str, start: int) -> tuple[str, ...]:
    frames: list[str] = []
    for count, line in enumerate(_FRAME_LINE.finditer(log, start, start + _LONGEST_REPORT)):
        if line[1] != str(count) or len(frames) == _MOST_FRAMES:
            break  # the next stack tells where the block came from
        frames += _own_frames(line[2])
    return tuple(frames)


def _own_frames(line: str) -> tuple[str, ...]:
    return tuple(offset or place for offset, place in _OWN_FRAME.findall(line[:1000])[-1:])
