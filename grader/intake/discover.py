"""From the paths on the command line to one hand-in per student."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from grader.core.errors import InputError
from grader.core.model import Student
from grader.intake.contents import Reader
from grader.intake.handin import HandIn, Intake, Unreadable
from grader.intake.tree import Node, OnDisk

# Every LMS puts a number or this word between separators. Without one, its patterns need not be loaded.
_LMS_HINT = re.compile(r"\d[-_]|submission_|anon_")
_NUMBERED = re.compile(r"([A-Za-z]{0,3}\d{5,})(?:[-_ +]*\D.*)?|\D+[-_ +](\d{5,})")
_SECTION = r"(?<![a-z])(section|class|cohort|period|tutorial|submissions|^late$)(?![a-z])|班"
_MOST_WRAPPERS = 6
_MOST_DOWNLOADS = 30


def discover(
    paths: Sequence[Path], suffixes: Collection[str], functions: Collection[str], encoding: str | None = None
) -> Intake:
    """`suffixes` mark source files, students define `functions`, and `encoding` is that of names in zips."""
    if encoding:
        try:
            b"a".decode(encoding, "replace")
        except LookupError:
            raise InputError(f"--encoding {encoding}: no such encoding. Try gbk, big5 or utf-8.") from None
    reader = Reader(suffixes, functions, encoding)
    if len(paths) == 1 and (member := _member(paths[0], reader)):
        return Intake(member, len(member) > 1)
    nodes = list({os.path.realpath(path): _node(path) for path in paths}.values())
    if len(nodes) > 1 and (downloaded := _download(nodes, reader)):
        return Intake(downloaded, True)
    hand_ins: list[HandIn] = []
    is_class = len(nodes) > 1
    for node in nodes:
        if not node.opens and not reader.is_source(node.name.removesuffix(".txt")):
            if len(nodes) == 1:
                kinds = ", ".join(sorted(suffixes))
                raise InputError(f"{node.path}: this is not a folder, a zip or a source file ({kinds}).")
            from grader.intake.owners import owner

            if not owner(node.stem):
                continue
        if members := _class(node, reader, 0):
            hand_ins += members
            is_class = True
        elif node.opens:
            hand_ins.append(_hand_in([node], reader))
        else:
            folder = OnDisk(os.path.dirname(node.path) or ".", "", True)
            hand_ins.append(HandIn(_student(node), partial(reader.with_neighbours, node, folder)))
    if not hand_ins:
        raise InputError(f"{nodes[0].path}: none of the paths is a folder, a zip or a source file.")
    return Intake(hand_ins, is_class)


def _member(path: Path, reader: Reader) -> list[HandIn]:
    """One student of a download, by the path that the reports give, which may lead into the archive."""
    found: list[HandIn] = []
    if not os.path.exists(path):
        if archive := next(filter(os.path.isfile, path.parents), None):
            found = _class(_node(archive), reader, 0)
    elif _LMS_HINT.search(path.name) and not _class(_node(path), reader, 0):
        from grader.intake import lms

        with suppress(Unreadable, InputError):
            found, _ = lms.download(reader.children(_node(path.parent)), reader) or ([], [])
    return [hand_in for hand_in in found if Path(hand_in.student.path) == path]


def _node(path: Path) -> Node:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path}: this is neither a file nor a folder.")
    name = os.path.basename(os.path.abspath(path)).encode(errors="replace").decode()
    return OnDisk(str(path), name, path.is_dir(), 0 if path.is_dir() else size)


def _class(node: Node, reader: Reader, depth: int, only_download: bool = False) -> list[HandIn]:
    """The students in a folder or archive; none if it is one student's work."""
    if not node.opens or depth > _MOST_WRAPPERS:
        return []
    try:
        nodes = reader.children(node)
    except Unreadable:
        return []
    if downloaded := _download(nodes, reader):
        return downloaded
    if only_download:
        return _class(nodes[0], reader, depth + 1, True) if len(nodes) == 1 else []
    if not any(child.opens for child in nodes) and sum(reader.is_source(child.name) for child in nodes) < 2:
        return []  # the usual `grade mine/`, which need not load the rest
    from grader.intake import layout
    from grader.intake.owners import owner

    if layout.is_class(nodes, reader):
        groups = layout.students(nodes, reader)
        _check_names([group[0] for group in groups])
        hand_ins = []
        for group in groups:
            inner = []
            if re.search(_SECTION, group[0].name, re.I) or not owner(group[0].stem):
                inner = _class(group[0], reader, depth + 1)
            elif len(groups) <= _MOST_DOWNLOADS:
                inner = _class(group[0], reader, depth + 1, only_download=True)
            hand_ins += inner if len(inner) > 1 else [_hand_in(group, reader)]
        return hand_ins
    # A class may lie inside wrapping, but a folder of drafts beside the real work is no class.
    folders = [child for child in nodes if child.opens]
    if not folders or any(layout.holds_solution(child, reader) for child in nodes if not child.opens):
        return []
    classes = [_class(child, reader, depth + 1) for child in folders]
    rest = (child for child, members in zip(folders, classes, strict=True) if not members)
    if not any(classes) or any(layout.holds_solution(child, reader) for child in rest):
        return []
    # A download that lies beside its unpacked self counts once.
    once = {
        (child.stem, *(one.student.name for one in members)): members
        for child, members in zip(folders, classes, strict=True)
    }
    return [hand_in for members in once.values() for hand_in in members]


def _download(nodes: Sequence[Node], reader: Reader) -> list[HandIn]:
    if not any(_LMS_HINT.search(node.name) for node in nodes):
        return []
    from grader.intake import layout, lms

    if not (found := lms.download(nodes, reader)):
        return []
    _check_names(nodes)
    hand_ins, rest = found
    return hand_ins + [_hand_in(group, reader) for group in layout.students(rest, reader)]


def _check_names(nodes: Sequence[Node]) -> None:
    if doubtful := next((node for node in nodes if node.doubtful), None):
        raise InputError(
            f"{doubtful.path}: the archive does not say how its names are encoded, and this may be wrong. "
            "Name the encoding with --encoding, such as --encoding gbk for a zip from Chinese Windows, "
            "or big5, utf-8, cp437."
        )


def _student(node: Node) -> Student:
    numbered = _NUMBERED.fullmatch(node.stem)
    number = (numbered[1] or numbered[2]) if numbered else ""
    return Student(node.stem or node.path, number, node.path.encode(errors="replace").decode())


def _hand_in(nodes: Sequence[Node], reader: Reader) -> HandIn:
    return HandIn(_student(nodes[0]), partial(reader.read, [(node.name, node) for node in nodes]))
