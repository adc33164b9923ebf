"""Changes that make a file build here as it did on the student's machine. Every line keeps its number."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from grader.languages.cpp.lexing import ODD_SPACE, blank
from grader.languages.cpp.source import MAIN_NAMES, Source, resolve
from grader.languages.cpp.syntax import Change, Span

_MAIN = "grader_main"

_CALLS = {
    # Pauses, screen control and tuning, which mean nothing without a person at a console.
    "grader_skip": """system Sleep _sleep sleep usleep sleep_for sync_with_stdio setbuf setvbuf Beep clrscr
        GetStdHandle SetConsoleTitle SetConsoleTitleA SetConsoleTextAttribute SetConsoleOutputCP SetConsoleCP
        SetConsoleCursorPosition SetConsoleCursorInfo GetConsoleCursorInfo GetConsoleScreenBufferInfo
        kbhit _kbhit _CrtDumpMemoryLeaks _CrtSetDbgFlag""",
    "grader_scanf": "scanf scanf_s",
    "grader_getchar": "getchar getch _getch getche _getche",
    "grader_gets": "gets gets_s",
    "grader_fgets": "fgets",
    "grader_freopen": "freopen",
    "grader_time": "time",
    "grader_realloc": "realloc",
    "grader_itoa": "itoa _itoa",
    _MAIN: " ".join(MAIN_NAMES),
}
_RENAMED = {name: new for new, names in _CALLS.items() for name in names.split()}
_CALL = re.compile(
    rf"(?<![\w.])(?<!->)(?<!::)(?:\w*+::){{0,4}}({'|'.join(_RENAMED)})(?=\s*+\()|(?:cin|cout)\.sync_with_stdio"
)
_PHRASES = (
    (
        re.compile(r"\b(?:fflush|rewind)(?=\s*+\(\s*+stdin\b)|(?:std::)?\bcin\.sync(?=\s*+\()"),
        "grader_discard",
    ),
    (re.compile(r"(?:std::)?\brandom_device\b"), "grader_random_device"),
    (re.compile(r"\b_TCHAR\b"), "char"),
    (re.compile(r"\bCLK_TCK\b"), "CLOCKS_PER_SEC"),
    (re.compile(r"(?<=ios::)nocreate\b"), "in"),
)
# Free for a global on Windows, but taken by the C library here.
_POSIX_NAMES = frozenset("index rindex y0 y1 yn j0 j1 jn random link pipe read write select gamma".split())  # noqa: SIM905
_REPLACED_HEADERS = {"bits/stdc++.h": "grader_everything.h", "windows.h": "grader_windows.h"}
# In a folder of their own disk.
_FILE_ELSEWHERE = re.compile(r'"(?:[A-Za-z]:|\.\.|~|\w*+)/(?:.*/)?([\w .-]{1,80}\.\w{2,4})"')
_PRECOMPILED = re.compile(r"stdafx|pch|targetver")
_OLD_HEADER = re.compile(r"(iostream|fstream|iomanip)\.h")


def file_name(source: Source, as_c: bool = False) -> str:
    """The name under which it is compiled: a student's own could be taken for an option."""
    if source.is_header:
        return f"student{source.index}.h"
    return f"student{source.index}.{'c' if as_c and source.is_c else 'cpp'}"


def main_name(source: Source) -> str:
    """Several files may each have a main, for their own tests."""
    return f"{_MAIN}_{source.index}"


def missing_headers(sources: Sequence[Source]) -> set[str]:
    """The student's own that were not handed in."""
    quoted = ((found[2], source) for source in sources for found in source.includes if found[1] == '"')
    names = {_plain(written) for written, source in quoted if not resolve(written, source, sources)}
    return {name for name in names if not _PRECOMPILED.match(name)}


def stubs(sources: Sequence[Source], supplied: str) -> dict[str, str]:
    """A header for each one that is included, to be found only if the compiler has none of that name."""
    found = dict.fromkeys(missing_headers(sources), supplied)
    for source in sources:
        for include in source.includes:
            own = resolve(include[2], source, sources)
            found.setdefault(_plain(include[2]), f'#include "../{file_name(own)}"\n' if own else "")
    return {name: text for name, text in found.items() if "/" not in name}


