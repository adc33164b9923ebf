"""Finds the plugins: the built-in ones, and those under the entry point group `grader`."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import Protocol, TypeVar

import pluggy

from grader.api.lab import Lab
from grader.api.program import Files
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.grading import builtin, hookspecs
from grader.grading.hookspecs import Command, Report
from grader.intake.signs import called_by_adapter
from grader.languages.base import Language
from grader.settings.assignment import Assignment

_HERE = Path(__file__).parents[1]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=_Named)


class Plugins:
    def __init__(self, *extra: object) -> None:
        manager = pluggy.PluginManager("grader")
        manager.add_hookspecs(hookspecs)
        for plugin in (builtin, *extra):
            manager.register(plugin)
        try:
            manager.load_setuptools_entrypoints("grader")
        except Exception as error:
            raise InputError(f"an installed plugin cannot be loaded: {error!r}") from error
        self.installed_labs: dict[str, Lab] = _by_name(manager.hook.grader_labs())
        self.labs = self.installed_labs
        self._support: Files = {}
        self.languages: dict[str, Language] = _by_name(manager.hook.grader_languages())
        self.reports: dict[str, Report] = _by_name(manager.hook.grader_reports())
        self.commands: dict[str, Command] = _by_name(manager.hook.grader_commands())

    def configured(self, assignment: Assignment) -> "Plugins":
        """With only the assignment's labs, as its settings make them."""
        plugins = copy(self)
        plugins.labs = assignment.labs(self.installed_labs)
        plugins._support = assignment.support
        return plugins

    @property
    def suffixes(self) -> set[str]:
        """Of source files."""
        return {suffix for language in self.languages.values() for suffix in language.suffixes}

    @property
    def functions(self) -> set[str]:
        """All that students of any of the labs write."""
        called = {function for lab in self.labs.values() for function in lab.functions}
        code = (text for name, text in self._support.items() if name.lower().endswith(tuple(self.suffixes)))
        return called | called_by_adapter(called, code)

    def catalogue(self, lang: str) -> Catalogue:
        plugged = [lab.folder for lab in self.labs.values()]
        plugged += [language.folder for language in self.languages.values()]
        return Catalogue(
            lang,
            [
                _HERE / "reports",
                _HERE / "core",
                _HERE / "engine",
                _HERE / "console",
                *plugged,
                _HERE / "intake",
                _HERE / "grading",
                _HERE / "sandbox",
                _HERE / "languages",
            ],
        )


def _by_name(answers: list[Iterable[T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for answer in reversed(answers):  # pluggy asks the latest plugin first
        for thing in answer:
            if found.setdefault(thing.name, thing) is not thing:
                raise InputError(f"two plugins are both named {thing.name!r}")
    return found
