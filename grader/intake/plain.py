"""Hand-ins that no LMS has named."""

import os
import re
from collections.abc import Sequence
from functools import partial

from grader.core.model import Student
from grader.intake.contents import Reader
from grader.intake.handin import HandIn
from grader.intake.tree import Node, OnDisk

_LMS_SIGN = re.compile(r"\d[-_]|submission_|anon_")
_NUMBERED = re.compile(r"([A-Za-z]{0,3}\d{5,})(?:[-_ +]*\D.*)?|\D+[-_ +](\d{5,})")


def has_lms_sign(name: str) -> bool:
    """Every LMS puts a number or a word between separators. Without one, its patterns need not be loaded."""
    return bool(_LMS_SIGN.search(name))


def is_plainly_one(nodes: Sequence[Node], reader: Reader) -> bool:
    """Only files, and no two sources but a header, a main program or a test."""
    stems = {node.stem.lower() for node in nodes if reader.is_source(node.name)}
    modules = [stem for stem in stems if stem != "main" and not stem.startswith("test_")]
    return len(modules) < 2 and not any(node.opens for node in nodes)


def plain_student(node: Node) -> Student:
    numbered = _NUMBERED.fullmatch(node.stem)
    number = (numbered[1] or numbered[2]) if numbered else ""
    return Student(node.stem or node.path, number, node.path.encode(errors="replace").decode())


def plain_hand_in(nodes: Sequence[Node], reader: Reader) -> HandIn:
    return HandIn(plain_student(nodes[0]), partial(reader.read, [(node.name, node) for node in nodes]))


def named_hand_in(node: Node, reader: Reader) -> HandIn:
    """For a path on the command line."""
    if node.opens:
        return plain_hand_in([node], reader)
    folder = OnDisk(os.path.dirname(node.path) or ".", "", True)
    return HandIn(plain_student(node), partial(reader.with_neighbours, node, folder))
