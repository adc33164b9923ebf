"""Grading a folder that is known to be one student's, whatever it holds."""

from functools import partial
from pathlib import Path

from grader.core.model import Student
from grader.gradebook.marking import grade_intake
from grader.grading.grader import Grader
from grader.grading.run import Run
from grader.intake.contents import Reader
from grader.intake.handin import HandIn, Intake
from grader.intake.tree import OnDisk


def grade_folder(grader: Grader, folder: Path, student: Student) -> Run:
    """`grade` would take a folder of several drafts for a class."""
    reader = Reader(grader.plugins.suffixes, grader.plugins.functions, None)
    read = partial(reader.read, [("", OnDisk(str(folder), folder.name, True))])
    return grade_intake(grader, Intake([HandIn(student, read)], False))
