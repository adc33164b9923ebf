"""The review's pages and what their forms do. One request is served at a time."""

import io
import shutil
import tempfile
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.utils import secure_filename

from grader.core.errors import GraderError, InputError
from grader.core.text import clean
from grader.gradebook.sheets import fill
from grader.reports.html.pages import TEMPLATES
from grader.review.forms import DecisionForm
from grader.review.guard import HEADERS
from grader.review.lists import Selection
from grader.review.saving import Conflict
from grader.review.session import Session
from grader.review.views import Views

_LARGEST_REQUEST = 64 << 20
_DOWNLOADS = {"csv": "marks.csv", "html": "pages", "moodle-feedback": "feedback.zip"}

Opener = Callable[[Path, str | None], Session]  # the same class with this grade sheet and column


class Review:
    def __init__(self, session: Session, with_sheet: Opener, scratch: Path) -> None:
        self.lock = threading.Lock()
        self.views, self._with_sheet, self._scratch = Views(session), with_sheet, scratch
        self.app = Flask(__name__)
        self.app.config |= {"MAX_CONTENT_LENGTH": _LARGEST_REQUEST, "SEND_FILE_MAX_AGE_DEFAULT": 86400}
        self.app.after_request(_with_headers)
        self.app.register_error_handler(Exception, self._failed)
        self.app.add_url_rule("/shared/<filename>", "shared", _shared_file)
        self._route(
            "/", "students", lambda: self.views.students(_selection(), request.args.get("page", 1, int))
        )
        self._route("/student/<int:index>", "student", lambda index: self.views.student(index, _selection()))
        self._route("/class", "overview", lambda: self.views.overview())
        self._route("/cause/<int:number>", "cause", lambda number: self.views.cause(number))
        self._route("/similar", "similar", lambda: self.views.similar(request.args.get("page", 1, int)))
        self._route("/similar/<int:number>", "pair", lambda number: self.views.pair(number))
        self._route("/finish", "finish", lambda: self.views.finish())
        self._route("/download/<name>", "download", self._download)
        self._route("/decide", "decide", self._decide, "POST")
        self._route("/sheet", "sheet", self._take_sheet, "POST")
        self._route("/finish", "write", self._write, "POST")

    @property
    def session(self) -> Session:
        return self.views.session

    def _route(
        self, rule: str, name: str, view: Callable[..., ResponseReturnValue], method: str = "GET"
    ) -> None:
        @wraps(view)
        def current(**parts: Any) -> ResponseReturnValue:
            with self.lock:
                self.session.refresh()
                return view(**parts)

        self.app.add_url_rule(rule, name, current, methods=[method])

    def _decide(self) -> ResponseReturnValue:
        versions = {}
        for student in request.form.getlist("student"):
            index, _, version = student.partition(":")
            versions[range(len(self.session.marks))[int(index)]] = version
        if not versions:
            raise InputError(self.views.words.say("review-nobody-chosen"))
        first = next(iter(versions))
        self.session.require_current(versions)
        form = DecisionForm(
            request.form, self.session.marks[first], self.session.entries.get(first, ()), self.views.words
        )
        self.session.decide(versions, form.decision())
        return jsonify()

    def _take_sheet(self) -> ResponseReturnValue:
        """A sheet may rename students and tell of lateness, so the class is put together again."""
        upload = request.files["sheet"]
        name = secure_filename(Path(upload.filename or "").stem) or "sheet"
        path = Path(tempfile.mkdtemp(dir=self._scratch), f"{name}.csv")
        upload.save(path)
        try:
            self.views = Views(self._with_sheet(path, request.form.get("column") or None))
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.filename or path.name)) from error
        return jsonify()

    def _write(self) -> ResponseReturnValue:
        self.session.require_current({})
        return self.views.finish(self.session.marking.write(self.session.run))

    def _download(self, name: str) -> ResponseReturnValue:
        """Made anew each time, so that it holds every decision."""
        self.session.require_current({})
        run, marking = self.session.run, self.session.marking
        if name not in self.views.downloads():
            abort(404)
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            if name == "sheet" and marking.sheet:
                fill(marking.sheet, run.marks)
                path = marking.sheet.target
            else:
                path = Path(folder, _DOWNLOADS[name])
                marking.grader.plugins.reports[name].write(run, path, marking.words)
            if path.is_dir():
                path = Path(shutil.make_archive(str(path), "zip", path))
            return send_file(
                io.BytesIO(path.read_bytes()), as_attachment=True, download_name=path.name, max_age=0
            )

    def _failed(self, error: Exception) -> ResponseReturnValue:
        say = self.views.words.say
        if isinstance(error, Conflict):
            status, message = 409, say("review-conflict")
        elif isinstance(error, InputError | GraderError | OSError):
            status, message = 422, str(error)
        elif isinstance(error, HTTPException):
            status, message = error.code or 400, error.name
        elif isinstance(error, LookupError | ValueError):
            status, message = 400, say("review-no-such-page")
        else:
            status, message = 500, say("grader-error", error=repr(error))
        if request.endpoint in ("decide", "sheet"):
            return jsonify(error=clean(message, 2000)), status
        with self.lock:
            return self.views.error(message), status


def _shared_file(filename: str) -> Response:
    """The reports' own style sheet and script."""
    return send_from_directory(TEMPLATES, filename)


def _selection() -> Selection:
    return Selection(
        *(request.args.get(name, default) for name, default in Selection._field_defaults.items())
    )


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint not in ("static", "shared"):
        response.headers["Cache-Control"] = "no-store"  # Back must not show marks that have changed
    return response
