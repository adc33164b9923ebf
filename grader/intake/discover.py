"""From the paths on the command line to one hand-in per student."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from grader.core.errors import InputError
from grader.intake.contents import Reader
from grader.intake.handin import HandIn, Intake, Unreadable
from grader.intake.plain import has_lms_sign, is_plainly_one, named_hand_in
from grader.intake.tree import Node, OnDisk


def discover(
    paths: Sequence[Path],
    suffixes: Collection[str],
    functions: Collection[str],
    encoding: str | None = None,
    treat_as: str | None = None,
) -> Intake:
    """`suffixes` mark source files, students define `functions`, and `encoding` is that of names in zips.

    `treat_as` is "class" or "submission", where the user has said what each path is.
    """
    if encoding:
        try:
            b"a".decode(encoding, "replace")
        except LookupError:
            raise InputError(f"--encoding {encoding}: no such encoding. Try gbk, big5 or utf-8.") from None
    reader = Reader(suffixes, functions, encoding)
    if len(paths) == 1 and (member := _member(paths[0], reader, treat_as)):
        return Intake(member, len(member) > 1)
    nodes = list({os.path.realpath(path): _node(path) for path in paths}.values())
    if len(nodes) == 1:
        found = _one_path(nodes[0], reader, treat_as)
    else:
        from grader.intake.several import several_paths

        found = several_paths(nodes, reader, treat_as)
    if not found.hand_ins:
        raise InputError(f"{nodes[0].path}: no hand-in was found: a folder, a zip or a source file.")
    return found


def _one_path(node: Node, reader: Reader, treat_as: str | None) -> Intake:
    if not node.opens and not reader.is_source(node.name.removesuffix(".txt")):
        kinds = ", ".join(sorted(reader.suffixes))
        raise InputError(f"{node.path}: this is not a folder, a zip or a source file ({kinds}).")
    return _class_in(node, reader, treat_as) or Intake([named_hand_in(node, reader)], False)


def _class_in(node: Node, reader: Reader, treat_as: str | None) -> Intake | None:
    if not node.opens or (node.is_folder and not treat_as and _is_simple(node, reader)):
        return None
    from grader.intake.classes import Finder

    return Finder(reader).class_at(node, treat_as)


def _is_simple(folder: Node, reader: Reader) -> bool:
    """One program, perhaps beside its mazes: the usual `grade mine/`, which need not load the rest."""
    try:
        nodes = []
        for node in reader.listing(folder).kept:
            nodes += reader.listing(node).kept if node.is_folder and node.name == "mazes" else [node]
    except Unreadable:
        return True
    return is_plainly_one(nodes, reader) and not any(has_lms_sign(node.name) for node in nodes)


def _member(path: Path, reader: Reader, treat_as: str | None) -> list[HandIn]:
    """One student of a download, by the path that the reports give, which may lead into the archive."""
    found = None
    if not os.path.exists(path):
        if archive := next(filter(os.path.isfile, path.parents), None):
            found = _class_in(_node(archive), reader, treat_as)
    elif has_lms_sign(path.name) and not _class_in(_node(path), reader, treat_as):
        from grader.intake.classes import Finder

        with suppress(Unreadable, InputError):
            found = Finder(reader).download(reader.listing(_node(path.parent)).kept)
    return [hand_in for hand_in in (found.hand_ins if found else ()) if Path(hand_in.student.path) == path]


def _node(path: Path) -> Node:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path}: this is neither a file nor a folder.")
    name = os.path.basename(os.path.abspath(path)).encode(errors="replace").decode()
    return OnDisk(str(path), name, path.is_dir(), 0 if path.is_dir() else size)
