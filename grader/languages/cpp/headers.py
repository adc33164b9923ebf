"""The standard headers that code needs, and that its own compiler brought in without being asked."""

import re
from collections.abc import Sequence

from grader.languages.cpp.source import Source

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
    **{name: f"{name}<" for name in ("unordered_map", "unordered_set", "tuple")},
}
_USES = {header: re.compile(rf"(?<![\w.])(?<!->)(?:{use})(?:(?<!\w)|\b)") for header, use in _HEADERS.items()}


def used_headers(sources: Sequence[Source]) -> str:
    """Includes for the names that these files use, leaving out those that they define themselves."""
    text = re.sub(r" (?=[(<])", "", " ".join(word for source in sources for word in source.bare.split()))
    own = {definition.name for source in sources for definition in source.syntax.definitions}
    used = [
        name for name, use in _USES.items() if any(each.rstrip("(<") not in own for each in use.findall(text))
    ]
    in_c = [f"{name[1:]}.h" for name in used if name.startswith("c")]
    return f"#ifdef __cplusplus\n{_includes(used)}#else\n{_includes(in_c)}#endif\n"


def _includes(names: list[str]) -> str:
    return "".join(f"#include <{name}>\n" for name in names)
