"""Runs in the sandbox, and serves the judge's requests."""

import faulthandler
import gc
import importlib
import os
import site
import sys
import time
import warnings
from collections.abc import Callable

import msgspec

import grader
from grader.languages.python.console import Streams
from grader.languages.python.habits import Chance, tame
from grader.languages.python.plugin import Hooks
from grader.languages.python.recursion import lift_fixed_limit
from grader.languages.python.slips.trying import EditTrials
from grader.languages.python.slips.wire import Begin, Show, Try
from grader.languages.python.submission import Submission
from grader.languages.python.weighing import weigh
from grader.languages.python.wire import Batch, Load, Response, Setup, Weigh
from grader.sandbox.faults import our_own_work
from grader.sandbox.frames import BELL, frame, read_frame

# What students import most, so that each child need not.
_WARM = ("collections", "copy", "dataclasses", "heapq", "math", "pathlib", "string", "encodings.utf_8_sig")
_nanos = time.perf_counter_ns


def prepare(encoded: bytes) -> Callable[[], None]:
    setup = msgspec.msgpack.decode(encoded, type=Setup)
    for module in _WARM + (("numpy", "numpy.random") if setup.numpy else ()):
        importlib.import_module(module)
    lift_fixed_limit(setup.recursion_limit)
    server = _Server(setup)
    compile("", "", "exec")  # the first call builds all the types of the syntax tree
    # The same modules are importable, confined or not: the standard library, numpy and `grader` itself.
    del sys.path[len(sys.path) - len(sys.argv[1:]) :]
    sys.argv[:] = ["maze.py"]
    grader.__path__.clear()
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    site.setquit()
    gc.set_threshold(20_000)  # a search makes thousands of tuples, and hardly a cycle
    return server.serve


class _Server:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._hooks, self._console, self._chance = Hooks(setup.hooks), Streams(), Chance()
        self._requests = msgspec.msgpack.Decoder(Load | Batch | Weigh | Begin | Try | Show)
        self._encode = msgspec.msgpack.Encoder().encode

    def serve(self) -> None:
        with our_own_work():
            requests, self._replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(2, 1)
        faulthandler.enable(2)
        sys.setrecursionlimit(self._setup.recursion_limit)
        tame(self._setup.longest_pause)
        self._chance.install()
        while body := read_frame(requests):
            self._serve(self._requests.decode(body))
            os.write(2, BELL)

    def _serve(self, request: object) -> None:
        match request:
            case Load():
                self._submission = Submission(request, self._hooks, self._console, self._chance)
                self._reply(self._submission.load())
            case Batch():
                self._answer_all(request)
            case Weigh():
                self._reply(weigh(self._submission.importer, self._hooks.instances))
            case Begin():
                self._search = EditTrials(self._submission, request)
                self._reply(self._search.plan)
            case Try():
                for ran in self._search.try_all(request):
                    self._reply(ran)
            case Show(edit):
                self._reply(self._search.show(edit))

    def _answer_all(self, batch: Batch) -> None:
        answer, before = Response(), _nanos()
        for count, question in enumerate(batch.questions, 1):
            if not (answer.trouble and answer.trouble.is_fatal):
                if batch.apart:
                    self._submission.load()
                answer = self._submission.answer(question)
            if count == len(batch.questions):
                time.thread_time()  # has the kernel bring up to date the clock that the judge reads
            now = _nanos()
            answer.micros, before = (now - before) // 1000, now
            self._reply(answer)

    def _reply(self, reply: object) -> None:
        self._replies.write(frame(self._encode(reply)))
        self._replies.flush()