def _plain(written: str) -> str:
    """A header's name, without any way out of the compiler's own folders."""
    name = written.strip().replace("\\", "/").lower()
    name = _REPLACED_HEADERS.get(name, name)
    if not re.fullmatch(r"(?:(?:sys|bits|ext)/)?\w[\w.+-]{0,60}", name, re.ASCII):
        name = "no_" + re.sub(r"[^a-z0-9]", "_", name)[-60:]
    return name


def replacing(source: Source, span: Span, text: str) -> Change:
    return *span, text + blank(source.code[span[0] : span[1]])


def usual_changes(source: Source, sources: Sequence[Source], as_c: bool) -> Iterator[Change]:
    yield from _includes(source, sources, as_c)
    yield from _renamings(source, sources)
    yield from _literals(source)
    if main := source.main:
        # Only the real main may leave out its type or its return.
        if not main.returns:
            yield main.at, main.at, "int "
        if not main.returns or main.returns.name != "void":
            yield main.closing, main.closing, " return 0; "


def unset_marks(source: Source) -> Iterator[Change]:
    """So that the driver can tell the line of a variable that is read before it is set."""
    for function in source.syntax.functions:
        if "constexpr" not in source.bare[function.span[0] : function.at]:
            yield from ((end, end, f" GRADER_UNSET({name});") for end, name in function.unset)


def _includes(source: Source, sources: Sequence[Source], as_c: bool) -> Iterator[Change]:
    for found in source.includes:
        own = resolve(found[2], source, sources) if found[1] == '"' else None
        name = _plain(found[2])
        if old := _OLD_HEADER.fullmatch(name):
            name = f"grader_old_{old[1]}.h"
        yield *found.span(), f'#include "{file_name(own, as_c)}"' if own else f"#include <{name}>"


def _renamings(source: Source, sources: Sequence[Source]) -> Iterator[Change]:
    taken = {variable.name for each in sources for variable in each.syntax.globals}
    taken |= {function.name for each in sources for function in each.syntax.functions}
    for found in _CALL.finditer(source.bare):
        new = _RENAMED.get(found[1], "grader_skip")
        if new == _MAIN or found[1] not in taken:
            yield *found.span(), main_name(source) if new == _MAIN else new
    for pattern, text in _PHRASES:
        yield from ((*found.span(), text) for found in pattern.finditer(source.bare))
    in_macros = " ".join(f"{macro.name} {macro.body}" for each in sources for macro in each.macros)
    for name in _POSIX_NAMES & taken & source.words:
        is_method = any(re.search(rf"[.>]{name}\s*+\(", each.bare) for each in sources)
        if not is_method and not re.search(rf"\b{name}\b", in_macros):
            yield from ((*found.span(), f"{name}_") for found in re.finditer(rf"\b{name}\b", source.bare))
    spaces = (found for found in ODD_SPACE.finditer(source.code) if not _is_in_literal(source, found.start()))
    yield from ((*found.span(), " ") for found in spaces)


def _is_in_literal(source: Source, offset: int) -> bool:
    index = bisect_right(source.literals, offset, key=lambda found: found.start())
    return index > 0 and offset < source.literals[index - 1].end()


def _literals(source: Source) -> Iterator[Change]:
    for found in source.literals:
        is_wide = re.search("[LRuU]", source.code[found.start() - 1 : found.start() + 1])
        if path := _FILE_ELSEWHERE.fullmatch(found[0]):
            yield *found.span(), f'"{path[1]}"'
        elif source.is_gbk and not found[0].isascii() and not is_wide:
            # Its bytes stay GBK, so that char wall[3] = "■" still fits.
            yield *found.span(), "".join(map(_escaped, found[0]))


def _escaped(character: str) -> str:
    return (
        character if character.isascii() else "".join(f"\\{byte:o}" for byte in character.encode("gb18030"))
    )
