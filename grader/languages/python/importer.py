"""Imports a student's modules, going on past top-level statements that fail."""

import os
import sys
from collections.abc import Callable, Sequence
from enum import Enum
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.languages.python.statements import Statement, split
from grader.languages.python.troubles import describe
from grader.languages.python.wire import Load, Trouble, squash
from grader.program import StandIn


class Importer:
    """A finder and loader for the files below `root`."""

    def __init__(self, root: str, order: Load, console_reset: Callable[[], object]) -> None:
        self.root, self.order = root, order
        self.modules: dict[str, ModuleType] = {}  # by path
        self.troubles: list[Trouble] = []
        self._console_reset = console_reset
        self._stand_ins = {squash(name): _stand_in(table) for name, table in order.stand_ins.items()}
        self._whole: dict[str, CodeType] = {}
        self._split: dict[str, list[Statement]] = {}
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
        if done is None:
            return
        if path not in self._split:
            self._split[path] = split(_read(path), path)
        for statement in self._split[path]:
            if statement.first > done and not any(statement.first <= n <= statement.last for n in skipped):
                self._run_statement(module, statement)

    def _run_whole(self, module: ModuleType, path: str) -> int | None:
        """The quick way. If it fails, the line after which to go on."""
        try:
            if path not in self._whole:
                self._whole[path] = compile(_read(path), path, "exec", dont_inherit=True)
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
            mentioned += _names_in(statement.code) if self._stand_ins else []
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


def _read(path: str) -> str:
    with open(path, "rb") as file:
        return decode_source(file.read())


def _names_in(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for constant in inner for name in _names_in(constant))]


def _raiser(error: SyntaxError) -> Callable[..., NoReturn]:
    def broken(*_: object, **__: object) -> NoReturn:
        raise error

    return broken


def _stand_in(table: StandIn) -> Callable[..., Any]:
    def stand_in(*args: Any, **named: Any) -> Any:
        values = (*args, *named.values())
        if len(values) == 1:
            turned = table.rows[getattr(values[0], "value", values[0])][0]
            return type(values[0])(turned)  # an enum stays an enum
        position, heading, width = values
        _, down, across = table.rows[getattr(heading, "value", heading)]
        return position + down * width + across

    return stand_in
