"""The lab's functions as pluggy hooks. A student's module is a plugin, and stand-ins come before it."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from grader import hookimpl, hookspec
from grader.api.program import StandIn
from grader.core.text import squash
from grader.languages.python.troubles import WrongParameters
from grader.languages.python.wire import Hook

Function = Callable[..., Any]


class _Offer(NamedTuple):
    name: str  # squashed
    function: Function
    is_marked: bool  # with `hookimpl`


def _specification() -> Function:
    @hookspec(firstresult=True)
    def hook(arguments: Sequence[Any]) -> None:
        """Gives a list of one value: pluggy takes None for no answer, and students return it."""

    return hook


def _implementation(function: Function, comes_first: bool = False) -> Function:
    """pluggy matches arguments by name, and students name theirs freely."""

    @hookimpl(tryfirst=comes_first)
    def hook(arguments: Sequence[Any]) -> list[Any]:
        return [function(*arguments)]

    return hook


class Hooks:
    """Has a manager of its own, so nothing else can answer for a function that the student left out."""

    def __init__(self, signatures: Mapping[str, Hook]) -> None:
        self.signatures = signatures
        self.functions: dict[str, Function] = {}  # the student's, by role
        self.instances: list[object] = []
        self.relays: dict[str, Function] = {}  # what the student's code calls in place of a faulty function
        self._names = {squash(signature.spelling) for signature in self.signatures.values()}
        self._manager = pluggy.PluginManager("grader")
        specifications = ModuleType("specifications")
        vars(specifications).update({role: _specification() for role in self.signatures})
        if self.signatures:  # a lab of whole programs has none
            self._manager.add_hookspecs(specifications)

    def is_hook(self, name: str) -> bool:
        return squash(name) in self._names

    def reset(self, stand_ins: Mapping[str, StandIn]) -> None:
        """Forget the student's functions."""
        for plugin in self._manager.get_plugins():
            self._manager.unregister(plugin)
        self.functions.clear()
        self.instances.clear()
        self.relays = {squash(self.signatures[role].spelling): self._relay(role) for role in stand_ins}
        if stand_ins:
            self._register({role: self._stand_in(each) for role, each in stand_ins.items()}, comes_first=True)

    def adopt(self, module: ModuleType, roles: Collection[str]) -> list[str]:
        """Register the module's functions for those roles, and name the roles that it had."""
        offers = self._offers(module, {squash(self.signatures[role].spelling) for role in roles})
        adopted = {}
        for role in roles:
            offer = offers.get(squash(self.signatures[role].spelling))
            if offer and offer.function is not self.relays.get(offer.name):
                adopted[role] = self._by_name(role, offer.function) if offer.is_marked else offer.function
        self.functions |= adopted
        self._register(adopted)
        return list(adopted)

    def call(self, role: str, arguments: Sequence[Any]) -> Any:
        try:
            return self._ask(role, arguments)
        except TypeError:
            if role in self.functions and not _takes(self.functions[role], arguments):
                parameters = ", ".join(self.signatures[role].parameters)
                raise WrongParameters(f"{self.signatures[role].spelling}({parameters})") from None
            raise

    def _ask(self, role: str, arguments: Sequence[Any]) -> Any:
        answers = getattr(self._manager.hook, role)(arguments=arguments)
        if not answers:
            raise NotImplementedError(self.signatures[role].spelling)
        return answers[0]

    def _register(self, functions: Mapping[str, Function], comes_first: bool = False) -> None:
        plugin = ModuleType(f"plugin-{len(self._manager.get_plugins())}")
        vars(plugin).update({role: _implementation(each, comes_first) for role, each in functions.items()})
        self._manager.register(plugin)

    def _relay(self, role: str) -> Function:
        return lambda *args, **named: self._ask(role, (*args, *named.values()))

    def _stand_in(self, stand_in: StandIn) -> Function:
        if stand_in.rows:
            return lambda *args: _look_up(stand_in.rows, *args)
        return self._relay(stand_in.like) if stand_in.like else lambda first, *_: first

    def _offers(self, module: ModuleType, wanted: set[str]) -> dict[str, _Offer]:
        """Marked functions win, then the module's plain ones, then methods."""
        members = dict(vars(module))
        offers = list(self._offers_of(module, members))
        has_all = wanted <= {offer.name for offer in offers}
        for owner in members.values():
            if isinstance(owner, type) and owner.__module__ == module.__name__:
                methods = list(self._offers_of(owner, vars(owner)))
                if any(method.is_marked or not has_all for method in methods):
                    with suppress(Exception):
                        self.instances.append(_instance(owner))
                        offers += self._offers_of(self.instances[-1], vars(owner))
        offers.sort(key=lambda offer: not offer.is_marked)
        return {offer.name: offer for offer in reversed(offers)}

    def _offers_of(self, owner: object, names: Iterable[str]) -> Iterator[_Offer]:
        # A later definition wins, as it would under one spelling; a private helper comes last.
        for attribute in sorted(names, key=lambda name: not name.startswith("_"))[::-1]:
            function = getattr(owner, attribute, None)
            if attribute.startswith("__") or not callable(function):
                continue
            options = self._manager.parse_hookimpl_opts(owner, attribute)
            name = squash((options and options.get("specname")) or attribute)
            if name in self._names:
                yield _Offer(name, function, bool(options))

    def _by_name(self, role: str, function: Function) -> Function:
        """pluggy's own rule, where the student's parameters are all the hook's."""
        wanted = list(inspect.signature(function).parameters)
        offered = self.signatures[role].parameters
        if not set(wanted) <= set(offered):
            return function
        return lambda *args: function(*(args[offered.index(parameter)] for parameter in wanted))


def _takes(function: Function, arguments: Sequence[Any]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def _instance(owner: type) -> object:
    """The hooks get the maze as parameters, so an `__init__` that wants it is run only as far as it gets."""
    try:
        return owner()
    except TypeError:
        instance: Any = object.__new__(owner)
    with suppress(Exception):
        instance.__init__(*[None] * len(inspect.signature(owner).parameters))
    return instance


def _look_up(rows: Sequence[tuple[int, int, int]], *args: Any) -> Any:
    if len(args) == 1:
        turned = rows[getattr(args[0], "value", args[0])][0]
        return type(args[0])(turned)  # an enum stays an enum
    position, heading, width = args
    _, down, across = rows[getattr(heading, "value", heading)]
    return position + down * width + across
