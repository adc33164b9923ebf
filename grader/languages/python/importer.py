"""Imports a student's modules, going on past top-level statements that fail."""

import os
import sys
from collections.abc import Callable, Sequence
from enum import Enum
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.api.program import StandIn
from grader.core.text import squash
from grader.languages.python.plugin import StudentPlugin
from grader.languages.python.statements import HINTS_UNREAD, Statement, names_in, split, under_main_guard
from grader.languages.python.troubles import describe
from grader.languages.python.wire import Load, Trouble


class Importer:
    """A finder and loader for the files below `root`."""

    def __init__(
        self, root: str, order: Load, plugin: StudentPlugin, console_reset: Callable[[], object]
    ) -> None:
        self.root, self.order = root, order
        self.modules: dict[str, ModuleType] = {}  # by path
        self.troubles: list[Trouble] = []
        self._plugin, self._console_reset = plugin, console_reset
        self._stand_ins = {squash(name): _stand_in(each, plugin) for name, each in order.stand_ins.items()}
        self._sources: dict[str, str] = {}
        self._whole: dict[str, CodeType] = {}
        self._split: dict[str, list[Statement]] = {}
        self._guarded: dict[str, list[tuple[Statement, set[str]]]] = {}
        sys.meta_path.insert(0, self)

    def path_of(self, file: str) -> str:
        return self.root + file.replace("/", os.sep)

    def forget(self) -> None:
        for name, module in list(sys.modules.items()) if self.modules else ():
            if any(module is own for own in self.modules.values()):
                del sys.modules[name]
        self.modules.clear()
        self.troubles.clear()

    def load(self, file: str) -> None:
        path = self.path_of(file)
        folder, name = os.path.split(os.path.splitext(path)[0])
        for place in (self.root, folder):
            if place not in sys.path:
                sys.path.append(place)  # last, so that a student's queue.py hides nothing from us
        if path in self.modules:
            return
        module = module_from_spec(ModuleSpec(name, self, origin=path))  # type: ignore[arg-type]
        module.__file__ = path
        if package := os.path.dirname(file).replace("/", "."):
            module.__package__, module.__spec__ = package, None  # for relative imports
        if name in sys.modules or name in sys.stdlib_module_names or not name.isidentifier():
            module.__name__ = f"submission_{len(self.modules)}"
        sys.modules[module.__name__] = module
        self.exec_module(module)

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
        skipped = [line for file, line in self.order.skipped if self.path_of(file) == path]
        done = 0 if self._stand_ins or skipped else self._run_whole(module, path)
        if done is not None:
            self._run_by_statement(module, path, done, skipped)
        names = vars(module)
        if not all(callable(names[name]) for name in list(names) if self._plugin.is_hook(name)):
            # As after `shortest_path = shortest_path(grid)`.
            for statement in self._statements(path):
                if self._plugin.is_hook(statement.defines) and not callable(names.get(statement.defines)):
                    self._run_statement(module, statement)
        if "__main__" in self._source(path):
            self._supply_from_main_guard(module, path, skipped)

    def _source(self, path: str) -> str:
        if path not in self._sources:
            with open(path, "rb") as file:
                self._sources[path] = decode_source(file.read())
        return self._sources[path]

    def _statements(self, path: str) -> list[Statement]:
        if path not in self._split:
            self._split[path] = split(self._source(path), path)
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
            self._guarded[path] = list(under_main_guard(self._source(path), path, self._plugin.is_hook))
        for statement, binds in self._guarded[path]:
            if not statement.covers(skipped) and not binds <= vars(module).keys():
                self._run_statement(module, statement)

    def _run_whole(self, module: ModuleType, path: str) -> int | None:
        """The quick way. If it fails, the line after which to go on."""
        try:
            if path not in self._whole:
                self._whole[path] = compile(self._source(path), path, "exec", HINTS_UNREAD, dont_inherit=True)
        except (SyntaxError, ValueError):
            return 0
        try:
            exec(self._whole[path], vars(module))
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
            mentioned += names_in(statement.code) if self._stand_ins else []
            self._replace(names, mentioned)
            try:
                exec(statement.code, names)
            except BaseException as error:
                self._note(error)
        self._replace(names, mentioned)

    def _replace(self, names: dict[str, Any], mentioned: list[str]) -> None:
        """Done round every statement, so that aliases and tables made at import get the stand-in too."""
        for name in mentioned:
            if stand_in := self._stand_ins.get(squash(name)):
                names[name] = stand_in
                for owner in names.values():
                    if isinstance(owner, type) and _has_method(owner, name, names["__name__"]):
                        setattr(owner, name, staticmethod(stand_in))

    def _note(self, error: BaseException) -> None:
        self.troubles.append(describe(error, self.root))
        self._console_reset()


def _has_method(owner: type, name: str, module: str) -> bool:
    """An enum's method takes its heading as `self`, so it is a helper, not the lab's function."""
    return owner.__module__ == module and name in vars(owner) and not issubclass(owner, Enum)


def _raiser(error: SyntaxError) -> Callable[..., NoReturn]:
    def broken(*_: object, **__: object) -> NoReturn:
        raise error

    return broken


def _stand_in(table: StandIn, plugin: StudentPlugin) -> Callable[..., Any]:
    def stand_in(*args: Any, **named: Any) -> Any:
        values = (*args, *named.values())
        if not table.rows:
            return plugin.functions[table.like](*values) if table.like else values[0]
        if len(values) == 1:
            turned = table.rows[getattr(values[0], "value", values[0])][0]
            return type(values[0])(turned)  # an enum stays an enum
        position, heading, width = values
        _, down, across = table.rows[getattr(heading, "value", heading)]
        return position + down * width + across

    return stand_in
