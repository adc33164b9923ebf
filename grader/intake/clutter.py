"""What tools leave among people's files: caches, environments, and the grader's own output."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct

from grader.intake.handin import Unreadable
from grader.intake.tree import REPORT_MARKER, REPORTS, Node

_CLUTTER = re.compile(
    r"\..*|~\$.*|__macosx|__pycache__|node_modules|site-packages|cmakefiles|cmake-build-.*|.*\.(egg-info|dsym)"
    r"|thumbs\.db|desktop\.ini",
    re.I,
)
_GRADER = frozenset({"intake", "labs", "sandbox"})  # a folder that holds these is a copy of this package
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_NAMES = ("venv", ".venv")
_SCRIPT_FOLDERS = ("bin", "scripts")
_ENVIRONMENT_PARTS = re.compile(
    r"pyvenv\.cfg|conda-meta|cachedir\.tag|etc|include|lib(64|s|exec|rary)?|share|dlls|tools|man|ssl|sbin"
    r"|pkgs|envs|condabin|compiler_compat|.*-conda.*-gnu",
    re.I,
)

Sieve = Callable[[Sequence[Node]], list[Node]]  # picks a student's source files from among others


class FolderContents(Struct, frozen=True):
    kept: list[Node]  # by name
    clutter: list[Node]
    is_clutter: bool = False  # the folder as a whole is a tool's


def sort_out(entries: list[Node], sieve: Sieve) -> FolderContents:
    names = {entry.name for entry in entries}
    is_environment = not names.isdisjoint(_ENVIRONMENT_MARKERS)
    kept, clutter = [], []
    for entry in sorted(entries, key=lambda entry: entry.name):
        if own := _own_part(entry, is_environment, sieve):
            kept.append(own)
        else:
            clutter.append(entry)
    is_report = REPORT_MARKER in names and all(one.name.lower().endswith((*REPORTS, ".zip")) for one in kept)
    if names >= _GRADER or is_report or (is_environment and not kept):
        return FolderContents([], [], is_clutter=True)
    return FolderContents(kept, clutter)


def _own_part(entry: Node, in_environment: bool, sieve: Sieve) -> Node | None:
    """`python -m venv .` makes an environment of the work's own folder, and editors save work inside one."""
    name = entry.name.lower()
    if entry.is_folder and (name in _ENVIRONMENT_NAMES or (in_environment and name in _SCRIPT_FOLDERS)):
        return _sifted(entry, sieve)
    if _CLUTTER.fullmatch(name) or (in_environment and _ENVIRONMENT_PARTS.fullmatch(name)):
        return None
    return entry


def _sifted(folder: Node, sieve: Sieve, below: Sequence[str] = _SCRIPT_FOLDERS) -> Node | None:
    with suppress(Unreadable):
        entries = folder.entries()
        scripts = [entry for entry in entries if entry.is_folder and entry.name.lower() in below]
        work = sieve(entries) + [found for entry in scripts if (found := _sifted(entry, sieve, ()))]
        if work:
            return folder.holding(work)
    return None
