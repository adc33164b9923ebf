"""The code that students start from: the course's, else the lab's, else stubs made from its signatures."""

import re
from collections.abc import Mapping
from typing import Any

from grader.api.lab import Lab
from grader.core.text import squash
from grader.grading.stubs import stub_files
from grader.grading.templates import render
from grader.settings.assignment import Assignment


def given_files(assignment: Assignment, lab: Lab, language: str) -> dict[str, bytes]:
    """All that a student's folder holds before they begin."""
    own = assignment.starter or _renamed(starter_files(lab, language, assignment.support), assignment.names)
    return own | assignment.support


def starter_files(lab: Lab, language: str, support: Mapping[str, bytes] = {}) -> dict[str, bytes]:
    """The lab's, as its options make it. It is empty if the lab cannot be done in that language."""
    folder, files = lab.folder / "starter" / language, {}
    for path in sorted(folder.glob("*.*")):
        if path.suffix == ".jinja":
            files[path.stem] = render([folder], path.name, template_facts(lab, language))
        elif path.is_file():
            files[path.name] = path.read_bytes()
    return files or stub_files(lab, language, support)


def template_facts(lab: Lab, language: str) -> dict[str, Any]:
    def name(role: str, language: str = "python") -> str:
        return next(each.spelling for each in lab.signatures_for(language) if each.role == role)

    return {"lab": lab, "facts": lab.facts, "language": language, "name": name}


def _renamed(files: Mapping[str, bytes], names: Mapping[str, str]) -> dict[str, bytes]:
    new = {squash(old).encode(): name.encode() for old, name in names.items()}

    def renamed(word: re.Match[bytes]) -> bytes:
        return new.get(word[0].replace(b"_", b"").lower(), word[0])

    return {name: re.sub(rb"\w+", renamed, code) for name, code in files.items()}
