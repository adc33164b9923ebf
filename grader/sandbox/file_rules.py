"""The files that a child may use, as Landlock rules."""

import ctypes
import os
from collections.abc import Collection, Iterator

from landlock import FSAccess, Ruleset

from grader.sandbox.policy import Policy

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
    hidden = {os.path.realpath(path) for path in policy.hide}
    for root in {os.path.realpath(path) for path in policy.read if os.path.exists(path)}:
        for path, access in _grants(root, hidden - {root}):
            grants.append((path, access | FSAccess.EXECUTE if policy.launches else access))
    if policy.launches:
        grants.append(("/proc/self", FSAccess.READ_FILE))  # a sanitizer reads its own memory map
    for path, access in grants:
        rules.allow(path, rules=access & rules.restrict_rules)  # an older kernel knows fewer rights
    return rules


def _grants(path: str, hidden: Collection[str]) -> Iterator[tuple[str, FSAccess]]:
    """A rule covers all below it, so a folder that holds a hidden one is granted entry by entry."""
    if path in hidden:
        return
    if not os.path.isdir(path):
        yield path, FSAccess.READ_FILE
    elif not any(secret.startswith(path + os.sep) for secret in hidden):
        yield path, _READ_FOLDER
    else:
        yield path, FSAccess.READ_DIR
        for entry in os.scandir(path):
            if not entry.is_symlink():
                yield from _grants(entry.path, hidden)
