"""Whether a name tells whose work something is, or only which part or draft of it."""

import re
from functools import lru_cache

# What students call the parts and drafts of their work, and instructors the other things in a class's folder.
_WORK_WORDS = """
    all and answer app application archive asset assignment attempt backtrack backtracking backup bak before
    bfs bin build check code conftest console copy core cpp csci data debug demo dev dfs dist doc
    documentation done download draft driver eight env ex example exercise feedback figure file final first
    fix fixed follow follower for func function game generate generator given grade grader grading handout
    header helper homework hw image img impl inc include init input instruction lab last latest lib list
    load loader log main make marking marks maze menu mine misc model module move movement my new note obj
    of old orig original out output package part path picture pkg prev previous program proj project
    provided py python question readme ref reference release report res resource result rev roster route
    rubric run sample scheme scratch screenshot script second setup skeleton sol solution solve solver
    source spec src stage start starter step stub syllabus task temp template test testing the third tmp
    tool try turn unit untitled unzip updated util utility ver version walk walker wall way week wip work
    working astar cell correction deque fixes graph grid heap node notebook queue search stack
"""
_WORK = frozenset(word + plural for word in _WORK_WORDS.split() for plural in ("", "s"))
_CHINESE_WORK = re.compile(
    "迷宫|源?代码|源?程序|源文件|头文件|实验|报告|作业|副本|备份|测试|最终|修改|草稿|模板|截图|文档|说明|数据|课程设计|"
    "新建文件夹|未命名|^源(?=[0-9]|$)|第.[版次步题]|[新旧]?版本?"
)
# These tell drafts apart after a word for work (maze_2, maze_slow), and otherwise people (student_2, slow).
_QUALIFIER = re.compile(
    r"[a-z]|[0-9]{1,2}|20[0-9]{2}([01][0-9][0-3][0-9])?|slow|fast|simple|short|clean|broken|recursive|iterative|"
    r"one|two|three|real|best"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+[0-9]*|[A-Z]+(?![a-z])[0-9]*|[0-9]+|[^\W_]+")
_VERSION = re.compile(r"(?<=[a-z])[0-9]{1,3}$")


def _is_work(word: str) -> bool:
    plain = _VERSION.sub("", word)
    joined_to_maze = plain.removeprefix("maze").removesuffix("maze")  # as in mazestack
    return plain in _WORK or joined_to_maze in _WORK or bool(re.fullmatch("[vq][0-9]{1,2}", word))


@lru_cache(maxsize=4096)
def owner(stem: str) -> str:
    """A name without the words for work: `alice` of alice_maze_v2, and nothing of Maze3."""
    plain = stem if stem.isascii() else _CHINESE_WORK.sub(" work ", stem)
    kept, after_work = [], False
    words = [word.lower() for word in _WORDS.findall(plain)]
    for word in words:
        if _is_work(word):
            after_work = True
        elif not (after_work and _QUALIFIER.fullmatch(word)):
            kept.append(word)
            after_work = False
    # 1_maze is a draft, but a bare 1 is a student.
    if len(kept) < len(words) and all(map(_QUALIFIER.fullmatch, kept)):
        return ""
    return " ".join(kept) if words else stem
