"""Which entries of a class are whose. In doubt an entry gets a row: a spare one is better than a lost one."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from grader.core.model import Finding
from grader.intake import ignored
from grader.intake.contents import Reader
from grader.intake.handin import Unreadable
from grader.intake.layout import is_clutter, look, series
from grader.intake.owners import owner
from grader.intake.tree import Link, Node, passed_over


class Rows(Struct):
    """Each entry is in one group, or is passed over."""

    groups: list[list[Node]] = []  # the first entry of each gives the student's name
    passed_over: list[Finding] = []


def sort_into_rows(nodes: Sequence[Node], reader: Reader) -> Rows:
    rows = Rows()
    containers = [node for node in nodes if node.opens or isinstance(node, Link)]
    files: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        if not node.opens and not isinstance(node, Link):
            files[node.stem].append(node)
    _add_containers(rows, containers, reader)
    _add_files(rows, list(files.values()), reader)
    rows.groups.sort(key=lambda group: group[0].name)
    return rows


def _add_containers(rows: Rows, nodes: Sequence[Node], reader: Reader) -> None:
    folders = {node.name: node for node in nodes if node.is_folder}
    materials = []
    for node in nodes:
        if node.is_archive and node.stem in folders and _hold_the_same(node, folders[node.stem], reader):
            rows.passed_over.append(passed_over("passed-duplicate", node))
        elif is_clutter(node, reader):
            rows.passed_over.append(passed_over("passed-clutter", node))
        elif not owner(node.stem) and _is_material(node, reader):
            materials.append(node)
        else:
            rows.groups.append([node])
    # Among lab1_01 to lab1_12, one without an answer is a student too.
    numbered = {series(group[0]) for group in rows.groups}
    for node in materials:
        if "#" in series(node) and series(node) in numbered:
            rows.groups.append([node])
        else:
            rows.passed_over.append(passed_over("passed-no-answer", node))


def _add_files(rows: Rows, groups: Sequence[list[Node]], reader: Reader) -> None:
    """Files with one stem stay together. Those without an answer join their owner's row, if there is one."""
    rest: list[list[Node]] = []
    containers = len(rows.groups)
    for group in groups:
        group.sort(key=lambda node: not reader.is_source(node.name))
        (rows.groups if _holds_answer(group, reader) else rest).append(group)
    files_were_handed_in = len(rows.groups) > containers
    numbered = {series(group[0]) for group in rows.groups if "#" in series(group[0])}
    by_owner = defaultdict(list)
    for group in rows.groups:
        by_owner[owner(group[0].stem) or group[0].stem].append(group)
    for group in rest:
        first = group[0]
        own_rows = by_owner[owner(first.stem) or first.stem]
        is_somebodys = owner(first.stem) or series(first) in numbered
        if len(own_rows) == 1:
            own_rows[0] += group
        elif is_somebodys and not own_rows and _may_be_work(group, files_were_handed_in, reader):
            rows.groups.append(group)
            own_rows.append(group)
        else:
            rows.passed_over += [passed_over("passed-no-answer", node) for node in group]


def _holds_answer(files: Sequence[Node], reader: Reader) -> bool:
    entries = (look(node, reader) for node in files if reader.is_source(node.name))
    return any(entry.functions or (entry.is_program and entry.owner) for entry in entries)


def _may_be_work(files: Sequence[Node], files_were_handed_in: bool, reader: Reader) -> bool:
    for node in files:
        if ignored.is_document(node.name) or ignored.is_other_language(node.name):
            return True
        # Code without the lab's functions is a student's only where others handed in single files too.
        if reader.is_source(node.name) and files_were_handed_in:
            return True
        entry = look(node, reader)
        if entry.has_unread or entry.is_answer:
            return True
    return False


def _hold_the_same(archive: Node, folder: Node, reader: Reader) -> bool:
    with suppress(Unreadable):
        one, other = reader.read_node(archive), reader.read_node(folder)
        return one == other and len(one.unread + one.documents) == len(other.unread + other.documents)
    return False


def _is_material(node: Node, reader: Reader) -> bool:
    """A folder such as mazes/ or scripts/, which holds something but no answer."""
    entry = look(node, reader)
    return not entry.is_answer and not entry.has_unread and bool(reader.listing(node).kept)
