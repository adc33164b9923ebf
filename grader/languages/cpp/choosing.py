"""Which files make the program, among drafts, copies of the starter and whatever an IDE left."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from grader.languages.cpp.source import Function, Source, nearness, with_includes

_CLUTTER = re.compile(r"(?:^|/)(?:\.[^/]*|__MACOSX|CMakeFiles)(?:/|$)")
_DRAFT = re.compile(
    r"(?<![a-z])(?:old|backup|bak|copy|draft|starter|start|skeleton|template|original|orig|unused|temp|tmp|tests?)"
    r"(?![a-z])|副本|备份|草稿|旧|原始|模板"
)
_FINAL = re.compile(r"final|最终|终版")
_MOST_UNITS = 12


class Choice(Struct, frozen=True):
    units: list[Source]  # each is compiled; the first holds the chosen file
    sources: list[Source]  # these and all that they include
    chosen: Source
    rivals: list[Source]
    in_doubt: bool  # a rival is as far along, and nothing in the names says which is the last
    launcher: Source | None  # a unit that is there only for its main


def main_of(source: Source) -> Function | None:
    return next((f for f in source.functions if f.name in ("main", "_tmain", "wmain")), None)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def choose(
    everything: Sequence[Source],
    is_candidate: Callable[[Source], bool],
    progress: Callable[[list[Source]], tuple[int, ...]],
    usual_name: str,
) -> Choice | None:
    """`progress` says how far a program has come: its first number outweighs a name such as "old"."""
    sources = [source for source in everything if not _CLUTTER.search(source.name)]
    included = {source: with_includes(source, sources) for source in sources}
    candidates = [source for source in sources if is_candidate(source)]
    if not candidates:
        return None
    units = {source: _units(source, included, candidates) for source in candidates}

    def standing(source: Source) -> tuple[int, ...]:
        written, *refined = progress([each for unit in units[source] for each in included[unit]])
        name = _words(source.name)
        return written, not _DRAFT.search(name), bool(_FINAL.search(name)), *refined

    def order(source: Source) -> tuple[object, ...]:
        is_usual = source.name.lower().rpartition("/")[2].partition(".")[0] == usual_name
        numbers = [int(number) for number in re.findall(r"\d{1,6}", source.name)]
        is_used = units[source][0] is not source
        return (
            standings[source],
            is_used,
            is_usual,
            numbers,
            -source.name.count("/"),
            len(source.bare.split()),
        )

    standings = {source: standing(source) for source in candidates}
    chosen, *rivals = sorted(candidates, key=order, reverse=True)
    used = [each for unit in units[chosen] for each in included[unit]]
    rivals = [rival for rival in rivals if rival not in used]
    launcher = None if any(map(main_of, used)) else _launcher(chosen, used, included, candidates)
    level = [r for r in rivals if standings[r] == standings[chosen] and r.bare.split() != chosen.bare.split()]
    return Choice(
        units[chosen] + ([launcher] if launcher else []),
        list(dict.fromkeys(used + (included[launcher] if launcher else []))),
        chosen,
        rivals,
        any(not _is_earlier_step(rival, chosen) for rival in level),
        launcher,
    )


def _is_earlier_step(rival: Source, chosen: Source) -> bool:
    return re.sub(r"\d+", "0", rival.name) == re.sub(r"\d+", "0", chosen.name)


def _others(chosen: Source, included: dict[Source, list[Source]], candidates: list[Source]) -> list[Source]:
    """The files that could be compiled beside `chosen`, likeliest first."""
    free = [s for s in included if not s.is_header and not any(each in candidates for each in included[s])]
    return sorted(
        free, key=lambda s: (nearness(chosen.name, s.name), not _DRAFT.search(_words(s.name))), reverse=True
    )


def _units(chosen: Source, included: dict[Source, list[Source]], candidates: list[Source]) -> list[Source]:
    """The file that includes `chosen`, or else itself, and each file that supplies something it uses."""
    includers = [s for s in included if chosen in included[s][1:] and not s.is_header and s not in candidates]
    units = [max(includers, key=lambda s: (bool(main_of(s)), nearness(chosen.name, s.name)), default=chosen)]
    others = _others(chosen, included, candidates)
    while len(units) < _MOST_UNITS:
        used = [each for unit in units for each in included[unit]]
        defined = {function.name for source in used for function in source.functions}
        wanted = {word for source in used for word in source.words} - defined
        external = {
            name
            for s in used
            for line in re.findall(r"\bextern\b[^;(]*;", s.top_level)
            for name in re.findall(r"\w+", line)
        }
        for other in others:
            names = {function.name for function in other.functions}
            supplies = any(name.rpartition(":")[2] in wanted for name in names - {"main"})
            if other not in used and not names & defined and (supplies or external & set(other.globals())):
                units.append(other)
                break
        else:
            break
    return units


def _launcher(
    chosen: Source, used: list[Source], included: dict[Source, list[Source]], candidates: list[Source]
) -> Source | None:
    defined = {function.name for source in used for function in source.functions}
    mains = [s for s in _others(chosen, included, candidates) if main_of(s) and s.words & defined]
    return next((s for s in mains if not defined & {function.name for function in s.functions}), None)
