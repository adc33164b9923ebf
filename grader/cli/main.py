"""The `grade` command: picks the subcommand, and turns errors into messages and exit statuses."""

import errno
import gc
import io
import os
import sys
import threading
from collections.abc import Sequence

from grader.core.errors import GraderError, InputError
from grader.core.text import clean
from grader.sandbox.fork_server import ForkServer

TYPE_CHECKING = False  # typing is not imported before the fork server has started
if TYPE_CHECKING:
    from typing import TextIO

    from _typeshed import ReadableBuffer

_USUAL_ENTRY = "grader.languages.python.child"


def script() -> int:
    """`main` for a process of its own, which can tune the interpreter to a short run."""
    gc.set_threshold(50_000)  # importing makes many objects and no garbage
    sys.setswitchinterval(0.0005)  # a thread whose child has answered should not wait for one that imports
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would spin
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)
    if not sys.flags.dev_mode:
        threading.excepthook = lambda thread: _fail(f"a background task failed: {thread.exc_value}", 3)
    status = main()
    gc.freeze()  # nothing needs collecting on the way out
    return status


class _Pipe(io.FileIO):
    """What is written after the reader has gone is dropped, so that `| head` changes no file or status."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
                raise
            return memoryview(data).nbytes


def _forgiving(stream: "TextIO | None") -> "TextIO":
    if stream is None:  # it was closed before we started
        return open(os.devnull, "w", encoding="utf-8")
    if stream.isatty() or not isinstance(stream, io.TextIOWrapper):
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(
        pipe, stream.encoding, line_buffering=stream.line_buffering or stream.write_through
    )


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console cannot show every name
    try:
        status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        return _fail(str(error), 2)
    except (GraderError, OSError) as error:
        return _fail(str(error), 3)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        return _fail(f"a fault in the grader itself (PYTHONDEVMODE=1 shows where): {error!r}", 3)


def _dispatch(arguments: list[str]) -> int:
    grades = sys.platform == "linux" and bool(arguments) and os.path.exists(arguments[0])
    server = (
        ForkServer(_USUAL_ENTRY) if grades else None
    )  # it starts on another core, while we import the rest
    from grader.sandbox.pool import Sandbox, can_confine

    with Sandbox(can_confine()) as sandbox:
        if server:
            sandbox.warm_up(server)
        from grader.grading.plugins import Plugins

        plugins = Plugins()
        if arguments and arguments[0] in plugins.commands:
            return plugins.commands[arguments[0]].run(arguments[1:], plugins)
        from grader.cli import grade

        return grade.run(arguments, plugins, sandbox)


def _fail(message: str, status: int) -> int:
    print(f"grade: {clean(message, 2000)}", file=sys.stderr)
    return status
