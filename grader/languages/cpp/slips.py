"""The search for a small edit that makes a compile error go away. The engine sees whether it is right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from grader.api.signature import Signature
from grader.core.model import Edit
from grader.core.text import squash
from grader.languages.cpp import lexing
from grader.languages.cpp.guesses import SPELLING, Guess, Guesser
from grader.languages.cpp.repairs import Flaw
from grader.languages.cpp.source import Source, UnreadableError, count_errors, parse
from grader.languages.cpp.syntax import ParserInput, Span
from grader.languages.cpp.typos import TOKEN
from grader.languages.cpp.units import name_of
from grader.languages.cpp.version import Version
from grader.sandbox.pool import Sandbox

# Budgets are counts, not seconds, so that a busy machine finds the same slips.
_MOST_COMPILES = 40
_MOST_TRIES = 7  # of usual mistakes, and again of typos, for one error
_MOST_WRONG = 6  # edits that compile but fail
_MOST_GUESSES, _MOST_PARSED = 150, 2_000_000  # the second in characters


class SlipSearch:
    """For one submission. It remembers what it has built and found."""

    def __init__(self, original: Version) -> None:
        self._versions: dict[tuple[Edit, ...], Version] = {(): original}
        self._found: dict[tuple[Version, Flaw], list[Edit]] = {}
        self._compiles = 0

    def mended(self, edits: Sequence[Edit]) -> Version:
        key = tuple(edits)
        if key not in self._versions:
            self._versions[key] = _edited(self.mended(key[:-1]), key[-1], None)
        return self._versions[key]

    def slips(
        self, version: Version, signature: Signature, passes: Callable[[Version], bool]
    ) -> Iterator[Edit]:
        for flaw in version.flaws_of(signature)[:2] or _misspelt_definitions(version, signature):
            if (version, flaw) not in self._found:
                self._found[version, flaw] = []
                with suppress(UnreadableError):
                    self._found[version, flaw] = self._search(version, flaw, passes)
            yield from self._found[version, flaw]

    def _search(self, version: Version, flaw: Flaw, passes: Callable[[Version], bool]) -> list[Edit]:
        """The first edit that passes, or else the first that compiles: it may do for another check."""
        earlier = next(edits for edits, each in self._versions.items() if each is version)
        compiling: list[Edit] = []
        for guess in _guesses(version, flaw):
            if self._compiles >= _MOST_COMPILES or len(compiling) == _MOST_WRONG:
                break
            mended = _edited(version, _edit(guess, ""), flaw)
            self._compiles += mended.builder.compiles
            if _is_better(mended, version, flaw):
                compiling.append(_edit(guess, _function_of(mended, guess)))
                self._versions[*earlier, compiling[-1]] = mended
                if passes(mended):
                    return compiling[-1:]
        return compiling[:1]


def _guesses(version: Version, flaw: Flaw) -> Iterator[Guess]:
    if not (source := flaw.source):
        return
    if not flaw.text:
        yield from _respellings(version, flaw, source)
        return
    guesser, sandbox = Guesser(flaw, source, version.project.sources), version.workspace.sandbox
    seen: set[object] = set()
    for guess_all in () if guesser.is_prose else (guesser.usual_mistakes, guesser.typos):
        yield from _plausible(source, guesser.region, _fresh(guess_all(), seen), sandbox)[:_MOST_TRIES]
    yield from guesser.last_resort()


def _fresh(guesses: Iterable[Guess], seen: set[object]) -> Iterator[Guess]:
    for guess in guesses:
        source, line, text = _line_with(guess)
        if (key := (source, line, *TOKEN.findall(text))) not in seen:
            seen.add(key)
            yield guess


def _plausible(source: Source, region: Span, guesses: Iterable[Guess], sandbox: Sandbox) -> list[Guess]:
    """Those after which the parser, which is far quicker than the compiler, finds the fewest errors."""
    tried = list(islice(guesses, min(_MOST_GUESSES, _MOST_PARSED // (region[1] - region[0] + 1))))
    before, *counts = count_errors([_parsed(source, region, guess) for guess in (None, *tried)], sandbox)
    least = min(counts, default=0)
    return [
        each
        for each, count in zip(tried, counts, strict=True)
        if count == least and _may_help(each, count, before)
    ]


def _may_help(guess: Guess, errors: int, before: int) -> bool:
    """The parser's errors may be its own, and then a name can be mended while they stay."""
    return errors < max(before, 1) or (guess.label == SPELLING and len(guess.text) > 1)


