"""What is wrong with a maze file, in the user's language."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError


class MazeError(InputError):
    """`line` is 0 where the cause is the whole file. The fact `order` is itself a label."""

    def __init__(self, file: str, line: int, label: str, /, **facts: object) -> None:
        self._file, self._line, self._label, self._facts = file, line, label, facts
        super().__init__(self.worded("en"))

    def worded(self, lang: str) -> str:
        words = Catalogue(lang, [Path(__file__).parent])
        order = words.say(str(self._facts.get("order", "")))
        cause = words.say(self._label, **self._facts | {"order": order})
        return words.say(
            "in-line" if self._line else "in-file", file=self._file, line=self._line, cause=cause
        )


@contextmanager
def maze_errors_in(lang: str) -> Iterator[None]:
    """Readers do not know the language, so a command rewords their errors, also where another quotes one."""
    try:
        yield
    except InputError as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, MazeError):
            cause = cause.__cause__
        if not isinstance(cause, MazeError):
            raise
        raise InputError(str(error).replace(str(cause), cause.worded(lang))) from error
