"""Students, and their latest attempts, from the names in an LMS's bulk download."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.model import Doubt, Finding, Student
from grader.core.text import decode
from grader.intake import limits
from grader.intake.contents import Part, Reader
from grader.intake.handin import Contents, HandIn, Unreadable
from grader.intake.owners import owner
from grader.intake.tree import ARCHIVE, Node

# Canvas keeps combining marks, which are not in Python's \w. A group's name may end in a number: team_2.
_CANVAS_OWNER = r"(?P<name>[\w\x80-\U0010ffff]*?(?:_\d\d?){0,3})(?:_(?P<late>LATE|late))?_(?P<id>\d+)"
# Groups: the student's `name` and `id`; the `file`'s own name; `late`; `when` it was sent; a rising `serial`.
_PATTERNS = [
    ("moodle", r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?"),
    ("blackboard", r".+?_(?P<id>[^_]+)_[^\W\d_]+_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"),
    (
        "brightspace",
        r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
        r"(?P<when>(?:(?!- ).)*(?<!\d)20\d\d(?!\d).*?)(?: - (?P<file>.+))?",
    ),
    ("canvas", r"(?:(?P<late>LATE|late)_)?(?P<id>anon_[^\W_]+)_(?:(?P<serial>\d+)_)?(?P<file>.+)"),
    ("canvas", _CANVAS_OWNER + r"_(?P<file>(?:text|link)\.html)"),
    ("canvas", _CANVAS_OWNER + r"_(?P<serial>\d+)_(?P<file>.+)"),
    (
        "xuexitong",
        r"(?P<id>[A-Za-z]{0,3}\d{5,}[A-Za-z]?)-(?P<name>\D.*?)(?P<file>\.(?:zip|rar|7z|docx?|pdf))",
    ),
]
_TIMES = (
    "%Y-%m-%d-%H-%M-%S",
    "%b %d %Y %I:%M %p",
    "%B %d %Y %I:%M %p",
    "%d %b %Y %I:%M %p",
    "%d %B %Y %I:%M %p",
)
_TIMES_24 = ("%b %d %Y %H:%M", "%B %d %Y %H:%M", "%d %b %Y %H:%M", "%d %B %Y %H:%M")
_GRADESCOPE_INDEX = "submission_metadata.yml"
_RENAMED = re.compile(r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.tar)?\.\w+$)")


class _Upload(Struct):
    student: Student
    node: Node
    file: str = ""
    when: str = ""  # equal for the files of one attempt
    serial: int = 0


class _Code(Struct):
    functions: int  # how many of the labs' it defines
    size: int
    has_unread: bool = False


def parse(name: str) -> tuple[str, dict[str, str]] | None:
    """Which LMS made this name, and its fields."""
    for lms, pattern in _PATTERNS:
        if len(name) < 400 and (match := re.fullmatch(pattern, name)):
            return lms, match.groupdict("")
    return None


def is_upload(node: Node) -> bool:
    return _upload(node) is not None


def download(nodes: Sequence[Node], reader: Reader) -> tuple[list[HandIn], list[Node]] | None:
    """The hand-ins and the entries left over, or None if these entries are no download."""
    index = next((node for node in nodes if node.name == _GRADESCOPE_INDEX), None)
    if index and any(node.name.startswith("submission_") and node is not index for node in nodes):
        uploads = list(_gradescope(index, nodes))
    else:
        uploads = [upload for node in nodes if (upload := _upload(node))]
        uploads = _mend_user_names(uploads)
        # A student's own file may have such a name by chance, but not most of what is beside it.
        used = {id(upload.node) for upload in uploads}
        others = sum(id(node) not in used for node in nodes if node.opens or reader.is_source(node.name))
        if len({upload.student.id or upload.student.name for upload in uploads}) <= others:
            return None
    by_student: dict[tuple[str, ...], list[_Upload]] = {}
    for upload in uploads:
        student = upload.student
        # Should a Canvas id ever be misread, two people must still not become one.
        name = student.name if student.lms == "canvas" or not student.id else ""
        by_student.setdefault((student.lms, student.id, name), []).append(upload)
    used = {id(upload.node) for upload in uploads}
    hand_ins = [_latest(own, reader) for own in by_student.values()]
    return hand_ins, [node for node in nodes if id(node) not in used]


def _upload(node: Node) -> _Upload | None:
    if not (parsed := parse(node.name)):
        return None
    lms, fields = parsed
    number, when = fields["id"], fields.get("when", "")
    if lms == "canvas" and fields.get("name") and not owner(fields["name"]) and len(number) < 5:
        return None  # such as maze_2_3_final.py
    student = Student(
        fields.get("name") or number, number, node.path, lms, bool(fields.get("late")), _iso(when)
    )
    file = node.name if lms == "xuexitong" else fields["file"]
    return _Upload(student, node, file, when, int(fields.get("serial") or 0))


def _mend_user_names(uploads: list[_Upload]) -> list[_Upload]:
    """Blackboard joins the assignment's title and the user name with `_`, which either may hold."""
    own = [upload for upload in uploads if upload.student.lms == "blackboard"]
    fronts = [upload.node.name[: upload.node.name.index("_" + upload.when)].split("_")[:-1] for upload in own]
    title = 0
    while fronts and all(len(front) > title + 1 and front[title] == fronts[0][title] for front in fronts):
        title += 1
    for upload, front in zip(own, fronts, strict=True) if title else ():
        user = "_".join(front[title:])
        upload.student = replace(upload.student, name=user, id=user)
    return uploads


