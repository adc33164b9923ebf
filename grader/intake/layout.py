"""Is a folder one student's work, or a class? Its entries' names and the functions that they define tell."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from itertools import combinations

from msgspec import Struct

from grader.intake.contents import Reader, is_mentioned
from grader.intake.handin import Unreadable
from grader.intake.owners import owner
from grader.intake.signs import mentions
from grader.intake.tree import Node

MOST_DRAFTS = 5
_FEWEST_NUMBERED_FOLDERS = 8  # from so many on, numbered answers are a class
_FEWEST_NUMBERED_FILES = 16
_MOST_LOOKED_AT = 200
_VERSIONED = re.compile(
    r"(?<![a-z])(v|ver|version|rev|step|stage|part|try|attempt|draft|backup|copy|old)[\W_]?#|\(#\)|第#[版次步]"
)
_PROJECT = re.compile(r"(consoleapplication|project|untitled|maze|迷宫)\W?#")


class Layout(Enum):
    CLASS = "class"
    SUBMISSION = "submission"
    UNCLEAR = "unclear"


class Survey(Struct, frozen=True, eq=False):
    """What a look into a file, folder or archive shows."""

    node: Node
    owner: str
    functions: frozenset[bytes] = frozenset()
    is_program: bool = False
    has_unread: bool = False  # it would not open, or holds code that cannot be graded
    mentions: frozenset[str] = frozenset()

    @property
    def is_answer(self) -> bool:
        return bool(self.functions) or self.is_program


def look(node: Node, reader: Reader) -> Survey:
    try:
        files = reader.read_node(node)
    except Unreadable:
        return Survey(node, owner(node.stem), has_unread=True)
    sources = reader.sources(files)
    return Survey(
        node,
        owner(node.stem),
        reader.defined(files),
        any(map(reader.signs.is_program, sources)),
        bool(files.unread),
        frozenset() if node.opens else frozenset().union(*map(mentions, sources)),
    )


def shape(nodes: Sequence[Node], reader: Reader) -> Layout:
    candidates = [node for node in nodes if node.opens or reader.is_source(node.name)]
    named = [node for node in candidates if owner(node.stem)]
    unnamed = [node for node in candidates if not owner(node.stem)]
    if len({owner(node.stem) for node in named}) > 1 and _are_people(named, unnamed, reader):
        return Layout.CLASS
    return _shape_of_numbered(unnamed, reader)


def has_many_answers(nodes: Sequence[Node], reader: Reader) -> bool:
    """More people's than anyone has drafts."""
    named = [node for node in nodes if owner(node.stem) and (node.opens or reader.is_source(node.name))]
    return len(named) > MOST_DRAFTS and sum(one.is_answer for one in _sample(named, reader)) > MOST_DRAFTS


def series(node: Node) -> str:
    """Equal for names that differ only in their numbers."""
    return re.sub(r"[0-9]+", "#", node.stem.lower())


def is_clutter(node: Node, reader: Reader) -> bool:
    """A folder or zip that only a tool made."""
    try:
        return (node.is_folder or node.name.endswith(".zip")) and reader.listing(node).is_clutter
    except Unreadable:
        return False


def _sample(nodes: Sequence[Node], reader: Reader) -> list[Survey]:
    """A large class shows itself in its first few students."""
    entries, answers = [], 0
    for node in nodes[:_MOST_LOOKED_AT]:
        if is_clutter(node, reader):
            continue
        entries.append(look(node, reader))
        if entries[-1].is_answer:
            answers += 1
        if answers > _FEWEST_NUMBERED_FILES:
            break
    return entries


def _shape_of_numbered(nodes: Sequence[Node], reader: Reader) -> Layout:
    """Names such as lab1_01 and Maze2.cpp may count students or drafts. Few people make many drafts."""
    by_series = defaultdict(list)
    for node in nodes:
        by_series[series(node)].append(node)
    name, members = max(by_series.items(), key=lambda item: len(item[1]), default=("", []))
    in_folders = all(node.opens for node in members)
    if "#" not in name or len(members) < _fewest_in_doubt(name, members, in_folders):
        return Layout.SUBMISSION
    entries = _sample(members, reader)
    answers = [entry for entry in entries if entry.is_answer]
    are_rivals = any(_do_the_same_job(one, other, True) for one, other in combinations(answers, 2))
    if not are_rivals and sum(entry.has_unread for entry in entries) <= MOST_DRAFTS:
        return Layout.SUBMISSION
    if _VERSIONED.search(name):
        return Layout.UNCLEAR if len(answers) >= _FEWEST_NUMBERED_FILES else Layout.SUBMISSION
    fewest = _FEWEST_NUMBERED_FOLDERS if in_folders else _FEWEST_NUMBERED_FILES
    return Layout.CLASS if len(members) >= fewest else Layout.UNCLEAR


def _fewest_in_doubt(name: str, members: Sequence[Node], in_folders: bool) -> int:
    """Students number their files and projects; an instructor numbers folders, and pads with zeros."""
    if not in_folders or _PROJECT.fullmatch(name):
        return MOST_DRAFTS + 1
    return 2 if any(re.search(r"(?<![0-9])0[0-9]$", node.stem) for node in members) else 3


def _are_people(named: Sequence[Node], unnamed: Sequence[Node], reader: Reader) -> bool:
    people, work = _sample(named, reader), _sample(unnamed, reader)
    imported = {word for entry in people + work for word in entry.mentions}
    answers = [entry for entry in work if entry.is_answer]
    people = _without_drafts([entry for entry in people if not is_mentioned(entry.node, imported)], answers)
    programs_count = not any(entry.functions for entry in answers)
    pairs = [(one, other) for one, other in combinations(people, 2) if one.owner != other.owner]
    if any(_do_the_same_job(one, other, programs_count) for one, other in pairs):
        return True
    return not answers and _others_handed_in_something_else(people)


def _others_handed_in_something_else(people: Sequence[Survey]) -> bool:
    """Several folders, of which at most one holds the lab's functions."""
    folders = [entry for entry in people if entry.node.opens]
    with_functions = [entry for entry in people if entry.functions]
    return len(folders) > 1 and len(with_functions) <= 1 and all(one.node.opens for one in with_functions)


def _without_drafts(people: list[Survey], answers: list[Survey]) -> list[Survey]:
    """maze_tuesday.py is a draft of maze.py, unless there are too many like it."""
    files = [entry for entry in answers + people if not entry.node.opens]
    originals = [re.escape(one.node.stem) for one in files if not one.owner and len(one.node.stem) > 1]
    if not originals:
        return people
    draft = re.compile(rf"(?:{'|'.join(originals)})[\W_]", re.I)
    others = [entry for entry in people if entry.node.opens or not draft.match(entry.node.stem)]
    return others if len(people) - len(others) <= MOST_DRAFTS else people


def _do_the_same_job(one: Survey, other: Survey, programs_count: bool) -> bool:
    """As two students' answers do, and two modules do not."""
    if one.functions and other.functions:
        return 2 * len(one.functions & other.functions) > min(len(one.functions), len(other.functions))
    if one.node.opens or other.node.opens:
        return programs_count and one.is_answer and other.is_answer
    return programs_count and one.is_program and other.is_program
