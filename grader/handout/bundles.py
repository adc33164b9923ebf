"""The files of each thing that is given out, by their path in it."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Case
from grader.core.errors import InputError
from grader.grading.grader import Grader
from grader.grading.starters import given_files
from grader.grading.suite import Suite
from grader.grading.templates import render
from grader.handout.editions import staff_wheels, student_wheels
from grader.handout.task import SAMPLE_CELLS, task_sheet
from grader.reports import classroom50, gradescope
from grader.reports.plain import kit_words
from grader.settings.assignment import Assignment

STAFF_SETTINGS = "settings.json"  # in Gradescope's zip


def kit(grader: Grader, language: str, lang: str) -> dict[str, bytes]:
    (lab,), assignment = grader.labs, grader.assignment
    starters = {f"mine/{name}": content for name, content in given_files(assignment, lab, language).items()}
    if len(starters) == len(assignment.support):
        raise InputError(f"--language {language}: the lab {lab.name} has no starter in it.")
    suite = grader.public_suite(lab)
    wheels = {f"kit/{name}": wheel for name, wheel in _student_wheels(lab, assignment, suite).items()}
    templates = {
        "README.md": f"README.{lang}.md",
        "test_mine.py": "test_mine.py",
        "pytest.ini": "pytest.ini",
        ".gitignore": "gitignore",
        ".gitlab-ci.yml": "gitlab-ci.yml",
        ".github/workflows/grade.yml": "github.yml",
    }
    tests = {re.sub(r"\W", "_", f"test_{check}"): check for check in lab.weights}
    facts = {"lab": lab, "language": language, "lang": lang, "starters": starters, "tests": tests}
    mazes = {f"mazes/{Path(path).name}": Path(path).read_bytes() for path in assignment.public_mazes}
    mazes = mazes or _sample_mazes(lab, suite.cases)
    return {
        **{path: _render(template, **facts) for path, template in templates.items()},
        **starters,
        **mazes,
        "TASK.md": task_sheet(
            lab, assignment, language, kit_words(grader.plugins.catalogue(lang)), suite.cases
        ),
        "requirements.txt": "".join(f"./{name}\n" for name in wheels).encode(),
        **wheels,
    }


def classroom50_bundle(grader: Grader, lang: str) -> dict[str, bytes]:
    """Anyone can read it, so it holds no more than a kit does."""
    (lab,) = grader.labs
    wheels = _student_wheels(lab, grader.assignment, grader.public_suite(lab))
    ungraded = grader.plugins.catalogue(lang).say("ungraded")
    script = _render("classroom50.py", lang=lang, wheels=list(wheels), ungraded=ungraded, form=classroom50)
    return {"autograder.py": script, **wheels}


def gradescope_bundle(grader: Grader, lang: str) -> dict[str, bytes]:
    """For staff alone: it holds the reference, the seed and the private mazes."""
    (lab,), assignment = grader.labs, grader.assignment
    if assignment.late.due and not assignment.late.due.tzinfo:
        raise InputError(
            f"late.due needs a time zone for Gradescope, as in due = {assignment.late.due}+08:00."
        )
    grader.suite(lab)  # a bad maze must show here
    wheels = staff_wheels(lab)
    private = {f"mazes/{number}/{Path(path).name}": path for number, path in enumerate(assignment.mazes, 1)}
    public = {f"mazes/{Path(path).name}": path for path in assignment.public_mazes}
    sent = replace(
        _automatic(lab, assignment),
        mazes=tuple(private),
        public_mazes=tuple(public),
        adjustments=None,
        roster=None,
        sources=(),
        file=STAFF_SETTINGS,
    )
    return {
        "setup.sh": _render("gradescope-setup.sh", wheels=list(wheels)),
        "run_autograder": _render("gradescope-run.sh", lang=lang),
        "ungraded.json": gradescope.ungraded(grader.plugins.catalogue(lang)),
        STAFF_SETTINGS: msgspec.json.format(msgspec.json.encode(sent)),
        **{name: Path(path).read_bytes() for name, path in (private | public).items()},
        **wheels,
    }


def _automatic(lab: Lab, assignment: Assignment) -> Assignment:
    """Without the manual checks, which nobody could mark there."""
    most = sum(assignment.points(lab).values())
    pass_mark = assignment.pass_mark if (assignment.pass_mark or 0) <= most else None
    return replace(assignment, manual={}, pass_mark=pass_mark)


def _student_wheels(lab: Lab, assignment: Assignment, suite: Suite) -> dict[str, bytes]:
    # Only the settings named here enter a kit, so a new one is private by default.
    shown = (
        "lab",
        "weights",
        "limits",
        "pass_mark",
        "near_miss",
        "starter",
        "support",
        *assignment.lab_tables,
    )
    automatic = _automatic(lab, assignment)
    return student_wheels(lab, Assignment(**{key: getattr(automatic, key) for key in shown}), suite)


def _sample_mazes(lab: Lab, cases: Sequence[Case]) -> dict[str, bytes]:
    """The lab's own maze1 to maze3, or else three public cases of growing size."""
    samples = {}
    for name, cells in SAMPLE_CELLS.items():
        ranks = [(case.id != name, abs(case.grid.width * case.grid.height - cells)) for case in cases]
        samples[f"mazes/{name}.txt"] = lab.write_maze(cases[ranks.index(min(ranks))].grid).encode()
    return samples


def _render(template: str, **facts: object) -> bytes:
    return render([Path(__file__).with_name("templates")], f"{template}.jinja", facts)
