"""Which file to grade, among drafts, tests and copies of the starter. It is the same for every language."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from grader.api.outline import Outline
from grader.core.model import Doubt, Finding
from grader.core.text import clean, squash

_SET_ASIDE = re.compile(
    r"(?<![a-z])(?:old|backup|bak|copy|draft|starter|start|skeleton|template|orig|original|unused|te?mp|tests?)"
    r"(?![a-z])|副本|备份|草稿|旧|原始|模板|测试"
)
_FINAL = re.compile(r"final|最终|终版")
_USUAL_NAME = "maze"


class Draft(Struct, frozen=True):
    """A file that may be the answer."""

    outline: Outline
    text: str
    helpers: Sequence[Outline] = ()  # the student's other files that would be loaded or built with it
    progress: tuple[int, ...] = ()  # what else the language knows of how far it has come; more is further

    @property
    def file(self) -> str:
        return self.outline.file


class Choice(Struct, frozen=True):
    ranked: list[str]  # every draft that was offered, the best first
    rivals: list[str]  # those that write some of the same functions as the best, and are not used by it
    in_doubt: bool  # a rival may as well be the one that was meant

    @property
    def notes(self) -> tuple[Finding, ...]:
        return (Finding("file-chosen", self._facts()),) if self.rivals else ()

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return (Doubt("close-choice", self._facts()),) if self.in_doubt else ()

    def _facts(self) -> dict[str, str | int]:
        return {"chosen": clean(self.ranked[0]), "others": clean(", ".join(self.rivals), 200)}


def names_in(outline: Outline, names: Collection[str], stubs: bool = True) -> set[str]:
    """Those of `names` that a file defines, or imports under another name. They come squashed."""
    defined = [each.name for each in outline.definitions if stubs or not each.is_stub]
    renamed = [each.binds for each in outline.imports if each.module.rpartition(".")[2] != each.binds]
    return set(map(squash, defined + renamed)) & set(map(squash, names))


def choose(drafts: Iterable[Draft], names: Collection[str]) -> Choice:
    """The draft with most of `names` written wins. Then a name such as "old" or "final" decides."""
    by_file = {draft.file: draft for draft in drafts}
    standings = {file: _standing(draft, names) for file, draft in by_file.items()}
    ranked = sorted(
        sorted(by_file), key=lambda file: (standings[file], _tie_break(by_file[file])), reverse=True
    )
    if not ranked:
        return Choice([], [], False)
    best = by_file[ranked[0]]
    used = {best.file, *(helper.file for helper in best.helpers)}
    rivals = [file for file in ranked if file not in used and _overlaps(by_file[file], best, names)]
    in_doubt = any(_is_close(by_file[file], best, standings) for file in rivals)
    return Choice(ranked, rivals, in_doubt)


def is_set_aside(file: str) -> bool:
    """Its name marks it as a backup, a test or the starter."""
    return bool(_SET_ASIDE.search(_words(file)))


def _words(file: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", file).lower()


def _standing(draft: Draft, names: Collection[str]) -> tuple[int, ...]:
    outlines = (draft.outline, *draft.helpers)
    written = {name for outline in outlines for name in names_in(outline, names, stubs=False)}
    return (
        len(written),
        not is_set_aside(draft.file),
        bool(_FINAL.search(_words(draft.file))),
        *draft.progress,
    )


def _tie_break(draft: Draft) -> tuple[object, ...]:
    is_usual = draft.file.lower().rpartition("/")[2].partition(".")[0] == _USUAL_NAME
    version = [int(number) for number in re.findall(r"[0-9]{1,9}", draft.file)]
    return -draft.file.count("/"), version, is_usual, len(draft.text.split())


def _overlaps(draft: Draft, best: Draft, names: Collection[str]) -> bool:
    held = {name for outline in (best.outline, *best.helpers) for name in names_in(outline, names)}
    return bool(names_in(draft.outline, held))


def _is_close(rival: Draft, best: Draft, standings: Mapping[str, tuple[int, ...]]) -> bool:
    if rival.text.split() == best.text.split():
        return False
    if is_set_aside(best.file) and not is_set_aside(rival.file):
        return True
    is_earlier_step = re.sub(r"\d+", "0", rival.file) == re.sub(r"\d+", "0", best.file)
    return standings[rival.file] == standings[best.file] and not is_earlier_step
