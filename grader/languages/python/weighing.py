"""How much memory a student's top-level names hold on to."""

import gc
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from io import IOBase
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

_CONTAINERS = (list, set, dict, deque, defaultdict, Counter)
_ENTRY_BYTES = 16


def weigh(modules: Iterable[ModuleType], instances: Iterable[object]) -> dict[str, int]:
    """Counts what can be reached, so the answer is exact and the same on every run."""
    namespaces = [vars(module) for module in modules]
    own = {names.get("__name__") for names in namespaces}
    seen = {id(names) for names in namespaces}
    roots = [(name, value) for names in namespaces for name, value in names.items() if name[-2:] != "__"]
    roots += [(type(instance).__name__, instance) for instance in instances]
    sizes: dict[str, int] = {}
    for name, root in roots:
        pending: list[Any] = [root]
        while pending:
            thing = pending.pop()
            if id(thing) in seen or isinstance(thing, (int, ModuleType, CodeType, FrameType, IOBase)):
                continue
            seen.add(id(thing))
            if isinstance(thing, (type, FunctionType)) and thing.__module__ not in own:
                continue
            # By what they hold, since they do not shrink when emptied, and stale numbers in them are no leak.
            size = _ENTRY_BYTES * len(thing) if type(thing) in _CONTAINERS else sys.getsizeof(thing, 0)
            sizes[name] = sizes.get(name, 0) + size
            if isinstance(thing, FunctionType):
                pending += (thing.__defaults__, thing.__kwdefaults__, thing.__closure__, vars(thing))
            else:
                pending += gc.get_referents(thing)
            if isinstance(thing, dict):
                pending += thing  # the collector leaves out keys that are strings
    return sizes
