"""The code that students start from."""

from grader.api.lab import Lab
from grader.settings.assignment import Assignment


def given_files(assignment: Assignment, lab: Lab, language: str) -> dict[str, bytes]:
    """All that a student's folder holds before they begin."""
    return (assignment.starter or starter_files(lab, language)) | assignment.support


def starter_files(lab: Lab, language: str) -> dict[str, bytes]:
    """The lab's own, as its settings make it."""
    paths = sorted((lab.folder / "starter" / language).glob("*.*"))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}
