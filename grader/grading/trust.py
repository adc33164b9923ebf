"""Nothing runs unconfined unless the user says so."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.storage import digest, user_folder, write_whole
from grader.core.text import clean


def require_trust(paths: Sequence[Path], words: Catalogue) -> None:
    """Asks once per path. The answer is kept in the user's own folder, where no submission can put it."""
    for path in paths:
        place = path.resolve()
        record = user_folder() / "trusted" / digest(bytes(place))
        if record.exists():
            continue
        shown = clean(str(place))
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise InputError(words.say("needs-trust", path=shown))
        print(words.say("ask-trust", path=shown), end=" ", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes", "是"):
            raise InputError(words.say("needs-trust", path=shown))
        with suppress(InputError):
            write_whole(record, bytes(place))
