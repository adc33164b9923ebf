"""Is a folder one student's work, or a class? Its entries' names and the functions that they define tell."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from msgspec import Struct

from grader.intake.contents import Reader, is_mentioned, mentions
from grader.intake.handin import Unreadable
from grader.intake.tree import Link, Node, children

# What students call the parts and drafts of their work, and instructors the other things in a class's folder.
_WORK_WORDS = """
    all and answer app archive asset assignment attempt backtrack backtracking backup bak before bfs bin
    build c check code console copy core cpp csci data debug demo dev dfs dist doc documentation done draft
    driver eight env ex example exercise feedback figure file final first fix fixed follow follower for func
    function game generate generator given grade grader grading handout header helper homework hw image img
    impl inc include init input instruction lab last latest lib load loader log main make marks maze menu
    mine misc model module move movement my new note obj of old orig original out output package part path
    picture pkg prev previous program proj project provided py python q question readme ref reference
    release report res resource result rev roster route run sample scratch screenshot script second setup
    skeleton sol solution solve solver source spec src stage start starter step stub task temp template test
    testing the third tmp tool try turn unit updated util utility v ver version walk walker wall way week
    wip work working x
"""
_WORK = re.compile(
    rf"(?:(?:{'|'.join(_WORK_WORDS.split())})s?)(?:[0-9]{{1,3}}[a-d]?)?|[0-9]{{1,4}}|20[0-9]{{2}}[01][0-9][0-3][0-9]"
)
_CHINESE_WORK = re.compile(
    "迷宫|源?代码|源?程序|源文件|头文件|实验|报告|作业|副本|备份|测试|最终|修改|草稿|模板|截图|文档|说明|数据|课程设计|"
    "新建文件夹|第.[版次步题]|[新旧]?版本?"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+[0-9]*|[A-Z]+(?![a-z])[0-9]*|[0-9]+|[^\W_]+")
_MAIN = re.compile(rb"\b(int|void)\s+main\s*\(")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".ipynb", ".odt", ".rtf", ".java", ".exe")
_MOST_DRAFTS = 5


def owner(node: Node) -> str:
    """A name without the words for work: `alice` of alice_maze_v2.py, nothing of Maze3.cpp."""
    words = [word.lower() for word in _WORDS.findall(_CHINESE_WORK.sub(" work ", node.stem))]
    if all(word.isdigit() or word in "cqvx" for word in words):
        return node.stem  # numbered or lettered students, not numbered drafts
    return " ".join(word for word in words if not _WORK.fullmatch(word))


class _Entry(Struct):
    node: Node
    owner: str
    functions: frozenset[bytes] = frozenset()
    has_code: bool = False
    has_main: bool = False
    mentions: set[str] = set()


def _look(node: Node, reader: Reader) -> _Entry:
    entry = _Entry(node, owner(node))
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
    named = [node for node in candidates if owner(node)]
    if len({owner(node) for node in named}) < 2:
        return False
    # A large class shows itself in its first few students.
    people: list[_Entry] = []
    for node in named:
        if not _is_clutter(node, reader):
            people.append(_look(node, reader))
        if sum(bool(entry.functions) for entry in people) > 4 * _MOST_DRAFTS:
            break
    work = [_look(node, reader) for node in candidates if not owner(node)]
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
    return bool(re.match(rf"{re.escape(original.stem)}[\W_]", node.stem, re.I)) and not owner(original)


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
    for node in nodes:
        if isinstance(node, Link):
            found.append([node])
        elif not node.opens:
            files.setdefault(node.stem, []).append(node)
        elif not _is_clutter(node, reader) and (owner(node) or not _is_material(node, reader)):
            found.append([node])
    working = {
        stem
        for stem, group in files.items()
        if any(reader.is_source(node.name) and holds_solution(node, reader) for node in group)
    }
    taken = {group[0].stem for group in found}
    for stem, group in files.items():
        handed_in = any(
            reader.is_source(node.name) or node.name.lower().endswith(_DOCUMENTS) for node in group
        )
        if stem in working or (working and handed_in and owner(group[0]) and stem not in taken):
            found.append(group)
    return sorted(found, key=lambda group: group[0].name)


def _is_material(node: Node, reader: Reader) -> bool:
    """A folder such as mazes/ or scripts/, which holds something but no solution."""
    with suppress(Unreadable):
        return bool(reader.children(node)) and not holds_solution(node, reader)
    return False
