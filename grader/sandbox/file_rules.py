"""The files that a child may use, as Landlock rules."""

import ctypes
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from landlock import FSAccess, Ruleset

from grader.sandbox.policy import Policy

# The binding needs it, and a Python built for old systems lacks it, as some of conda's do.
vars(os).setdefault("O_PATH", 0o10000000)

_READ_FOLDER = FSAccess.READ_FILE | FSAccess.READ_DIR
_WRITE_FILE = FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.TRUNCATE
_SCRATCH = (
    _READ_FOLDER
    | _WRITE_FILE
    | FSAccess.MAKE_REG
    | FSAccess.MAKE_DIR
    | FSAccess.REMOVE_FILE
    | FSAccess.REMOVE_DIR
    | FSAccess.REFER
)


def file_rules(policy: Policy, scratch: str) -> Ruleset:
    ctypes.set_errno(0)  # the binding takes any errno, however old, for a failure
    rules = Ruleset()
    grants = [(os.devnull, _WRITE_FILE), (scratch, _SCRATCH)]
    hidden = _resolved(policy.hide)
    for root in _resolved(policy.read):
        for path, access in _grants(root, hidden - {root}):
            grants.append((path, access | FSAccess.EXECUTE if policy.launches else access))
    if policy.launches:
        grants.append(("/proc/self", FSAccess.READ_FILE))  # a sanitizer reads its own memory map
    for path, access in grants:
        rules.allow(path, rules=access & rules.restrict_rules)  # an older kernel knows fewer rights
    return rules


def _resolved(paths: Iterable[str]) -> set[str]:
    """Those that exist. Any other error is raised: a rule that is left out would cost a mark or a secret."""
    found = set()
    for path in paths:
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            found.add(os.path.realpath(path, strict=True))
    return found


def _grants(path: str, hidden: Collection[str]) -> Iterator[tuple[str, FSAccess]]:
    """A rule covers all below it, so a folder that holds a hidden one is granted entry by entry."""
    if path in hidden:
        return
    if not stat.S_ISDIR(os.stat(path).st_mode):
        yield path, FSAccess.READ_FILE
    elif not any(secret.startswith(path + os.sep) for secret in hidden):
        yield path, _READ_FOLDER
    else:
        yield path, FSAccess.READ_DIR
        for entry in os.scandir(path):
            if not entry.is_symlink():
                yield from _grants(entry.path, hidden)
