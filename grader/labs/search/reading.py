"""Finds what an answer claims among all that a function returned, changed and printed."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from grader.api.program import Call, Verify
from grader.api.trial import case_of
from grader.console.notation import without_colours
from grader.labs.search import forms
from grader.labs.search.description import CheckTable, MazeTable, Message
from grader.labs.search.printed import PRINTED, is_plain_yes, last_number, last_words
from grader.labs.search.routes import is_dead, maze_of

# The claims that one part of an answer may be making, where several forms fit it.
Part = list[Any]
_MOST_PARTS = 4
_WORDS_OF_AN_INTRODUCTION = 3


class AnswerReader:
    def __init__(self, check: CheckTable, maze: MazeTable, is_met: Verify) -> None:
        self._check, self._maze, self._is_met = check, maze, is_met
        self._forms, self._dead = check.forms, check.dead_value
        self._enough, self._needs_yes_or_no = list(filter(check.shows, check.forms)), check.needs_yes_or_no

    def read(self, call: Call, value: Any) -> Any:
        """Every part must be right, so this is the first wrong claim if there is one."""
        is_observed = call.observe is not None and isinstance(value, list) and len(value) == 3
        returned, after, printed = value if is_observed else (value, None, "")
        printed = without_colours(str(printed))
        if self._check.run is not None:
            returned = without_colours(returned) if isinstance(returned, str) else returned
            parts = [self._of_a_program(call, returned)]
        else:
            parts = self._of_a_function(call, returned, after, printed)
        claims = [self._likeliest(call, part) for part in parts if part]
        if self._lacks_marks(claims):
            claims = self._with_another_mark(call, after, printed, returned) or claims
        if all(claim == claims[0] for claim in claims[1:]):
            return claims[0] if claims else forms.Unread(returned)
        wrong = [claim for claim in claims if not self._is_true(call, claim)]
        return (wrong or [claim for claim in claims if claim is not True] or claims)[0]

    def _lacks_marks(self, claims: list[Any]) -> bool:
        """They would do, and it has given nothing but the yes that must go with them."""
        is_bare = claims == ([True] if self._needs_yes_or_no else [])
        return is_bare and "marks" in self._enough and self._check.demand != "reach"

    def _with_another_mark(self, call: Call, *pictures: Any) -> list[Any]:
        drawn = (self._claims(call, each, {"marks": forms.other_marks}, ["marks"]) for each in pictures)
        return [forms.OtherMark(claim) for part in drawn for claim in part if self._is_met(call, claim)][:1]

    def _likeliest(self, call: Call, part: Part) -> Any:
        return next((claim for claim in part[:-1] if self._is_met(call, claim)), part[-1])

    def _is_true(self, call: Call, claim: Any) -> bool:
        """A yes beside a route is true, though it would not be enough alone."""
        return not is_dead(case_of(call)) if claim is True else self._is_met(call, claim)

    def _claims(
        self, call: Call, value: Any, readers: Mapping[str, forms.Reader], names: Iterable[str]
    ) -> Part:
        maze, claims = maze_of(case_of(call)), []
        for name in names:
            claims += readers[name](value, forms.Context(maze, self._maze, self._check, self._forms[name]))
        return claims

    def _of_a_program(self, call: Call, printed: Any) -> Part:
        if not isinstance(printed, str):
            return []
        # A number for a dead maze stands where the count would. Elsewhere, it may be part of a table.
        is_count = re.fullmatch(r"-?\d+", str(self._dead)) and self._forms.keys() <= {"steps", "length"}
        if self._is_in_words(str(last_number(printed)) if is_count else printed):
            if "yes-no" in self._enough and self._ends_in_a_yes(printed):
                return [True]
            return self._after_an_introduction(call, printed) or [None]
        return self._claims(call, printed, PRINTED, self._enough)

    def _ends_in_a_yes(self, printed: str) -> bool:
        """Of a plain yes and the message for a dead maze, the later counts."""
        for line in reversed(printed.splitlines()):
            if is_plain_yes(line) and not is_plain_yes(str(self._dead)):
                return True
            if self._is_in_words(line):
                break
        return False

    def _after_an_introduction(self, call: Call, printed: str) -> Part:
        """A route, where the message for a dead maze was only quoted in a sentence before it."""
        lines = printed.splitlines()
        last = max((at for at, line in enumerate(lines) if self._is_in_words(line)), default=None)
        if last is None or is_dead(case_of(call)):
            return []
        if len(lines[last].split()) < len(str(self._dead).split()) + _WORDS_OF_AN_INTRODUCTION:
            return []
        claims = self._claims(call, "\n".join(lines[last + 1 :]), PRINTED, self._enough)
        return [claim for claim in claims if claim is not True]

    def _of_a_function(self, call: Call, returned: Any, after: Any, printed: Any) -> list[Part]:
        drawn = [name for name in self._forms if name in forms.DRAWN]
        made = self._claims(call, after, forms.RETURNED, drawn) or self._claims(call, printed, PRINTED, drawn)
        told = self._claims(call, returned, forms.RETURNED, self._forms)
        # A function that marks its route may well return nothing, so that means dead only without marks.
        is_silent = returned is None and made
        if self._is_in_words(printed) or (self._means_dead(returned) and not is_silent):
            told.append(None)
        if None in told and "visit-numbers" not in self._forms:
            return [told]  # marks that a failed search left behind are no claim
        parts = [told] if told else self._returned_together(call, returned)
        if self._needs_yes_or_no and not any(True in part or None in part for part in parts):
            return []
        return [made, *parts]

    def _returned_together(self, call: Call, returned: Any) -> list[Part]:
        """What is in no listed form is passed over beside a route or length, but not beside a bare yes."""
        if not isinstance(returned, list) or len(returned) > _MOST_PARTS:
            return []
        # A maze returned beside a boolean would make a pair that is always true.
        names = [name for name in self._forms if name not in forms.DRAWN or "yes-no" not in self._forms]
        parts = [self._claims(call, each, forms.RETURNED, names) for each in returned]
        return parts if any(claim not in (True, None) for part in parts for claim in part) else []

    def _means_dead(self, value: Any) -> bool:
        if self._check.dead is None or isinstance(self._dead, Message):
            return self._is_in_words(value)
        nothing: tuple[object, ...] = (None, [], "")  # C and C++ have no None
        return bool(value == self._dead) or (self._dead in nothing and value in nothing)

    def _is_in_words(self, text: Any) -> bool:
        """Whatever its case, blanks and punctuation."""
        if not isinstance(self._dead, Message) or not isinstance(text, str):
            return False
        words = re.findall(r"-?\w+", self._dead)
        pattern = r"\W*".join(words) or re.escape(self._dead)
        message = re.compile(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", re.IGNORECASE)
        if len(words) == 1 and words[0].isascii():
            # One word may be chance in the middle of a line, and "No. of rows" is a number.
            text = re.sub(r"(?i)\bno\.? of\b", "", text)
            lines = (re.findall(r"-?\w+", line) for line in text.splitlines())
            ends = [word for line in lines for word in line[:1] + line[-1:]]
            after_colons = re.findall(r": *([A-Za-z]+)", text)
            text = " ".join([*ends, *after_colons, last_words(text)])
        return bool(message.search(text))