def _parsed(source: Source, region: Span, guess: Guess | None) -> ParserInput:
    start, end = region
    code = source.code[start:end]
    if guess and guess.source is source and start <= guess.start <= guess.end <= end:
        code = source.code[start : guess.start] + guess.text + source.code[guess.end : end]
    return ParserInput(lexing.as_compiled(lexing.without_literals(code), ()), source.macros, source.is_c)


def _line_with(guess: Guess) -> tuple[Source, int, str]:
    start, end = guess.source.lines.span(guess.line)
    return (
        guess.source,
        guess.line,
        guess.source.text[start : guess.start] + guess.text + guess.source.text[guess.end : end],
    )


def _edit(guess: Guess, function: str) -> Edit:
    source, line, text = _line_with(guess)
    return Edit(source.name, line, line, text + "\n", guess.label, source.place(line), function)


def _edited(version: Version, edit: Edit, flaw: Flaw | None) -> Version:
    """The build stops early if `flaw` is still there, or the edit has spoiled what lies outside functions."""
    old = next(source for source in version.sources if source.name == edit.file)
    start, end = old.lines.span(edit.first)[0], old.lines.span(edit.last)[1]
    new = Source(
        old.index, old.name, old.text[:start] + edit.text.removesuffix("\n") + old.text[end:], old.is_gbk
    )
    sources = [new if source is old else source for source in version.sources]
    parse([new], sources, version.workspace.sandbox)

    def is_hopeless(other: Flaw) -> bool:
        is_new = not other.function and not any(map(other.is_beside, version.repairs.flaws))
        return bool(flaw and (is_new or other.is_beside(flaw)))

    chosen, likely = version.project.chosen.name, version.builder.dialects[0]
    return Version(sources, chosen, version.signatures, version.workspace, likely, is_hopeless)


def _is_better(mended: Version, version: Version, flaw: Flaw) -> bool:
    if not mended.binary:
        return False
    return not version.binary or not flaw.text or len(mended.repairs.flaws) < len(version.repairs.flaws)


def _function_of(mended: Version, guess: Guess) -> str:
    """The name of the one in which the slip lies, if some check runs it."""
    source = next(each for each in mended.sources if each.index == guess.source.index)
    function = source.function_at(guess.line)
    is_run = function and any(function.name in mended.needed_by(signature) for signature in mended.signatures)
    return function.name if function and is_run else ""


def _undefined(version: Version) -> list[str]:
    """What is declared or asked for, and never defined."""
    defined = {squash(function.name) for function in version.project.functions}
    names = [prototype.name for prototype in version.project.prototypes]
    names += [signature.spelling for signature in version.signatures if name_of(signature) != "main"]
    return [name for name in dict.fromkeys(names) if squash(name) not in defined]


def _misspelt_definitions(version: Version, signature: Signature) -> list[Flaw]:
    """A linker would refuse these. Each is a function that nothing calls, named almost as a missing one."""
    sources, needed = version.project.sources, version.needed_by(signature)
    definitions = version.project.definitions
    used = {name for each in definitions for name in each.uses}
    wanted = {squash(name) for each in definitions if each.name in needed for name in each.calls}
    wanted.add(name_of(signature))
    missing = [name for name in _undefined(version) if squash(name) in wanted][:_MOST_TRIES]
    asked = {name_of(each) for each in version.signatures}
    return [
        Flaw("", source, source.lines.number(function.at), function)
        for source in sources
        for function in source.syntax.functions
        if function.name not in used and squash(function.name) not in asked and _meant(function.name, missing)
    ][:1]


def _meant(name: str, missing: list[str]) -> list[str]:
    return get_close_matches(name[:40], missing, n=1, cutoff=0.75)


def _respellings(version: Version, flaw: Flaw, source: Source) -> list[Guess]:
    assert flaw.function
    at, name = flaw.function.at, flaw.function.name
    return [Guess(source, at, at + len(name), meant, SPELLING) for meant in _meant(name, _undefined(version))]
