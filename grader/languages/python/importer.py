"""Imports a student's modules, going on past top-level statements that fail."""

import os
import sys
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.core.text import squash
from grader.languages.python.plugin import Hooks
from grader.languages.python.statements import Statement, compiled, names_in, split, under_main_guard
from grader.languages.python.troubles import describe
from grader.languages.python.wire import Trouble
from grader.sandbox.faults import our_own_work

# Python has these before any script starts, or we have tamed them, so no file of the student's hides them.
_NEVER_HIDDEN = ("os", "io", "abc", "stat", "codecs", "random", "numpy", "grader", "pluggy", "msgspec")


class Importer:
    """A finder and loader for the files below `root`."""

    def __init__(
        self,
        root: str,
        skipped: Collection[tuple[str, int]],
        hooks: Hooks,
        clear_console: Callable[[], object],
    ) -> None:
        self.root = root
        self.modules: dict[str, ModuleType] = {}  # by path
        self.troubles: list[Trouble] = []
        self.edited: dict[str, list[Statement]] = {}  # run in place of the file at that path
        self._skipped, self._hooks, self._clear_console = skipped, hooks, clear_console
        self._sources: dict[str, str] = {}
        self._whole: dict[str, CodeType | SyntaxError] = {}
        self._split: dict[str, list[Statement]] = {}
        self._guarded: dict[str, list[tuple[Statement, set[str]]]] = {}
        sys.meta_path.insert(0, self)

    def path_of(self, file: str) -> str:
        return self.root + file.replace("/", os.sep)

    def source(self, path: str) -> str:
        if path not in self._sources:
            with our_own_work(), open(path, "rb", buffering=0) as file:
                content = file.read()
            self._sources[path] = content.decode(errors="replace")
        return self._sources[path]

    def give_way_to(self, files: Sequence[str]) -> None:
        """A student's own heapq.py is imported as it is at home, though we have loaded Python's."""
        for file in files:
            name = file.rpartition("/")[2][:-3]
            if name not in _NEVER_HIDDEN and name not in sys.builtin_module_names:
                sys.modules.pop(name, None)

    def forget(self) -> None:
        for module in self.modules.values():
            if sys.modules.get(module.__name__) is module:
                del sys.modules[module.__name__]
        self.modules.clear()
        self.troubles.clear()

    def load(self, file: str) -> ModuleType:
        path = self.path_of(file)
        if path not in self.modules:
            name = os.path.splitext(os.path.basename(path))[0]
            if name in sys.modules or name in sys.stdlib_module_names or not name.isidentifier():
                name = f"submission_{len(self.modules)}"
            self.exec_module(self._new_module(file, name))
        return self.modules[path]

    def run_script(self, file: str) -> None:
        """As `python FILE` would: the first fault ends it."""
        path, module = self.path_of(file), self._new_module(file, "__main__")
        self.modules[path + " as a script"] = module
        codes = [each.code for each in self.edited[path]] if path in self.edited else [self._compiled(path)]
        for code in codes:
            if isinstance(code, SyntaxError):
                raise code
        for code in codes:
            if isinstance(code, CodeType):
                exec(code, vars(module))

    def _new_module(self, file: str, name: str) -> ModuleType:
        path = self.path_of(file)
        for place in (self.root, os.path.dirname(path)):
            if place not in sys.path:
                sys.path.append(place)  # last, so that a student's queue.py hides nothing from us
        module = module_from_spec(ModuleSpec(name, self, origin=path))  # type: ignore[arg-type]
        module.__file__ = path
        if package := os.path.dirname(file).replace("/", "."):
            module.__package__, module.__spec__ = package, None  # for relative imports
        sys.modules[name] = module
        return module

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if name in sys.builtin_module_names:
            return None
        # As when the student runs it, their own folder comes first.
        own = [place for place in (path or sys.path) if (place + os.sep).startswith(self.root)]
        spec = PathFinder.find_spec(name, own) if own else None
        if not spec or not isinstance(spec.loader, SourceFileLoader):
            return None
        importer = sys._getframe(1)
        while importer.f_back and importer.f_code.co_filename.startswith("<frozen"):
            importer = importer.f_back
        asked_by = importer.f_code.co_filename
        if name in sys.stdlib_module_names and (
            asked_by == spec.origin or not asked_by.startswith(self.root)
        ):
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = module.__file__ or ""
        self.modules[path] = module
        skipped = [line for file, line in self._skipped if self.path_of(file) == path]
        is_plain = not (self._hooks.relays or skipped or path in self.edited)
        done = self._run_whole(module, path) if is_plain else 0
        if done is not None:
            self._run_by_statement(module, path, done, skipped)
        names = vars(module)
        if not all(callable(names[name]) for name in list(names) if self._hooks.is_hook(name)):
            # As after `shortest_path = shortest_path(grid)`.
            for statement in self._statements(path):
                if self._hooks.is_hook(statement.defines) and not callable(names.get(statement.defines)):
                    self._run_statement(module, statement)
        if "__main__" in self.source(path):
            self._supply_from_main_guard(module, path, skipped)

    def _compiled(self, path: str) -> CodeType | SyntaxError:
        if path not in self._whole:
            self._whole[path] = compiled(self.source(path), path)
        return self._whole[path]

    def _statements(self, path: str) -> list[Statement]:
        if path in self.edited:
            return self.edited[path]
        if path not in self._split:
            self._split[path] = split(self.source(path), path)
        return self._split[path]

    def _run_by_statement(self, module: ModuleType, path: str, done: int, skipped: list[int]) -> None:
        for statement in self._statements(path):
            # After `import absent, random` has failed, the line is gone through again.
            is_left = statement.first > done or (statement.imports and statement.first == done)
            if is_left and not statement.covers(skipped):
                self._run_statement(module, statement)

    def _supply_from_main_guard(self, module: ModuleType, path: str, skipped: list[int]) -> None:
        """What the functions find defined whenever the student runs the file."""
        if path not in self._guarded:
            self._guarded[path] = list(under_main_guard(self.source(path), path, self._hooks.is_hook))
        for statement, binds in self._guarded[path]:
            if not statement.covers(skipped) and not binds <= vars(module).keys():
                self._run_statement(module, statement)

    def _run_whole(self, module: ModuleType, path: str) -> int | None:
        """The quick way. If it fails, the line after which to go on."""
        code = self._compiled(path)
        if isinstance(code, SyntaxError):
            return 0
        try:
            exec(code, vars(module))
        except BaseException as error:
            top = error.__traceback__ and error.__traceback__.tb_next
            self._note(error)
            return top.tb_lineno if top else 0
        return None

    def _run_statement(self, module: ModuleType, statement: Statement) -> None:
        names, mentioned = vars(module), [statement.defines]
        if isinstance(statement.code, SyntaxError):
            self._note(statement.code)
            if statement.defines:
                names[statement.defines] = _raiser(statement.code)
        else:
            mentioned += names_in(statement.code) if self._hooks.relays else []
            self._replace(names, mentioned)
            try:
                exec(statement.code, names)
            except BaseException as error:
                self._note(error)
        self._replace(names, mentioned)

    def _replace(self, names: dict[str, Any], mentioned: list[str]) -> None:
        """Done round every statement, so that aliases and tables made at import get the stand-in too."""
        for name in mentioned:
            if relay := self._hooks.relays.get(squash(name)):
                names[name] = relay
                for owner in names.values():
                    if isinstance(owner, type) and _has_method(owner, name, names["__name__"]):
                        setattr(owner, name, staticmethod(relay))

    def _note(self, error: BaseException) -> None:
        self.troubles.append(describe(error, self.root))
        self._clear_console()


def _has_method(owner: type, name: str, module: str) -> bool:
    """An enum's method takes its heading as `self`, so it is a helper, not the lab's function."""
    return owner.__module__ == module and name in vars(owner) and not issubclass(owner, Enum)


def _raiser(error: SyntaxError) -> Callable[..., NoReturn]:
    def broken(*_: object, **__: object) -> NoReturn:
        raise error

    return broken
