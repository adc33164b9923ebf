"""Lets in only the browser that was given this server's address, on this machine."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug.wrappers import Response

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token starts every path. A cookie would also be sent to every other server on this machine."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.token = secrets.token_urlsafe(24)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        token = (shift_path_info(environ) or "").encode()
        if _is_local(environ) and secrets.compare_digest(token, self.token.encode()):
            return self._app(environ, start_response)
        refusal = Response("Open the address that grade review printed.\n", 403, HEADERS)
        return refusal(environ, start_response)


def _is_local(environ: WSGIEnvironment) -> bool:
    """Another host is a name that was made to point here; another origin is another site's page."""
    host, origin = environ.get("HTTP_HOST"), environ.get("HTTP_ORIGIN")
    if host not in [f"{name}:{environ['SERVER_PORT']}" for name in (LOOPBACK, "localhost")]:
        return False
    if origin is None:
        return environ["REQUEST_METHOD"] in ("GET", "HEAD")
    return bool(origin == f"http://{host}")
