"""Pairs who share code beyond the starter and what is common in the class. It is only advice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from grader.api.program import Files
from grader.core.model import Mark
from grader.core.storage import digest
from grader.core.text import source_text
from grader.gradebook.tokens import Tokens, token_lines
from grader.grading.grader import Grader
from grader.grading.run import Likeness, Passage, Run
from grader.grading.starters import given_files
from grader.intake.handin import HandIn

_WINDOW = 25  # characters, once comments and spaces are gone and each name is one letter
_LEAST_SHARED = 60  # fingerprints; fewer match by chance in a lab this small
_LEAST_SHARE = 0.7
_PAIRS_EACH = 5  # so that a ring of copies makes a list that grows with the class, not with its square
_STAND_INS = {"space": "", "comment": "", "directive": "", "string": '"', "name": "V", "function": "V"}

Prints = NDArray[numpy.int64]


def compare(run: Run, grader: Grader) -> list[Likeness]:
    """The files that were graded are compared, within one lab and language."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    # The members of a team hand in the same files; the first stands for them all.
    firsts = {mark.student.path: index for index, mark in reversed(list(enumerate(run.marks)))}
    for index in sorted(firsts.values()):
        groups[run.marks[index].result.lab, run.marks[index].result.language].append(index)
    pairs = []
    for (lab, language), members in groups.items():
        work = ((index, _graded(run.hand_ins[index], run.marks[index])) for index in members)
        given = given_files(grader.assignment, grader.plugins.labs[lab], language)
        pairs += similar(work, given, model_files(grader, lab, language))
    return sorted(pairs, key=lambda pair: (not pair.identical, -pair.percent, pair.first, pair.second or 0))


def model_files(grader: Grader, lab: str, language: str) -> Files:
    """The instructor's solution, or else the lab's own."""
    if not language:
        return {}
    suffixes, own = grader.plugins.languages[language].suffixes, grader.plugins.labs[lab]
    # A lab itself offers only the one solution that it runs; the other languages' lie beside it.
    beside = resources.files("grader.reference") / f"{own.folder.name}_{language}"
    others = (
        {path.name: path.read_bytes() for path in beside.iterdir() if path.is_file()}
        if beside.is_dir()
        else {}
    )
    for files in (grader.assignment.solution, own.reference(), others):
        if found := {name: code for name, code in files.items() if name.lower().endswith(suffixes)}:
            return found
    return {}


def _graded(hand_in: HandIn, mark: Mark) -> Files:
    files = hand_in.readable_files()
    return {name: files[name] for name in mark.result.files if name in files} or files


class _File(NamedTuple):
    name: str
    prints: Prints  # one for the window that starts at each character
    line_ends: NDArray[numpy.int32]  # in those characters

    def passages(self, shared: Prints) -> Iterator[Passage]:
        """Runs of lines that lie mostly within shared windows. A line without code breaks no run."""
        windows_over = numpy.convolve(numpy.isin(self.prints, shared), numpy.ones(_WINDOW))
        is_covered = (windows_over > 0).tolist()
        lines = [
            (number, 2 * sum(is_covered[start:end]) > end - start)
            for number, (start, end) in enumerate(pairwise([0, *self.line_ends.tolist()]), 1)
            if end > start
        ]
        for is_shared, run in groupby(lines, itemgetter(1)):
            numbers = [number for number, _ in run]
            if is_shared:
                yield Passage(self.name, numbers[0], numbers[-1])


class _Code:
    """Renaming, comments and layout do not change its fingerprints."""

    def __init__(self, files: Files) -> None:
        self.texts = {digest(source_text(content).strip()) for content in files.values() if content.strip()}
        self.files = [_fingerprinted(name, content) for name, content in files.items()]

    def prints(self, without: Prints) -> Prints:
        return numpy.setdiff1d(numpy.concatenate([without, *(file.prints for file in self.files)]), without)

    def passages(self, shared: Prints) -> tuple[Passage, ...]:
        return tuple(passage for file in self.files if len(file.prints) for passage in file.passages(shared))

    def whole(self) -> tuple[Passage, ...]:
        return tuple(Passage(file.name, 1, len(file.line_ends)) for file in self.files)


