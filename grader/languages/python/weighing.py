"""How much memory a student's top-level names hold on to."""

import builtins
import gc
import re
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from io import IOBase
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from grader.languages.python.importer import Importer

_CONTAINERS = (list, set, dict, deque, defaultdict, Counter)
_ENTRY_BYTES = 16
_WEIGHTLESS = (int, CodeType, FrameType, IOBase)
_WORD = re.compile(r"\w+")


def weigh(importer: Importer, instances: Iterable[object]) -> dict[str, int]:
    """Counts what can be reached, so the answer is exact and the same on every run."""
    modules = list(importer.modules.values())
    words = {word for module in modules for word in _WORD.findall(importer.source(module.__file__ or ""))}
    sizes: Counter[str] = Counter()
    for name, thing in kept_by(modules, instances, words):
        # By what they hold, since they do not shrink when emptied, and stale numbers in them are no leak.
        sizes[name] += _ENTRY_BYTES * len(thing) if type(thing) in _CONTAINERS else sys.getsizeof(thing, 0)
    return dict(sizes)


def kept_by(
    modules: Collection[ModuleType], instances: Iterable[object], words: Collection[str] = ()
) -> Iterator[tuple[str, Any]]:
    """Every object that the modules keep, with the top-level name that leads to it.

    Of other people's modules, classes and functions, only attributes among `words` are the student's.
    """
    own = {module.__name__ for module in modules}
    seen = {id(each) for module in modules for each in (module, vars(module))}
    roots = [(name, value) for module in modules for name, value in vars(module).items() if name[-2:] != "__"]
    roots += [(type(instance).__name__, instance) for instance in instances]
    roots += [(word, sys.modules[word]) for word in sorted(sys.modules.keys() & words)]
    roots.append(("builtins", builtins))
    for name, root in roots:
        pending: list[Any] = [root]
        while pending:
            thing = pending.pop()
            if id(thing) in seen or isinstance(thing, _WEIGHTLESS):
                continue
            seen.add(id(thing))
            if _is_foreign(thing, own):
                named = sorted(vars(thing).keys() & words)
                roots += [(f"{name}.{word}", vars(thing)[word]) for word in named if word[-2:] != "__"]
            else:
                yield name, thing
                pending += _parts(thing)


def _is_foreign(thing: object, own: Collection[str]) -> bool:
    if isinstance(thing, (type, FunctionType)):
        return thing.__module__ not in own
    return isinstance(thing, ModuleType)


def _parts(thing: object) -> list[object]:
    if isinstance(thing, FunctionType):
        return [thing.__defaults__, thing.__kwdefaults__, thing.__closure__, vars(thing)]
    keys = thing if isinstance(thing, dict) else ()  # the collector leaves out keys that are strings
    return [*gc.get_referents(thing), *keys]
