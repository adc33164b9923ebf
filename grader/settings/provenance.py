"""Whether a file that nobody named may be a student's. Such a file never decides a mark."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from grader.core.errors import InputError
from grader.core.storage import digest, user_folder, write_whole
from grader.settings.assignment import FILE_NAME, Assignment
from grader.settings.seal import WHEELS

IsClass = Callable[[Path], bool]
_WORK_FOLDERS = ("src", "source", "code")


def is_students(folder: Path, graded: Sequence[Path], is_class: IsClass) -> bool:
    """Whether `folder` lies in a kit or a hand-in, given the paths that are being graded."""
    here, paths = folder.resolve(), [path.resolve() for path in graded]
    if any(map(is_kit, (here, *here.parents))):
        return True
    if not set(paths).isdisjoint(here.parents):
        return True
    if here in paths:
        return not is_class(here)
    if len(paths) > 1 or not paths[0].is_relative_to(here):
        return False
    # From inside a hand-in, its work may also be named as its src/ or as its one source file.
    from grader.intake.tree import ARCHIVE

    top = here / paths[0].relative_to(here).parts[0]
    return top.name.lower() in _WORK_FOLDERS or (top.is_file() and not ARCHIVE.search(top.name))


def is_kit(folder: Path) -> bool:
    return os.path.exists(folder / "test_mine.py") or any(folder.glob(WHEELS))


def require_naming(assignment: Assignment, graded: Sequence[Path], is_class: IsClass) -> None:
    """Stops where ./grader.toml may be a student's or the instructor's, since a guess can be wrong.

    That is when a lone folder below it is graded, and this looks like a hand-in or the file names others.
    """
    here, work = Path.cwd().resolve(), graded[0].resolve()
    if len(graded) > 1 or not work.is_dir() or here not in work.parents:
        return
    repository = next((place for place in (work, *work.parents) if (place / ".git").exists()), None)
    named = [
        Path(path).resolve() for path in (*assignment.mazes, *assignment.public_mazes, *assignment.sources)
    ]
    reaches_out = not all(path.is_relative_to(here) for path in named)
    is_like_a_hand_in = repository == here or any(map(_was_handed_in, (here, *here.parents)))
    is_risky = is_like_a_hand_in or reaches_out or assignment.adjustments or assignment.roster
    if is_risky and not is_class(work) and not is_class(work.parent):
        raise InputError(
            f"./{FILE_NAME} may have come with the work in {graded[0]}. If it is yours, add --assignment "
            f"{FILE_NAME}. If it is the student's, grade from outside their folder."
        )


def remember_class(hand_ins: Iterable[str]) -> None:
    """So that each folder is still known as a student's when it is later graded from inside."""
    folders = sorted(os.path.abspath(path) for path in hand_ins if os.path.isdir(path))
    members: dict[str, list[bytes]] = {}
    for parent, name in map(os.path.split, folders):
        members.setdefault(parent, []).append(os.fsencode(name))
    for parent, names in members.items():
        with suppress(InputError):
            write_whole(_record(Path(parent).resolve()), b"\0".join(names))


def _was_handed_in(folder: Path) -> bool:
    try:
        return os.fsencode(folder.name) in _record(folder.parent).read_bytes().split(b"\0")
    except OSError:
        return False


def _record(class_folder: Path) -> Path:
    return user_folder() / "classes" / digest(bytes(class_folder))
