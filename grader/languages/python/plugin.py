"""Makes a pluggy plugin of a student's modules, whether or not they use `hookimpl`."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

import pluggy

from grader import hookimpl, hookspec
from grader.core.text import squash
from grader.languages.python.troubles import WrongParameters

Function = Callable[..., Any]


def _instance(owner: type) -> object:
    """The hooks get the maze as parameters, so an `__init__` that wants it is run only as far as it gets."""
    try:
        return owner()
    except TypeError:
        instance: Any = object.__new__(owner)
    with suppress(Exception):
        instance.__init__(*[None] * len(inspect.signature(owner).parameters))
    return instance


class StudentPlugin:
    """Has a manager of its own, so nothing else can answer for a function that the student left out."""

    def __init__(self, signatures: Mapping[str, tuple[str, ...]]) -> None:
        self.signatures = signatures
        self.functions: dict[str, Function] = {}
        self.instances: list[object] = []
        self._by_squashed = {squash(name): name for name in signatures}
        specs, adapter = ModuleType("specs"), ModuleType("adapter")
        for name, parameters in signatures.items():
            # pluggy matches arguments by name and drops None; students name theirs freely, and return it.
            listed = ", ".join(parameters)
            source = f"lambda {listed}: [functions[{name!r}]({listed})]"
            setattr(specs, name, hookspec(firstresult=True)(eval(source)))
            setattr(adapter, name, hookimpl(eval(source, {"functions": self.functions})))
        self._manager = pluggy.PluginManager("grader")
        self._manager.add_hookspecs(specs)
        self._manager.register(adapter)

    def forget(self) -> None:
        self.functions.clear()
        self.instances.clear()

    def is_hook(self, name: str) -> bool:
        return squash(name) in self._by_squashed

    def adopt(self, module: ModuleType) -> Iterator[str]:
        """Take the functions that are still missing from `module`, and name them."""
        for name, function in self._offers(module):
            if name not in self.functions:
                self.functions[name] = function
                yield name

    def _offers(self, module: ModuleType) -> Iterator[tuple[str, Function]]:
        """Marked functions first, then the module's plain ones, then methods."""
        members = dict(vars(module))
        plain = list(self._hooks_of(module, members))
        methods: list[tuple[str, Function, bool]] = []
        for owner in members.values():
            if isinstance(owner, type) and owner.__module__ == module.__name__:
                names = [name for name, _, _ in self._hooks_of(owner, vars(owner))]
                if names and (len(plain) < len(self.signatures) or self._is_marked(owner)):
                    with suppress(Exception):
                        self.instances.append(_instance(owner))
                        methods += self._hooks_of(self.instances[-1], vars(owner))
        for name, function, _ in sorted(plain + methods, key=lambda offer: not offer[2]):
            yield name, function

    def _is_marked(self, owner: type) -> bool:
        return any(marked for _, _, marked in self._hooks_of(owner, vars(owner)))

    def _hooks_of(self, owner: object, names: Iterable[str]) -> Iterator[tuple[str, Function, bool]]:
        # A later definition wins, as it would under one spelling; a private helper comes last.
        for attribute in sorted(names, key=lambda name: not name.startswith("_"))[::-1]:
            function = getattr(owner, attribute, None)
            if attribute.startswith("__") or not callable(function):
                continue
            options = self._manager.parse_hookimpl_opts(owner, attribute)
            name = self._by_squashed.get(squash((options and options.get("specname")) or attribute))
            if name:
                yield name, self._by_name(name, function) if options else function, bool(options)

    def _by_name(self, name: str, function: Function) -> Function:
        """pluggy's own rule, where the student's parameters are all the hook's."""
        wanted, offered = list(inspect.signature(function).parameters), self.signatures[name]
        if not set(wanted) <= set(offered):
            return function
        return lambda *args: function(*(args[offered.index(parameter)] for parameter in wanted))

    def call(self, name: str, args: Iterable[Any]) -> Any:
        parameters = self.signatures[name]
        try:
            return getattr(self._manager.hook, name)(**dict(zip(parameters, args, strict=False)))[0]
        except TypeError:
            try:
                inspect.signature(self.functions[name]).bind(*parameters)
            except TypeError:
                raise WrongParameters(f"{name}({', '.join(parameters)})") from None
            raise
