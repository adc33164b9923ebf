"""Pairs who share code beyond the starter and what is common in the class. It is only advice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from grader.api.lab import Lab
from grader.api.program import Files
from grader.core.errors import InputError
from grader.core.model import Mark
from grader.core.text import source_text
from grader.grading.plugins import Plugins
from grader.grading.run import Likeness
from grader.intake.handin import HandIn, Unreadable

_RUN = 25  # characters, once comments and spaces are gone and each name is one letter
_LEAST_SHARED = 60  # runs; fewer match by chance in a lab this small
_LEAST_SHARE = 0.7
_LONGEST = 200_000  # characters of one file
_PAIRS_EACH = 5  # so that a ring of copies makes a list that grows with the class, not with its square

Prints = frozenset[int]


def require_library() -> None:
    if not find_spec("copydetect"):
        raise InputError("--similarity needs the library copydetect: pip install 'copydetect<0.6'")


def compare(marks: Sequence[Mark], hand_ins: Sequence[HandIn], plugins: Plugins) -> list[Likeness]:
    """Only the files that were graded are compared, and only within one lab and language."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, mark in enumerate(marks):
        if mark.result.files:
            groups[mark.result.lab, mark.result.language].append(index)
    pairs = []
    for (name, language), members in groups.items():
        lab, suffixes = plugins.labs[name], plugins.languages[language].suffixes
        starter = _sources(lab.folder / "starter" / language, suffixes)
        reference = {file: code for file, code in lab.reference().items() if file.endswith(suffixes)}
        work = ((index, _graded(hand_ins[index], marks[index])) for index in members)
        pairs += similar(work, starter, reference or _sources(_reference_folder(lab, language), suffixes))
    # The members of a team hand in the same files.
    paths = [mark.student.path for mark in marks]
    pairs = [pair for pair in pairs if pair.second is None or paths[pair.first] != paths[pair.second]]
    return sorted(pairs, key=lambda pair: (-pair.percent, pair.first, pair.second or 0))


def _reference_folder(lab: Lab, language: str) -> Path | None:
    """A lab itself offers only the one model solution that it runs; the other languages' lie beside it."""
    spec = find_spec("grader.reference")
    return Path(spec.origin).parent / f"{lab.folder.name}_{language}" if spec and spec.origin else None


def _sources(folder: Path | None, suffixes: tuple[str, ...]) -> Files:
    found = folder.rglob("*") if folder else ()
    return {str(path): path.read_bytes() for path in found if path.name.lower().endswith(suffixes)}


def _graded(hand_in: HandIn, mark: Mark) -> Files:
    with suppress(Unreadable):
        return {name: content for name, content in hand_in.read().items() if name in mark.result.files}
    return {}


def fingerprints(files: Files) -> Prints:
    """Renaming, comments and layout do not change them."""
    from copydetect.utils import filter_code, hashed_kgrams

    codes = (filter_code(source_text(content)[:_LONGEST], name.lower())[0] for name, content in files.items())
    return frozenset().union(*(hashed_kgrams(code, _RUN).tolist() for code in codes))


def similar(work: Iterable[tuple[int, Files]], starter: Files, reference: Files) -> list[Likeness]:
    """`work` is that of the students of one lab and language, each with an index."""
    import numpy

    given = fingerprints(starter)
    model = fingerprints(reference) - given
    pairs = []
    prints = {}
    for index, files in work:
        own = fingerprints(files) - given
        prints[index] = numpy.fromiter(own, numpy.int64, len(own))
        # However many have copied the reference, it is not common property.
        if percent := _percent(len(own & model), len(own), len(model)):
            pairs.append(Likeness(index, None, percent))
    holders: dict[int, list[int]] = defaultdict(list)
    for index, runs in prints.items():
        for run in runs.tolist():
            holders[run].append(index)
    return pairs + _among(holders, max(len(prints) // 2, 3))


def _among(holders: Mapping[int, Sequence[int]], most_holders: int) -> list[Likeness]:
    import numpy

    # Runs with the same holders are counted together: a copied passage is hundreds of them.
    passages = Counter(tuple(students) for students in holders.values() if len(students) <= most_holders)
    shared_by: dict[int, list[tuple[numpy.ndarray, int]]] = defaultdict(list)
    size = numpy.zeros(1 + max(map(max, passages), default=0), int)
    for students, length in passages.items():
        members = numpy.array(students)
        size[members] += length
        for student in students if len(students) > 1 else ():
            shared_by[student].append((members, length))
    found = set()
    for student, own in shared_by.items():
        shared = numpy.zeros_like(size)
        for members, length in own:
            shared[members] += length
        shared[student] = 0
        share = (shared >= _LEAST_SHARED) * shared / numpy.minimum(size, size[student]).clip(1)
        for other in numpy.argsort(-share, kind="stable")[:_PAIRS_EACH].tolist():
            if percent := _percent(int(shared[other]), int(size[student]), int(size[other])):
                found.add(Likeness(min(student, other), max(student, other), percent))
    return list(found)


def _percent(shared: int, one: int, other: int) -> int:
    """0 where the likeness is not worth a look."""
    if shared < _LEAST_SHARED or shared < _LEAST_SHARE * min(one, other):
        return 0
    return 100 * shared // min(one, other)