def _iso(when: str) -> str:
    plain = re.sub(r"(?<=\d{4} )(\d\d?)[:_.]?(\d\d)\b", r"\1:\2", " ".join(when.replace(",", " ").split()))
    for form in _TIMES + _TIMES_24 if when else ():
        with suppress(ValueError):
            return datetime.strptime(plain.replace("Sept ", "Sep "), form).isoformat()
    return ""


def _gradescope(index: Node, nodes: Sequence[Node]) -> Iterator[_Upload]:
    import yaml

    try:
        # The base loader keeps every value as text, so a student number keeps its leading zeros.
        records = yaml.load(index.read(limits.METADATA), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for node in nodes:
            record = records.get(node.name)
            if record is None:
                continue
            stamp = re.sub(r" (?=Z|[+-]\d)", "", record.get(":created_at", ""))
            when = datetime.fromisoformat(stamp).isoformat(timespec="seconds") if stamp else ""
            for person in record.get(":submitters") or [{}]:
                person = person if isinstance(person, dict) else {}
                number = person.get(":sid") or person.get(":email") or node.name
                name = person.get(":name") or node.name
                yield _Upload(
                    Student(name, number, node.path, "gradescope", False, when), node, node.name, node.name
                )
    except (Unreadable, yaml.YAMLError, AttributeError, TypeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{index.path}: this is not Gradescope's list of submissions. Export them again."
        ) from error


def _latest(uploads: list[_Upload], reader: Reader) -> HandIn:
    by_time: dict[str, list[_Upload]] = {}
    for upload in sorted(uploads, key=lambda upload: (upload.student.submitted, upload.when, upload.serial)):
        by_time.setdefault(upload.when, []).append(upload)
    attempts = list(by_time.values())
    chosen, label = _choose_attempt(attempts, reader) if len(attempts) > 1 else (attempts[0], "")
    facts: dict[str, str | int] = {
        "count": len(attempts),
        "when": chosen[0].student.submitted or chosen[0].when,
    }
    student = replace(chosen[-1].student, late=any(upload.student.late for upload in chosen))
    if student.lms == "blackboard":
        student, chosen = _with_receipt(student, chosen)
    if student.lms == "canvas":
        read = partial(_read_renamed, chosen, reader)
    else:
        read = partial(reader.read, _parts(chosen))
    notes = (Finding(label, facts),) if label else ()
    doubts = (Doubt(label, facts),) if label not in ("", "latest-attempt") else ()
    return HandIn(student, read, notes, doubts)


def _parts(attempt: Sequence[_Upload]) -> list[Part]:
    return [(upload.file or upload.node.name, upload.node) for upload in attempt]


def _choose_attempt(attempts: Sequence[list[_Upload]], reader: Reader) -> tuple[list[_Upload], str]:
    """A report or a forgotten header that is sent after the work does not withdraw the work."""
    held = [_code_in(attempt, reader) for attempt in attempts]
    best = max(
        range(len(attempts)),
        key=lambda at: (bool(held[at].functions) or held[at].has_unread, bool(held[at].size), at),
    )
    if not all(attempt[0].student.submitted for attempt in attempts):
        return attempts[best], "attempts-unordered"
    if any(code.functions > held[best].functions or code.size > 2 * held[best].size for code in held[:best]):
        return attempts[best], "attempt-holds-less"
    return attempts[best], "latest-attempt" if best == len(attempts) - 1 else "earlier-attempt"


def _code_in(attempt: Sequence[_Upload], reader: Reader) -> _Code:
    try:
        files = reader.read(_parts(attempt))
    except Unreadable:
        return _Code(len(reader.signs.functions), limits.SOURCES)  # it may hold anything
    return _Code(len(reader.defined(files)), sum(map(len, reader.sources(files))), bool(files.unread))


def _with_receipt(student: Student, uploads: list[_Upload]) -> tuple[Student, list[_Upload]]:
    """Blackboard's receipt holds the student's name, and the files' names before it mangled them."""
    # With no file, the receipt holds whatever the student typed in.
    files = [upload for upload in uploads if upload.file]
    for receipt in (upload for upload in uploads if not upload.file):
        with suppress(Unreadable):
            text = decode(receipt.node.read(limits.MB))
            if named := re.match(r"\W*\w+ ?[:：]\s*(.+?) ?\(([^()]+)\)\s*$", text, re.M):
                student = replace(student, name=named[1], id=named[2])
            pairs = re.findall(r"Original filename: *(.+?)\s*\n\s*Filename: *(.+?)\s*$", text, re.M)
            originals = {stored: original for original, stored in pairs}
            files = [replace(upload, file=originals.get(upload.node.name, upload.file)) for upload in files]
    return student, files or uploads


def _read_renamed(uploads: Sequence[_Upload], reader: Reader) -> Contents:
    """Canvas calls a second maze.py maze-1.py. The newest gets the name back, and replaces the older."""
    by_name: dict[str, list[_Upload]] = {}
    for upload in uploads:
        is_work = reader.is_source(upload.file) or ARCHIVE.search(upload.file)
        by_name.setdefault(_RENAMED.sub("", upload.file) if is_work else upload.file, []).append(upload)
    parts: list[Part] = []
    for name, (*older, newest) in by_name.items():
        # part-1.py and part-2.py, which define different functions, are not two versions of one file.
        new = _functions(newest, reader) if older else frozenset()
        kept = [upload for upload in older if new and (old := _functions(upload, reader)) and not old & new]
        parts += [(upload.file, upload.node) for upload in kept]
        parts.append((newest.file if kept else name, newest.node))
    return reader.read(parts)


def _functions(upload: _Upload, reader: Reader) -> frozenset[bytes]:
    with suppress(Unreadable):
        return reader.defined(reader.read([(upload.file, upload.node)]))
    return frozenset()