def _fingerprinted(name: str, content: bytes) -> _File:
    lines = [_skeleton(tokens) for tokens in token_lines(name, content)]
    text = "".join(lines)
    windows = (text[start : start + _WINDOW] for start in range(len(text) - _WINDOW + 1))
    ends = numpy.cumsum([len(line) for line in lines], dtype=numpy.int32)
    return _File(name, numpy.fromiter(map(hash, windows), numpy.int64), ends)


def _skeleton(tokens: Tokens) -> str:
    text = "".join(_STAND_INS.get(role, text) for role, text in tokens if text)
    return re.sub('"+', '"', text)  # a string is several tokens


def similar(work: Iterable[tuple[int, Files]], given: Files, reference: Files) -> list[Likeness]:
    """`work` is that of the students of one lab and language, each with an index."""
    starter, model = _Code(given), _Code(reference)
    free = starter.prints(numpy.empty(0, numpy.int64))
    codes = {index: _Code(files) for index, files in work}
    codes = {index: code for index, code in codes.items() if code.texts - starter.texts}
    pairs, originals = _copies(codes, starter, free)
    model_prints = model.prints(free)
    for index, code in codes.items():
        # However many have copied the reference, it is not common property.
        own = code.prints(free)
        shared = numpy.intersect1d(own, model_prints, assume_unique=True)
        if percent := _percent(len(shared), len(own), len(model_prints)):
            pairs.append(Likeness(index, None, percent, False, code.passages(shared), model.passages(shared)))
    holders = _holders({index: codes[index] for index in originals}, free)
    most_holders = max(len(originals) // 2, 3)
    common = [each for each, students in holders.items() if len(students) > most_holders]
    free = numpy.concatenate([free, numpy.array(common, numpy.int64)])
    for first, second, percent in _closest(holders, most_holders):
        one, other = codes[first], codes[second]
        shared = numpy.intersect1d(one.prints(free), other.prints(free), assume_unique=True)
        pairs.append(Likeness(first, second, percent, False, one.passages(shared), other.passages(shared)))
    return pairs


def _copies(codes: Mapping[int, _Code], starter: _Code, free: Prints) -> tuple[list[Likeness], list[int]]:
    """Whole copies, each paired with the first of its kind, however many there are; and all who are not."""
    pairs, originals = [], []
    first_with: dict[object, int] = {}
    for index, code in codes.items():
        own = code.prints(free)
        twin = first_with.setdefault(frozenset(code.texts - starter.texts), index)
        alike = first_with.setdefault(hash(own.tobytes()), index) if len(own) >= _LEAST_SHARED else index
        if twin != index:
            pairs.append(Likeness(twin, index, 100, True, codes[twin].whole(), code.whole()))
        elif alike != index:
            pairs.append(Likeness(alike, index, 100, False, codes[alike].passages(own), code.passages(own)))
        else:
            originals.append(index)
    return pairs, originals


def _holders(codes: Mapping[int, _Code], free: Prints) -> dict[int, list[int]]:
    holders: dict[int, list[int]] = defaultdict(list)
    for index, code in codes.items():
        for fingerprint in code.prints(free).tolist():
            holders[fingerprint].append(index)
    return holders


def _closest(holders: Mapping[int, Sequence[int]], most_holders: int) -> set[tuple[int, int, int]]:
    """Two students and their percentage."""
    # Fingerprints with the same holders are counted together: a copied passage is hundreds of them.
    passages = Counter(tuple(students) for students in holders.values() if len(students) <= most_holders)
    shared_by: dict[int, list[tuple[Prints, int]]] = defaultdict(list)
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
        shared[shared < _LEAST_SHARED] = 0
        share = shared / numpy.minimum(size, size[student]).clip(1)
        for other in numpy.argsort(-share, kind="stable")[:_PAIRS_EACH].tolist():
            if percent := _percent(int(shared[other]), int(size[student]), int(size[other])):
                found.add((min(student, other), max(student, other), percent))
    return found


def _percent(shared: int, one: int, other: int) -> int:
    """0 where the likeness is not worth a look."""
    if shared < _LEAST_SHARED or shared < _LEAST_SHARE * min(one, other):
        return 0
    return 100 * shared // min(one, other)
