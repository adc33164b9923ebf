"""This very grader as a wheel, so that what is handed out never has to find it on a package index."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import msgspec

from grader import __version__
from grader.core.storage import Cache, digest
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.suite import Suite, frozen_path
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

PACKAGE = Path(__file__).parents[1]
# Installed, these lie inside the package; in a checkout, beside it.
_INSTRUCTORS_ONLY = ("reference", "mazes")
_OWN_SUFFIXES = (".py", ".toml", ".md", ".cpp", ".h", ".html", ".css", ".js", ".jinja")


def public_suites(plugins: Plugins) -> dict[str, Suite]:
    """Under default settings, so that nothing of the instructor's can get in."""
    with Sandbox(can_confine()) as sandbox:  # only the reference runs
        grader = Grader(plugins, Assignment(), sandbox, Cache(None))
        return {lab.name: grader.suite(lab) for lab in grader.labs if lab.folder.is_relative_to(PACKAGE)}


def student_wheel(plugins: Plugins, suites: Mapping[str, Suite]) -> dict[str, bytes]:
    """With every lab's answers, since a student's second kit replaces the first one's grader."""
    frozen = {
        frozen_path(plugins.labs[name]).relative_to(PACKAGE.parent).as_posix(): msgspec.json.encode(suite)
        for name, suite in suites.items()
    }
    return _wheel(_without_reference() | frozen, "kit")


def full_wheel() -> dict[str, bytes]:
    contents = _without_reference()
    for name in _INSTRUCTORS_ONLY:
        contents |= _read(Path(str(files(f"grader.{name}"))), f"grader/{name}", (*_OWN_SUFFIXES, ".txt"))
    return _wheel(contents, "full")


def _without_reference() -> dict[str, bytes]:
    contents = _read(PACKAGE, "grader", _OWN_SUFFIXES)
    return {
        name: content for name, content in contents.items() if name.split("/")[1] not in _INSTRUCTORS_ONLY
    }


def _read(folder: Path, prefix: str, suffixes: tuple[str, ...]) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("[!.]*") if path.suffix in suffixes and path.is_file())
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in sorted(paths)}


def _wheel(contents: dict[str, bytes], kind: str) -> dict[str, bytes]:
    """The file under its name. The version follows the contents, or pip would keep an older kit's copy."""
    installed = distribution("maze-grader")
    version = f"{__version__}+{kind}{digest(contents)[:8]}"
    info = f"maze_grader-{version}.dist-info"
    texts = {
        "METADATA": [
            "Metadata-Version: 2.1",
            "Name: maze-grader",
            f"Version: {version}",
            f"Requires-Python: {installed.metadata['Requires-Python']}",
            *(f"Requires-Dist: {need}" for need in installed.requires or () if "extra ==" not in need),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: maze-grader",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": (installed.read_text("entry_points.txt") or "").splitlines(),
    }
    contents = contents | {
        f"{info}/{name}": "\n".join([*lines, ""]).encode() for name, lines in texts.items()
    }
    record = io.StringIO()
    rows = [(name, f"sha256={_checksum(content)}", len(content)) for name, content in contents.items()]
    csv.writer(record).writerows([*rows, (f"{info}/RECORD", "", "")])
    contents[f"{info}/RECORD"] = record.getvalue().encode()
    return {f"maze_grader-{version}-py3-none-any.whl": zipped(contents)}


def _checksum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """Scripts are marked as runnable, also when the zip is made on Windows."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
