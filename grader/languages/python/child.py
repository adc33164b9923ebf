"""Runs in the sandbox: loads a submission and answers the judge's questions with plain data."""

import faulthandler
import importlib
import os
import random
import site
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from itertools import islice
from numbers import Integral, Real
from typing import Any

import msgspec
from msgspec.structs import replace

import grader
from grader.languages.python.console import Console
from grader.languages.python.importer import Importer
from grader.languages.python.plugin import StudentPlugin
from grader.languages.python.troubles import AnswerTooLarge, UnusableAnswer, describe
from grader.languages.python.weighing import weigh
from grader.languages.python.wire import Answer, Batch, Load, Loaded, Question, Setup, Weigh
from grader.sandbox.frames import BELL, HEADER, frame, read_frame

# What students import most, so that each child need not.
_WARM = ("collections", "copy", "dataclasses", "heapq", "math", "pathlib", "string", "encodings.utf_8_sig")
_PROMPT_BYTES = 100
_nanos = time.perf_counter_ns
_PLAIN_TYPES: dict[type, Callable[[Any], object]] = {Integral: int, Real: float, str: str, Mapping: dict}


def prepare(encoded: bytes) -> Callable[[], None]:
    setup = msgspec.msgpack.decode(encoded, type=Setup)
    for module in _WARM + (("numpy", "numpy.random") if setup.numpy else ()):
        importlib.import_module(module)
    server = _Server(setup)
    compile("", "", "exec")  # the first call builds all the types of the syntax tree
    # The same modules are importable, confined or not: the standard library, numpy and `grader` itself.
    del sys.path[len(sys.path) - len(sys.argv[1:]) :]
    sys.argv[:] = ["maze.py"]
    grader.__path__.clear()
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    site.setquit()
    return server.serve


def _tame() -> None:
    """Habits of a program that is run by hand, made harmless."""
    sleep, seed = time.sleep, random.seed
    time.sleep = lambda seconds: sleep(seconds) if seconds > 1 else None  # type: ignore[operator]
    random.seed = lambda a=None, version=2: None if a is None else seed(a, version)
    os._exit = sys.exit  # type: ignore[assignment]


class _Server:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._plugin = StudentPlugin(setup.functions)
        self._console = Console()
        self._requests = msgspec.msgpack.Decoder(Load | Batch | Weigh)
        self._questions = msgspec.msgpack.Decoder(Question)
        self._encode = msgspec.msgpack.Encoder(enc_hook=self._as_plain).encode
        self._seed = random.seed
        self._reply_limit = 0

    def serve(self) -> None:
        requests, self._replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        faulthandler.enable(2)
        self._root = os.getcwd() + os.sep
        self._console.install()
        sys.setrecursionlimit(self._setup.recursion_limit)
        _tame()
        while body := read_frame(requests):
            request = self._requests.decode(body)
            if isinstance(request, Load):
                self._importer = Importer(self._root, request, self._plugin, self._console.take)
                self._reply(self._load())
            elif isinstance(request, Weigh):
                self._reply(weigh(self._importer.modules.values(), self._plugin.instances))
            else:
                self._answer_all(request)
            os.write(2, BELL)

    def _answer_all(self, batch: Batch) -> None:
        answer, before = Answer(), _nanos()
        for count, question in enumerate(map(self._questions.decode, batch.questions), 1):
            if not (answer.trouble and answer.trouble.is_fatal):
                if batch.apart:
                    self._load()
                answer = self._answer(question)
            if count == len(batch.questions):
                time.thread_time()  # has the kernel bring up to date the clock that the judge reads
            now = _nanos()
            answer.micros, before = (now - before) // 1000, now
            self._reply(answer)

    def _reply(self, reply: object) -> None:
        self._replies.write(frame(self._encode(reply)))
        self._replies.flush()

    def _reseed(self, seed: int) -> None:
        self._seed(seed)
        if self._setup.numpy:
            sys.modules["numpy"].random.seed(seed % 2**32)

    def _load(self) -> Loaded:
        importer, plugin = self._importer, self._plugin
        importer.forget()
        plugin.forget()
        self._console.limit, self._console.keyboard.presses = importer.order.output_limit, 0
        self._reseed(0)
        found: dict[str, str] = {}
        for file in importer.order.files:
            if len(found) < len(plugin.signatures):
                importer.load(file)
                found |= dict.fromkeys(plugin.adopt(importer.modules[importer.path_of(file)]), file)
        self._console.take()
        os.chdir(self._root)
        return Loaded(found, importer.troubles[:20])

    def _answer(self, question: Question) -> Answer:
        for earlier in question.before:
            self._answer(self._questions.decode(earlier))
        for name, text in question.files.items():
            with open(self._root + name, "wb") as file:
                file.write(text.encode())
        if question.seed is not None:
            self._reseed(question.seed)
        self._console.limit, self._reply_limit = question.output_limit, question.reply_limit
        keyboard = self._console.keyboard
        keyboard.presses = presses = question.output_limit // _PROMPT_BYTES
        try:
            value = self._plugin.call(question.function, self._arguments(question))
            type_name = type(value).__name__
            if question.collect:
                value = self._collect(question.collect)
            plain = self._plain(value)  # runs a generator, which may print or fail
            return Answer(plain, type_name, self._console.take())
        except BaseException as error:
            trouble = describe(error, self._root)
            if keyboard.presses < presses and isinstance(error, ValueError):  # as from int(input())
                trouble = replace(trouble, kind="asks-for-input")
            return Answer(trouble=trouble, output=self._console.take())

    def _arguments(self, question: Question) -> Iterable[Any]:
        if not question.tuples and not question.members:
            return question.args
        args = list(question.args)
        for index in question.tuples:
            args[index] = list(map(tuple, args[index]))
        for module in self._importer.modules.values() if question.members else ():
            for owner in vars(module).values():
                if isinstance(owner, type) and issubclass(owner, Enum):
                    members = {name.upper(): member for name, member in owner.__members__.items()}
                    for index, name in question.members.items():
                        args[index] = members.get(name, args[index])
        return args

    def _collect(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            with open(self._root + name, "rb") as file:
                content = file.read(self._reply_limit)
            with suppress(PermissionError):  # Windows, if the student left it open
                os.remove(self._root + name)
            return content
        return None

    def _plain(self, value: object) -> msgspec.Raw:
        if isinstance(value, (list, tuple, str)) and len(value) > self._reply_limit:
            raise AnswerTooLarge
        try:
            encoded = self._encode(value)
        except (OverflowError, UnicodeError, RecursionError, TypeError, msgspec.EncodeError) as error:
            if describe(error.with_traceback(trace := error.__traceback__), self._root).file:
                raise error.with_traceback(trace) from None  # from the student's own generator
            raise UnusableAnswer(type(value).__name__) from None
        if len(encoded) > self._reply_limit - HEADER - 16000:
            raise AnswerTooLarge
        return msgspec.Raw(encoded)

    def _as_plain(self, value: Any) -> object:
        """Answers are compared by value, whatever holds them."""
        if hasattr(value, "tolist"):
            return value.tolist()
        for kind, plain in _PLAIN_TYPES.items():
            if isinstance(value, kind):
                return plain(value)
        if not isinstance(value, Iterable):
            raise UnusableAnswer(type(value).__name__)
        items = list(islice(value, self._reply_limit // 4))
        if len(items) == self._reply_limit // 4:
            raise AnswerTooLarge
        return items
