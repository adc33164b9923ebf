"""Several paths. A later one replaces the hand-in that the same student has in an earlier class."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.core.model import Doubt, Finding, Student
from grader.core.text import clean
from grader.intake import lms
from grader.intake.classes import Finder
from grader.intake.contents import Reader
from grader.intake.handin import HandIn, Intake
from grader.intake.names import id_key, name_key, name_keys
from grader.intake.owners import owner
from grader.intake.plain import named_hand_in, plain_student
from grader.intake.tree import Node, passed_over


def several_paths(nodes: Sequence[Node], reader: Reader, treat_as: str | None) -> Intake:
    finder, roll = Finder(reader), _Roll()
    uploads = {node for node in nodes if lms.is_upload(node)}
    singles: list[Node] = []  # they are taken together, since they may be the entries of one download
    for node in nodes:
        found = None
        if node.opens and not (node in uploads and len(uploads) > 1):
            found = finder.class_at(node, treat_as) or _corrections(node, finder, roll)
        if found:
            roll.add(_singles(singles, finder, reader))
            roll.add(found)
            singles = []
        else:
            singles.append(node)
    roll.add(_singles(singles, finder, reader))
    return Intake(roll.hand_ins, True, tuple(roll.passed_over), roll.has_class)


def _singles(nodes: Sequence[Node], finder: Finder, reader: Reader) -> Intake:
    if downloaded := finder.download(nodes):
        return replace(downloaded, whole_class=False)
    hand_ins, others = [], []
    for node in nodes:
        if node.opens or reader.is_source(node.name.removesuffix(".txt")) or owner(node.stem):
            hand_ins.append(named_hand_in(node, reader))
        else:
            others.append(passed_over("passed-no-answer", node))
    return Intake(hand_ins, True, tuple(others))


def _corrections(node: Node, finder: Finder, roll: "_Roll") -> Intake | None:
    """A folder such as fixes/ may hold a single student, and so look like one submission."""
    if not roll.has_class or roll.places_of(plain_student(node)):
        return None
    found = finder.as_class(node)
    return found if any(roll.places_of(hand_in.student) for hand_in in found.hand_ins) else None


class _Roll:
    def __init__(self) -> None:
        self.hand_ins: list[HandIn] = []
        self.passed_over: list[Finding] = []
        self.has_class = False
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_path: dict[str, list[int]] = defaultdict(list)  # a team shares one

    def add(self, found: Intake) -> None:
        self.passed_over += found.passed_over
        matches = [self.places_of(hand_in.student) for hand_in in found.hand_ins]
        claims = Counter(place for places in matches for place in places)
        brings_others = not all(matches)  # as another section does, where a name may recur
        first_new = len(self.hand_ins)
        for hand_in, places in zip(found.hand_ins, matches, strict=True):
            if len(places) == 1 and claims[places[0]] == 1:
                self._replace(places[0], hand_in, brings_others)
            elif places or (self.has_class and not found.whole_class and not owner(hand_in.student.name)):
                doubt = Doubt("replaces-nobody", {"file": clean(hand_in.student.path)})
                self.hand_ins.append(replace(hand_in, doubts=(*hand_in.doubts, doubt)))
            else:
                self.hand_ins.append(hand_in)
        if found.whole_class:
            self.has_class = True
            for place in range(first_new, len(self.hand_ins)):
                self._index(place)

    def _index(self, place: int) -> None:
        student = self.hand_ins[place].student
        self._by_path[student.path].append(place)
        if student.id:
            self._by_id[id_key(student.id)].append(place)
        if student.lms or not student.name.isdigit():  # each section may count its students from 1
            for key in name_keys(student.name) | name_keys("" if student.lms else owner(student.name)):
                self._by_name[key].append(place)

    def places_of(self, student: Student) -> list[int]:
        """Where this student's earlier hand-in may be."""
        if student.lms:
            same_id = self._by_id.get(id_key(student.id), [])
            return [place for place in same_id if _is_same_upload(student, self.hand_ins[place].student)]
        words = owner(student.name).split()
        for number in (student.id, student.name, *filter(str.isdigit, words)):
            if number and id_key(number) in self._by_id:
                return self._by_id[id_key(number)]
        keys = name_keys(student.name) | name_keys(" ".join(words))
        places = sorted({place for key in keys for place in self._by_name.get(key, ())})
        return [place for place in places if not (student.id and self.hand_ins[place].student.id)]

    def _replace(self, place: int, later: HandIn, brings_others: bool) -> None:
        """A corrected copy stands for the hand-in, so the student's id and lateness stay."""
        earlier = self.hand_ins[place].student
        facts: dict[str, str | int] = {"file": clean(earlier.path), "later": clean(later.student.path)}
        self.passed_over.append(Finding("passed-replaced", facts))
        if later.student.lms:
            self.hand_ins[place] = later
            return
        if brings_others and not earlier.id:
            later = replace(later, doubts=(*later.doubts, Doubt("replaced-by-name", facts)))
        for member in self._by_path.pop(earlier.path, [place]):
            student = replace(self.hand_ins[member].student, path=later.student.path)
            self.hand_ins[member] = replace(later, student=student)


def _is_same_upload(one: Student, other: Student) -> bool:
    """Moodle numbers its participants anew for each assignment, and its groups apart from them."""
    return one.lms == other.lms and (one.lms != "moodle" or name_key(one.name) == name_key(other.name))
