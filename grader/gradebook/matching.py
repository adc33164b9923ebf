"""Which rows of a grade sheet are a student's. A row is never guessed."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from grader.core.model import Student
from grader.intake.names import could_be_one, id_key, name_key, name_keys

_NUMBERED_BY_THE_SCHOOL = ("", "gradescope", "xuexitong")  # their ids are student numbers


class Person(Struct, frozen=True):
    """A row of the sheet."""

    row: int
    name: str
    id: str  # the LMS's own
    other_ids: tuple[str, ...]
    labels: tuple[str, ...] = ()  # Moodle's other cells, of which one may name a team, and one lateness


class Match(Struct, frozen=True):
    people: Sequence[Person]  # whose rows these may be
    is_sure: bool
    is_team: bool = False


class RowIndex:
    def __init__(self, people: Sequence[Person], lms: str, blind_name: str = "") -> None:
        """Under blind marking everyone is called `blind_name`, Moodle's word for "Participant"."""
        self._lms, self._blind_name = lms, name_key(blind_name)
        self._people: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in people:
            keys = {("id", id_key(person.id))}
            keys |= {("label", name_key(label)) for label in person.labels if len(label) < 300}
            keys |= {("other", other) for other in person.other_ids}
            keys |= {("name", name) for name in name_keys(person.name)}
            for key in keys:
                self._people[key].append(person)

    def match(self, student: Student) -> Match:
        return self._from_own_lms(student) if student.lms == self._lms else self._from_elsewhere(student)

    def has_id(self, number: str) -> bool:
        return bool(self._with("id", id_key(number)))

    def _with(self, kind: str, key: str) -> list[Person]:
        return self._people.get((kind, key), []) if key else []

    def _from_own_lms(self, student: Student) -> Match:
        people = self._with("id", id_key(student.id))
        if self._lms == "moodle":
            # A team's folder carries the group's id, which may equal some participant's.
            name = name_key(student.name)
            if (team := self._with("label", name)) and not self._with("name", name):
                return Match(team, is_sure=True, is_team=True)
            if any(self._is_another(student, person) for person in people):
                return Match([], is_sure=False)  # the worksheet may be another assignment's
        return Match(people, len(people) == 1)

    def _is_another(self, student: Student, person: Person) -> bool:
        if any(self._blind_name in name_key(name) for name in (student.name, person.name)):
            return False
        return not could_be_one(student.name, person.name)

    def _from_elsewhere(self, student: Student) -> Match:
        people = (
            self._with("other", id_key(student.id))
            or self._with("other", id_key(student.name))
            or self._by_alias(student)
        )
        if people:
            return Match(people, len(people) == 1)
        people = self._with("name", name_key(student.name))
        # The same name under another student number may be another person.
        numbered = any(other.isdigit() for person in people for other in person.other_ids)
        in_doubt = numbered and student.id.isdigit() and student.lms in _NUMBERED_BY_THE_SCHOOL
        return Match(people, len(people) == 1 and not in_doubt)

    def _by_alias(self, student: Student) -> list[Person]:
        """One student's GitHub name may be another's login, so the names must agree too."""
        keys = [id_key(alias) for alias in (student.id, *student.aliases)]
        found = {person for key in keys for kind in ("other", "id") for person in self._with(kind, key)}
        return [person for person in found if could_be_one(student.name, person.name)]
