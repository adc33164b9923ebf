"""Is a folder one student's work, or a class? Its entries' names and the functions that they define tell."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from msgspec import Struct

from grader.intake.contents import Reader, is_mentioned, mentions
from grader.intake.handin import Unreadable
from grader.intake.owners import owner
from grader.intake.tree import Link, Node, children

_MAIN = re.compile(rb"\b(int|void)\s+main\s*\(")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".ipynb", ".odt", ".rtf", ".java", ".exe")
_MOST_DRAFTS = 5
_MOST_NUMBERED_DRAFTS = 15


class _Entry(Struct):
    node: Node
    owner: str
    functions: frozenset[bytes] = frozenset()
    has_code: bool = False
    has_main: bool = False
    mentions: set[str] = set()


def _look(node: Node, reader: Reader) -> _Entry:
    entry = _Entry(node, owner(node.stem))
    with suppress(Unreadable):
        files = reader.read([(node.name, node)])
        sources = [content for name, content in files.items() if reader.is_source(name)]
        entry.functions, entry.has_code = reader.defined(files), bool(sources)
        entry.has_main = any(map(_MAIN.search, sources))
        entry.mentions = set() if node.opens else entry.mentions.union(*map(mentions, sources))
    return entry


def holds_solution(node: Node, reader: Reader) -> bool:
    entry = _look(node, reader)
    return bool(entry.functions) or entry.has_main


def is_class(nodes: Sequence[Node], reader: Reader) -> bool:
    candidates = [node for node in nodes if node.opens or reader.is_source(node.name)]
    named = [node for node in candidates if owner(node.stem)]
    if len(candidates) - len(named) > _MOST_NUMBERED_DRAFTS:  # as solution1 to solution40
        complete = Counter(_look(node, reader).functions for node in candidates[: 4 * _MOST_NUMBERED_DRAFTS])
        if any(functions and count > _MOST_NUMBERED_DRAFTS for functions, count in complete.items()):
            return True
    if len({owner(node.stem) for node in named}) < 2:
        return False
    # A large class shows itself in its first few students.
    people: list[_Entry] = []
    for node in named:
        if not _is_clutter(node, reader):
            people.append(_look(node, reader))
        if sum(bool(entry.functions) for entry in people) > 4 * _MOST_DRAFTS:
            break
    work = [_look(node, reader) for node in candidates if not owner(node.stem)]
    imported = set().union(*(entry.mentions for entry in people + work))
    people = [entry for entry in people if not is_mentioned(entry.node, imported)]
    solutions = [entry for entry in work if entry.functions or entry.has_main]
    drafts = [
        entry for entry in people if any(_is_draft(entry.node, other.node) for other in solutions + people)
    ]
    if len(drafts) <= _MOST_DRAFTS:
        people = [entry for entry in people if entry not in drafts]
    console_only = not any(entry.functions for entry in solutions)
    if any(_are_rivals(one, other, console_only) for one, other in combinations(people[:200], 2)):
        return True
    # Folders of which at most one holds the lab's work: the others are students who handed in something else.
    folders = [entry for entry in people if entry.node.opens]
    loose_work = any(entry.functions and not entry.node.opens for entry in people)
    with_work = sum(bool(entry.functions) for entry in folders)
    return len(folders) > 1 and with_work <= 1 and not solutions and not loose_work


def _is_draft(node: Node, original: Node) -> bool:
    """As maze_tuesday.py is of maze.py."""
    if node.opens or original.opens or len(original.stem) < 2:
        return False
    return bool(re.match(rf"{re.escape(original.stem)}[\W_]", node.stem, re.I)) and not owner(original.stem)


def _are_rivals(one: _Entry, other: _Entry, console_only: bool) -> bool:
    """Whether two entries do the same job, as two students' do and two modules do not."""
    if one.owner == other.owner:
        return False
    if one.functions and other.functions:
        return 2 * len(one.functions & other.functions) > min(len(one.functions), len(other.functions))
    if one.node.opens or other.node.opens:
        return console_only and all(entry.functions or entry.has_main for entry in (one, other))
    return console_only and one.has_main and other.has_main


def _is_clutter(node: Node, reader: Reader) -> bool:
    with suppress(Unreadable):
        return (node.is_folder or node.name.endswith(".zip")) and children(node, reader.encoding) is None
    return False


def students(nodes: Sequence[Node], reader: Reader) -> list[list[Node]]:
    """A class's entries by student. In doubt an entry is a student: a spare row is better than a lost one."""
    found: list[list[Node]] = []
    files: dict[str, list[Node]] = {}
    folders = {node.name: node for node in nodes if node.is_folder}
    for node in nodes:
        if isinstance(node, Link):
            found.append([node])
        elif not node.opens:
            files.setdefault(node.stem, []).append(node)
        elif node.is_archive and node.stem in folders and _is_unpacked(node, folders[node.stem], reader):
            continue
        elif not _is_clutter(node, reader) and (owner(node.stem) or not _is_material(node, reader)):
            found.append([node])
    sources = {stem: [node for node in group if reader.is_source(node.name)] for stem, group in files.items()}
    working = {
        stem
        for stem, group in sources.items()
        if any(
            entry.functions or (entry.has_main and entry.owner)
            for entry in (_look(node, reader) for node in group)
        )
    }
    taken = {group[0].stem for group in found}
    for stem, group in files.items():
        # Code without the lab's functions is a student's only where others handed in single files too.
        handed_in = (working and sources[stem]) or any(
            node.name.lower().endswith(_DOCUMENTS) for node in group
        )
        if stem in working or (handed_in and owner(stem) and stem not in taken):
            found.append(group)
    return sorted(found, key=lambda group: group[0].name)


def _is_unpacked(archive: Node, folder: Node, reader: Reader) -> bool:
    with suppress(Unreadable):
        return reader.read([(archive.name, archive)]) == reader.read([(folder.name, folder)])
    return False


def _is_material(node: Node, reader: Reader) -> bool:
    """A folder such as mazes/ or scripts/, which holds something but no solution."""
    with suppress(Unreadable):
        return bool(reader.children(node)) and not holds_solution(node, reader)
    return False
