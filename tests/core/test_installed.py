"""The built wheel, installed outside a venv: site-packages then lies inside the standard library's folder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from support import RIGHT, ROOT

from grader.sandbox.pool import can_confine

SOURCES = ("grader", "reference", "mazes")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    build = "from setuptools import build_meta; build_meta.build_wheel('.')"
    subprocess.run([sys.executable, "-c", build], cwd=folder, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_file_and_only_under_grader(wheel):
    files = (path for name in SOURCES for path in (ROOT / name).rglob("*") if path.is_file())
    names = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {name if name.startswith("grader/") else f"grader/{name}" for name in names}


@pytest.mark.skipif(not can_confine(), reason="needs Landlock and seccomp")
def test_the_reference_is_unreadable_inside_the_standard_library(wheel, tmp_path):
    standard = Path(sysconfig.get_path("stdlib"))
    copy = tmp_path / standard.relative_to(sys.base_prefix)
    skipped = shutil.ignore_patterns("site-packages", "test", "idlelib", "config-*", "*.opt-?.pyc")
    shutil.copytree(standard, copy, ignore=skipped, ignore_dangling_symlinks=True)
    (tmp_path / "bin").mkdir()
    python = shutil.copy(os.path.realpath(sys.executable), tmp_path / "bin/python")
    wheel.extractall(copy / "site-packages")
    reference = copy / "site-packages/grader/reference/wall_follower/maze.py"
    (tmp_path / "mine").mkdir()
    probe = f"import colorsys\nassert colorsys.__file__.startswith({str(copy)!r})\nopen({str(reference)!r})"
    (tmp_path / "mine/maze.py").write_text(f"{probe}\n{RIGHT}")
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(copy / "site-packages"), sysconfig.get_path("purelib")]),
        "LD_LIBRARY_PATH": str(Path(sys.base_prefix, "lib")),
    }
    command = [python, "-m", "grader", "mine", "--json", "-"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    (note,) = json.loads(done.stdout)["submissions"][0]["notes"]
    assert reference.exists() and "PermissionError" in note["message"]
