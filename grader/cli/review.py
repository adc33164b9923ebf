"""`grade review PATH...`: grades, and then serves the pages for marking, to this machine only."""

import argparse
import logging
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from werkzeug.serving import make_server

from grader.cli.marking import Marking, add_marking_options
from grader.cli.options import is_instructors
from grader.core.errors import InputError
from grader.gradebook.adjustments import file_beside
from grader.grading.plugins import Plugins
from grader.reports.class_view import show_filled
from grader.reports.terminal import console
from grader.review.app import Review
from grader.review.guard import LOOPBACK, Guard
from grader.review.session import Session
from grader.sandbox.pool import Sandbox, can_confine


def run(arguments: list[str], plugins: Plugins) -> int:
    options = _parser(plugins).parse_intermixed_args(arguments)
    with (
        _listening(options.port) as listener,
        Sandbox(can_confine()) as sandbox,
        tempfile.TemporaryDirectory(prefix="grade-review-") as scratch,
    ):

        def open_class(sheet: Path | None, column: str | None) -> Session:
            chosen = argparse.Namespace(**vars(options) | {"sheet": sheet, "column": column})
            marking = Marking(chosen, plugins, sandbox)
            return Session(marking, _adjustments_file(marking, options.paths, plugins))

        review = Review(open_class(options.sheet, options.column), open_class, Path(scratch))
        _serve(review, listener, options.no_browser)
        with review.lock:
            _finish(review.session, Path(scratch))
    return 0


def _adjustments_file(marking: Marking, paths: list[Path], plugins: Plugins) -> Path:
    """The one that a plain `grade` of the same paths reads."""
    if named := marking.grader.assignment.adjustments:
        return Path(named)
    file = file_beside(paths[0])
    if not marking.intake.is_class or not is_instructors(file, paths, plugins):
        raise InputError(
            f"{paths[0]}: this is one hand-in, or lies in one, so no decisions are kept beside it. "
            "Name a file for them with --adjustments FILE."
        )
    return file


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"--port {port}: cannot be used: {error}") from error


def _serve(review: Review, listener: socket.socket, no_browser: bool) -> None:
    logging.getLogger("werkzeug").disabled = True  # it would print every address, with the token
    guard, port = Guard(review.app), listener.getsockname()[1]
    server = make_server(LOOPBACK, port, guard, threaded=True, fd=listener.fileno())
    address = f"http://{LOOPBACK}:{port}/{guard.token}/"
    with suppress(KeyboardInterrupt):
        print(review.views.words.say("review-serving", address=address, file=review.session.path), flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def _finish(session: Session, scratch: Path) -> None:
    """The files named on the command line get the last decisions too."""
    session.refresh()
    session.require_current({})
    marking = session.marking
    filled, faults = marking.write(session.run)
    if filled and marking.sheet and not marking.sheet.target.is_relative_to(scratch):
        show_filled(filled, marking.sheet, console(), marking.words)
    if faults:
        raise InputError("\n".join(faults))


def _parser(plugins: Plugins) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="grade review",
        usage="grade review PATH... [options]",
        description="Grade a class, then read its code, comment and decide in your browser.",
    )
    add_marking_options(parser, plugins)
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser
