"""Edits that make a file build here as it did on the student's machine. Every line keeps its number."""

import re
from collections.abc import Iterable, Iterator, Sequence

from grader.languages.cpp.choosing import main_of
from grader.languages.cpp.source import INCLUDE, Function, Source, blank, resolve

Edit = tuple[int, int, str]  # from, to, and the text to put there
MAIN = "grader_main"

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
    MAIN: "main _tmain wmain",
}
_RENAMED = {name: new for new, names in _CALLS.items() for name in names.split()}
_CALL = re.compile(
    rf"(?<![\w.])(?<!->)(?<!::)(?:\w*::)*({'|'.join(_RENAMED)})(?=\s*\()|(?:cin|cout)\.sync_with_stdio"
)
_PHRASES = (
    (re.compile(r"\b(?:fflush|rewind)(?=\s*\(\s*stdin\b)|(?:std::)?\bcin\.sync(?=\s*\()"), "grader_discard"),
    (re.compile(r"(?:std::)?\brandom_device\b"), "grader_::random_device"),
    (re.compile(r"\b_TCHAR\b"), "char"),
    (re.compile(r"\bCLK_TCK\b"), "CLOCKS_PER_SEC"),
    (re.compile(r"(?<=ios::)nocreate\b"), "in"),
    (re.compile("[\u00a0\u3000\u200b\ufeff]"), " "),  # pasted from a page, or typed on a Chinese keyboard
)
# Free for a global on Windows, but taken by the C library here.
_POSIX_NAMES = frozenset("index rindex y0 y1 yn j0 j1 jn random link pipe read write select gamma".split())  # noqa: SIM905
_REPLACED_HEADERS = {"bits/stdc++.h": "grader_everything.h", "windows.h": "grader_windows.h"}
_FILE_ELSEWHERE = re.compile(
    r'"(?:[A-Za-z]:|\.\.|~|\w*)/(?:.*/)?([\w .-]+\.\w{2,4})"'
)  # in a folder of their own disk
_OLD_HEADER = re.compile(r"(iostream|fstream|iomanip)\.h")

# What another library's headers, or one that was not handed in, may have brought in unasked.
_HEADERS = {
    "iostream": r"cout|cin|cerr",
    "fstream": r"[io]?fstream",
    "sstream": r"[io]?stringstream",
    "string": r"string|getline",
    "iomanip": r"(?:setw|setfill|setprecision)\(",
    "cstring": r"(?:mem(?:set|cpy|move|cmp)|str(?:len|n?cpy|n?cmp|cat|chr|tok))\(",
    "cstdlib": r"(?:malloc|calloc|realloc|free|abort|exit|atoi|s?rand|abs)\(",
    "cmath": r"(?:sqrt|pow|floor|ceil|fabs)\(",
    "cctype": r"(?:is(?:space|digit|alpha|alnum)|to(?:upper|lower))\(",
    "ctime": r"time_t|clock\(",
    "climits": r"U?(?:INT|LONG)_M(?:AX|IN)",
    "cstdint": r"u?int\d+_t",
    "cassert": r"assert\(",
    "limits": r"numeric_limits",
    "stdexcept": r"runtime_error|out_of_range|invalid_argument",
    "algorithm": r"(?:sort|reverse|find|find_if|count|unique|fill|copy|max|min|swap)\(",
    "memory": r"(?:unique|shared)_ptr",
    **{name: f"{name}<" for name in ("vector", "stack", "queue", "deque", "list", "array", "map", "set")},
    **{name: f"{name}<" for name in ("unordered_map", "unordered_set")},
}
_USES = {header: re.compile(rf"(?<![\w.])(?<!->)(?:{use})(?:(?<!\w)|\b)") for header, use in _HEADERS.items()}


def file_name(source: Source) -> str:
    """The name under which it is compiled: a student's own could be taken for an option."""
    return f"student{source.index}.{'h' if source.is_header else 'cpp'}"


def used_headers(sources: Sequence[Source]) -> list[str]:
    """The standard headers whose names these files use, leaving out names that they define themselves."""
    text = re.sub(r"\s+(?=[(<])", "", " ".join(source.bare for source in sources))
    own = {function.name for source in sources for function in source.functions}
    own |= set(re.findall(r"\b(?:class|struct)\s+(\w+)", text))
    own |= {name for source in sources for name in source.globals()}
    return [
        h for h, use in _USES.items() if any(found.rstrip("(<") not in own for found in use.findall(text))
    ]


def stubs(sources: Sequence[Source], supplied: dict[str, str]) -> dict[str, str]:
    """A header for each one that is included, to be found only if the compiler has none of that name."""
    found = {}
    for source in sources:
        for _, written in INCLUDE.findall(source.code):
            name, own = _plain(written), resolve(written, source, sources)
            found[name] = f'#include "../{file_name(own)}"\n' if own else supplied.get(name, "")
    return {name: text for name, text in found.items() if "/" not in name}


def _plain(written: str) -> str:
    """A header's name, without any way out of the compiler's own folders."""
    name = written.strip().replace("\\", "/").lower()
    name = _REPLACED_HEADERS.get(name, name)
    if not re.fullmatch(r"(?:(?:sys|bits|ext)/)?\w[\w.+-]{0,60}", name, re.ASCII):
        name = "no_" + re.sub(r"[^a-z0-9]", "_", name)[-60:]
    return name


def mend(source: Source, sources: Sequence[Source], edits: Iterable[Edit]) -> str:
    """Where two edits overlap, the one that starts first wins."""
    pieces, done = [], 0
    for start, end, text in sorted([*edits, *_usual_edits(source, sources)], key=lambda edit: edit[:2]):
        if start >= done:
            pieces += [source.code[done:start], text]
            done = end
    return "".join(pieces) + source.code[done:]


def replace_body(source: Source, function: Function, statement: str) -> Edit:
    opened, closed = function.body
    return opened, closed + 1, f"{{ {statement} }}{blank(source.code[opened:closed])}"


def _usual_edits(source: Source, sources: Sequence[Source]) -> Iterator[Edit]:
    for found in INCLUDE.finditer(source.code):
        own = resolve(found[2], source, sources) if found[1] == '"' else None
        name = _plain(found[2])
        if old := _OLD_HEADER.fullmatch(name):
            name = f"grader_old_{old[1]}.h"
        yield *found.span(), f'#include "{file_name(own)}"' if own else f"#include <{name}>"

    defined = {function.name for each in sources for function in each.functions}
    taken = {name for each in sources for name in each.globals()} | defined
    for found in _CALL.finditer(source.bare):
        new = _RENAMED.get(found[1], "grader_skip")
        if new == MAIN or found[1] not in taken:
            yield *found.span(), new
    for pattern, text in _PHRASES:
        yield from ((*found.span(), text) for found in pattern.finditer(source.bare))
    for name in _POSIX_NAMES & taken & source.words:
        if not any(re.search(rf"#\s*define.*\b{name}\b|[.>]{name}\s*\(", each.code) for each in sources):
            yield from ((*found.span(), f"{name}_") for found in re.finditer(rf"\b{name}\b", source.bare))

    for found in source.literals():
        if path := _FILE_ELSEWHERE.fullmatch(found[0]):
            yield *found.span(), f'"{path[1]}"'
        elif (
            source.is_gbk
            and not found[0].isascii()
            and not re.search("[LRuU]", source.code[found.start() - 1 : found.start() + 1])
        ):
            # Its bytes stay GBK, so that char wall[3] = "■" still fits.
            yield *found.span(), "".join(_escaped(character) for character in found[0])

    if main := main_of(source):
        # Only the real main may leave out its type or its return.
        if not main.returns:
            at = source.bare.rindex(main.name, 0, main.body[0])
            yield at, at, "int "
        if "void" not in main.returns:
            yield main.body[1], main.body[1], " return 0; "


def _escaped(character: str) -> str:
    return (
        character if character.isascii() else "".join(f"\\{byte:o}" for byte in character.encode("gb18030"))
    )
