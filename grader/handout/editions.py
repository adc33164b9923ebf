"""The grader and a lab's plugin as they are given out: whole for staff, without solutions for students."""

from importlib.metadata import Distribution, distribution, entry_points
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import msgspec

from grader import __version__
from grader.api.lab import Lab
from grader.api.program import Files
from grader.core.errors import InputError
from grader.grading.suite import Suite, freeze
from grader.handout.wheel import wheel_of
from grader.settings import seal
from grader.settings.assignment import Assignment

_PACKAGE = Path(__file__).parents[1]
_STAFF_ONLY = ("grader/reference/", "grader/mazes/", "grader/review/", "grader/cli/review.py")
_CLASS_ONLY_NEEDS = ("flask", "libarchive-c", "pyyaml")
# In a lab's package, the modules and folders that make its cases or solve them.
_SOLVING = {
    *("cases", "generators", "ladders", "shapes"),
    *("menu", "reference", "solution", "solutions", "solver", "tests", "tools"),
}
_WITHHELD = Path(__file__).with_name("withheld.py")


def student_wheels(lab: Lab, assignment: Assignment, suite: Suite) -> dict[str, bytes]:
    """`assignment` and `suite` hold only what students may see."""
    whole = _read(_PACKAGE, "grader")
    contents = {name: content for name, content in whole.items() if not name.startswith(_STAFF_ONLY)}
    labs = {name: contents.pop(name) for name in list(contents) if name.startswith("grader/labs/")}
    contents |= _without_solutions(labs)
    contents["grader/maze/generators.py"] = _WITHHELD.read_bytes()
    contents |= {seal.SETTINGS: msgspec.json.encode(assignment), seal.CASES: freeze(suite)}
    wheels = wheel_of(distribution("maze-grader"), __version__, contents, "kit", _CLASS_ONLY_NEEDS)
    if lab.folder.is_relative_to(_PACKAGE):
        return wheels
    installed, whole = _plugin(lab)
    public = _without_solutions(whole)
    _require_no_solution(lab, whole, public)
    return wheels | wheel_of(installed, installed.version, public, "kit")


def staff_wheels(lab: Lab) -> dict[str, bytes]:
    contents = _read(_PACKAGE, "grader")
    for name in ("reference", "mazes"):  # installed, these lie inside the package; in a checkout, beside it
        contents |= _read(Path(str(files(f"grader.{name}"))), f"grader/{name}")
    wheels = wheel_of(distribution("maze-grader"), __version__, contents, "full")
    if lab.folder.is_relative_to(_PACKAGE):
        return wheels
    installed, whole = _plugin(lab)
    return wheels | wheel_of(installed, installed.version, whole, "full")


def _without_solutions(package: Files) -> dict[str, bytes]:
    """A module that is left out can still be imported, so that its lab loads."""
    public = {}
    for name, content in package.items():
        inside = PurePosixPath(name).parts[1:]
        if _SOLVING.isdisjoint(part.partition(".")[0] for part in inside):
            public[name] = content
        elif name.endswith(".py"):
            public[name] = _WITHHELD.read_bytes()
    return public


def _require_no_solution(lab: Lab, whole: Files, public: Files) -> None:
    if not any("cases" in PurePosixPath(name).with_suffix("").parts for name in whole):
        raise InputError(
            f"the lab {lab.name} has no cases.py. A kit holds the plugin's other modules, so move the code "
            "that makes its cases and their answers there."
        )
    for answer in filter(None, (b"".join(code.split()) for code in lab.reference().values())):
        for name, content in public.items():
            if answer in b"".join(content.split()) and "/starter/" not in name:
                raise InputError(f"{name} holds the reference of {lab.name}. Move that into reference/.")


def _plugin(lab: Lab) -> tuple[Distribution, dict[str, bytes]]:
    """The installed package that holds the lab, and its files."""
    for entry in entry_points(group="grader"):
        package = entry.module.partition(".")[0]
        spec = find_spec(package)
        for folder in map(Path, (spec and spec.submodule_search_locations) or ()):
            if entry.dist and lab.folder.resolve().is_relative_to(folder.resolve()):
                return entry.dist, _read(folder, package)
    raise InputError(f"the lab {lab.name} can be given out only if its folder lies in an installed package.")


def _read(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    wanted = (path for path in paths if not any(map(_is_clutter, path.parts)))
    return {f"{prefix}/{path.as_posix()}": (folder / path).read_bytes() for path in wanted}


def _is_clutter(name: str) -> bool:
    """An editor's copy of cases.py is as telling as the file itself."""
    return name.startswith((".", "#")) or name.endswith(("~", ".pyc", ".orig", ".bak", "__pycache__"))
