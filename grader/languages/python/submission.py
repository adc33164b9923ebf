"""A submission in the child: loads it, and answers questions with plain data."""

import os
import sys
import threading
from contextlib import suppress
from enum import Enum
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.languages.python.console import KEPT_BYTES, Streams
from grader.languages.python.habits import Chance
from grader.languages.python.importer import Importer
from grader.languages.python.plain import PlainEncoder, with_sets_sorted
from grader.languages.python.plugin import Hooks
from grader.languages.python.troubles import describe
from grader.languages.python.wire import Load, Loaded, Question, Response
from grader.sandbox.faults import our_own_work

_PROMPT_BYTES = 100
_KEYS_FILE = ".keys"
_MOST_TROUBLES = 20
_QUESTIONS = msgspec.msgpack.Decoder(Question)


class Submission:
    def __init__(self, order: Load, hooks: Hooks, console: Streams, chance: Chance) -> None:
        self.order, self.hooks, self.root = order, hooks, os.getcwd() + os.sep
        self.importer = Importer(self.root, order.skipped, hooks, console.take)
        self._console, self._chance = console, chance
        self._encoder = PlainEncoder(self.root)
        self._ran_script = False
        self.importer.give_way_to(order.modules)

    def load(self) -> Loaded:
        """From a fresh state."""
        importer = self.importer
        self._forget()
        self._console.limit, self._console.keyboard.presses = self.order.output_limit, 0
        found: dict[str, str] = {}
        for file, roles in self.order.files:
            if wanted := [role for role in roles if role not in found]:
                troubles_before = len(importer.troubles)
                adopted = self.hooks.adopt(importer.load(file), wanted)
                if found and not adopted:
                    del importer.troubles[troubles_before:]  # it is only a draft
                found |= dict.fromkeys(adopted, file)
        self._console.take()
        os.chdir(self.root)
        return Loaded(found, importer.troubles[:_MOST_TROUBLES])

    def _forget(self) -> None:
        self.importer.forget()
        self.hooks.reset(self.order.stand_ins)
        self._chance.reseed(0)
        self._console.install()
        self._ran_script = False

    def answer(self, encoded: msgspec.Raw) -> Response:
        keyboard, presses = self._console.keyboard, 0
        try:
            question = _QUESTIONS.decode(encoded)
            self._prepare(question)
            keyboard.presses = presses = question.output_limit // _PROMPT_BYTES
            return self._run_script(question) if question.role in self.order.scripts else self._call(question)
        except BaseException as error:
            trouble = describe(error, self.root)
            if keyboard.presses < presses and isinstance(error, ValueError):  # as from int(input())
                trouble = replace(trouble, kind="asks-for-input")
            return Response(trouble=trouble, output=self._console.take()[:KEPT_BYTES])

    def _prepare(self, question: Question) -> None:
        if question.role in self.order.scripts:
            self._forget()
            os.chdir(self.root)
        elif self._ran_script:
            self.load()
        for earlier in question.before:
            self.answer(earlier)
        for name, text in question.files.items():
            with our_own_work(), open(self.root + name, "wb") as file:
                file.write(text.encode())
        if question.seed is not None:
            self._chance.reseed(question.seed)
        self._console.limit, self._console.keeps = question.output_limit, KEPT_BYTES

    def _call(self, question: Question) -> Response:
        arguments = self._arguments(question)
        if question.observe is not None:
            return self._observe(question, arguments, question.observe)
        value = self.hooks.call(question.role, arguments)
        type_name = type(value).__name__
        if question.collect:
            value = self._collect(question)
        elif question.sorts_sets:
            value = with_sets_sorted(value)
        return Response(self._encoder.encode(value, question.reply_limit), type_name, self._console.take())

    def _observe(self, question: Question, arguments: list[Any], index: int) -> Response:
        self._console.keeps = question.output_limit
        value = self.hooks.call(question.role, arguments)
        returned = with_sets_sorted(value) if question.sorts_sets else value
        parts = [
            self._encoder.encode_if_usable(each, question.reply_limit)
            for each in (returned, arguments[index])
        ]
        printed = self._console.take()
        observed = self._encoder.encode([*parts, printed[-question.kept_output :]], question.reply_limit)
        return Response(observed, type(value).__name__, printed[:KEPT_BYTES])

    def _run_script(self, question: Question) -> Response:
        file = self.order.scripts[question.role]
        self._ran_script = True
        self._console.keeps = question.output_limit
        self._console.type(question.keys, self.root + _KEYS_FILE)
        sys.argv = [file, *map(str, question.args)]
        threads, last_words = set(threading.enumerate()), ""
        try:
            self.importer.run_script(file)
        except SystemExit as ending:
            last_words = ending.code + "\n" if isinstance(ending.code, str) else ""
        except EOFError:
            pass  # it waits for more keys, as in "Press Enter to quit"
        for thread in set(threading.enumerate()) - threads:
            if not thread.daemon:
                thread.join()
        printed = self._console.take() + last_words
        value = self._collect(question) if question.collect else printed[-question.kept_output :]
        return Response(self._encoder.encode(value, question.reply_limit), "str", printed[:KEPT_BYTES])

    def _arguments(self, question: Question) -> list[Any]:
        args = question.args
        for index in self.hooks.signatures[question.role].cells:
            args[index] = args[index] and tuple(args[index])
        for index in question.cell_lists:
            args[index] = args[index] and list(map(tuple, args[index]))
        for module in self.importer.modules.values() if question.members else ():
            for owner in vars(module).values():
                if isinstance(owner, type) and issubclass(owner, Enum):
                    members = {name.upper(): member for name, member in owner.__members__.items()}
                    for index, name in question.members.items():
                        args[index] = members.get(name, args[index])
        return args

    def _collect(self, question: Question) -> bytes | None:
        path = self.root + question.collect
        with our_own_work(), suppress(FileNotFoundError, IsADirectoryError, PermissionError):
            with open(path, "rb") as file:
                content = file.read(question.reply_limit)
            with suppress(PermissionError):  # Windows, if the student left it open
                os.remove(path)
            return content
        return None
