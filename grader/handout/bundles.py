"""The files of each thing that is given out, by their path in it."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
from msgspec.structs import asdict, replace

from grader.api.lab import Lab
from grader.api.program import Case, Limits
from grader.core.errors import InputError
from grader.grading.plugins import Plugins
from grader.handout.wheel import PACKAGE, full_wheel, public_suites, student_wheel
from grader.reports import classroom50, gradescope
from grader.reports.plain import kit_words
from grader.settings.assignment import FILE_NAME, Assignment
from grader.settings.late import Late

_SAMPLE_CELLS = {"maze1": 25, "maze2": 64, "maze3": 150}


def kit(plugins: Plugins, lab: Lab, language: str, lang: str, assignment: Assignment) -> dict[str, bytes]:
    starter = lab.folder / "starter" / language
    if not starter.is_dir():
        raise InputError(f"--language {language}: the lab {lab.name} has no starter in it.")
    suites = public_suites(plugins)
    ((name, wheel),) = student_wheel(plugins, suites).items()
    starters = {
        f"mine/{path.name}": path.read_bytes() for path in sorted(starter.glob("*.*")) if path.is_file()
    }
    templates = {
        "README.md": f"README.{lang}.md",
        "test_mine.py": "test_mine.py",
        "pytest.ini": "pytest.ini",
        ".gitignore": "gitignore",
        ".gitlab-ci.yml": "gitlab-ci.yml",
        ".github/workflows/grade.yml": "github.yml",
    }
    facts = {"lab": lab, "language": language, "lang": lang, "starters": starters}
    return {
        **{path: _render(template, **facts) for path, template in templates.items()},
        **starters,
        **_sample_mazes(lab, suites[lab.name].cases),
        "TASK.md": (lab.folder / "task" / f"{lang}.md").read_bytes(),
        FILE_NAME: _settings(_public(assignment)),
        "requirements.txt": f"./kit/{name}\n".encode(),
        f"kit/{name}": wheel,
    }


def classroom50_bundle(plugins: Plugins, lang: str, assignment: Assignment) -> dict[str, bytes]:
    """Anyone can read it, so it holds no more than a kit does."""
    wheel = student_wheel(plugins, public_suites(plugins))
    ungraded = kit_words(plugins.catalogue(lang)).say("ungraded")
    script = _render(
        "classroom50.py", lang=lang, wheel=next(iter(wheel)), ungraded=ungraded, form=classroom50
    )
    return {"autograder.py": script, FILE_NAME: _settings(_public(assignment)), **wheel}


def gradescope_bundle(plugins: Plugins, lang: str, assignment: Assignment) -> dict[str, bytes]:
    """For staff alone: it holds the reference, the seed and the private mazes."""
    if assignment.late.due and not assignment.late.due.tzinfo:
        raise InputError(
            f"late.due needs a time zone for Gradescope, as in due = {assignment.late.due}+08:00."
        )
    wheel = full_wheel()
    mazes = {
        f"mazes/{number}{Path(path).suffix if Path(path).suffix[1:].isalnum() else ''}": Path(
            path
        ).read_bytes()
        for number, path in enumerate(assignment.mazes, 1)
    }
    return {
        "setup.sh": _render("gradescope-setup.sh", wheel=next(iter(wheel))),
        "run_autograder": _render("gradescope-run.sh", lang=lang),
        "ungraded.json": gradescope.ungraded(plugins.catalogue(lang)),
        FILE_NAME: _settings(replace(assignment, mazes=tuple(mazes))),
        **mazes,
        **wheel,
    }


def require_built_in(lab: Lab) -> None:
    if not lab.folder.is_relative_to(PACKAGE):
        raise InputError(f"the lab {lab.name} comes from another package, which cannot be bundled.")


def _public(settings: Assignment) -> Assignment:
    """By what may be shown, so that a setting that is added later stays private."""
    return Assignment(
        settings.lab, weights=settings.weights, limits=settings.limits, pass_mark=settings.pass_mark
    )


def _settings(assignment: Assignment) -> bytes:
    tables = {
        "weights": assignment.weights,
        "limits": asdict(assignment.limits) if assignment.limits != Limits() else {},
        "late": asdict(assignment.late) if assignment.late != Late() else {},
    }
    return _render("grader.toml", assignment=assignment, tables=tables)


def _sample_mazes(lab: Lab, cases: Sequence[Case]) -> dict[str, bytes]:
    """The lab's own maze1 to maze3, or else three public cases of growing size."""
    samples = {}
    for name, cells in _SAMPLE_CELLS.items():
        ranks = [(case.id != name, abs(case.grid.width * case.grid.height - cells)) for case in cases]
        samples[f"mazes/{name}.txt"] = lab.write_maze(cases[ranks.index(min(ranks))].grid).encode()
    return samples


def _render(template: str, **facts: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{template}.jinja").render(facts).encode()
