"""The settings and cases that travel inside a kit's wheel, where no edit to the kit's folder reaches them."""

import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader import __version__
from grader.core.errors import InputError
from grader.settings.assignment import Assignment

SETTINGS, CASES = "grader/kit/settings.json", "grader/kit/frozen.json"  # in the wheel
WHEELS = "kit/maze_grader-*.whl"  # in the kit's folder
_SITE = Path(__file__).parents[2]
IS_KIT = (_SITE / SETTINGS).exists()  # this grader came from a kit, and so has no reference


def kit_of(work: Path) -> Path:
    """The one in which the work lies, since a second kit takes the first one's place in a venv."""
    place = Path(os.path.abspath(work))
    wheels = next(filter(None, (sorted(folder.glob(WHEELS)) for folder in (place, *place.parents))), [])
    return wheels[0] if wheels and not any(map(_is_installed, wheels)) else _SITE


def sealed_assignment(source: Path = _SITE) -> Assignment:
    try:
        return replace(msgspec.json.decode(read_sealed(source, SETTINGS), type=Assignment), kit=str(source))
    except msgspec.DecodeError:
        raise _unusable(source) from None


def _is_installed(wheel: Path) -> bool:
    return (_SITE / wheel.name.replace("-py3-none-any.whl", ".dist-info")).is_dir()


def read_sealed(source: Path, name: str) -> bytes:
    if source.is_dir():
        return (source / name).read_bytes()
    from zipfile import BadZipFile, ZipFile

    if not source.name.startswith(f"maze_grader-{__version__}+"):
        raise _unusable(source)
    try:
        with ZipFile(source) as wheel:
            return wheel.read(name)
    except (BadZipFile, KeyError):
        raise _unusable(source) from None


def _unusable(source: Path) -> InputError:
    return InputError(
        f"{source}: this kit needs its own grader. In its folder, run: pip install -r requirements.txt"
    )
