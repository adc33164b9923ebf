"""Uses a student's kit under Windows Python in Wine, and compares its marks with those on this machine.

Needs wine, micromamba and a package index.
"""

import json
import os
import shutil
import sys
from pathlib import Path

import psutil
from trying import ROOT, expect, grade, put_answer, run, workshop

PYTHON = "3.12"
# Asked for another process's CPU time, Wine 8 gives the asker's own. It is right about threads.
MEND_WINE = """import psutil
psutil.Process.cpu_times = lambda self: (sum(sum(thread[1:]) for thread in self.threads()), 0)
"""


def install(folder: Path, kit: Path) -> Path:
    python = folder / "python"
    run("wine", "winecfg", "-v", "win10", cwd=folder)
    conda = ("--platform", "win-64", "-c", "conda-forge", f"python={PYTHON}")
    run("micromamba", "create", "-y", "-p", python, *conda, cwd=folder)
    # pip reads the markers as on Linux, so colorama is named. Wine 8 cannot run a newer numpy.
    wheels = (*kit.glob("kit/*.whl"), "colorama", "numpy==1.26.4")
    target = ("--platform", "win_amd64", "--python-version", PYTHON, "--only-binary=:all:")
    pip = (sys.executable, "-m", "pip", "install", "--target", python / "Lib/site-packages")
    run(*pip, *target, *wheels, cwd=folder)
    (python / "Lib/site-packages/sitecustomize.py").write_text(MEND_WINE)
    return python / "python.exe"


def try_kit(python: Path, kit: Path) -> None:
    def windows(*arguments: object, status: int, **variables: str) -> str:
        return run("wine", python, "-m", *arguments, cwd=kit, status=status, **variables)

    expect("nothing runs unasked", "--trust" in windows("grader", "mine", status=2))
    expect("the starter fails", "0/100" in windows("grader", "mine", "--trust", status=1))
    put_answer(kit / "mine", "wall-follower", "python")
    (kit / "mine/maze.py").rename(kit / "mine/迷宫 作业.py")
    expect("a right answer passes", "100/100" in windows("grader", "mine", "--trust", status=0))
    expect("and passes pytest", "10 passed" in windows("pytest", "--trust", status=0))

    shutil.copy(ROOT / "submissions/endless-loop/maze.py", kit / "mine/迷宫 作业.py")
    shown = windows("grader", "mine", "--trust", status=1, PYTHONIOENCODING="utf-8")
    expect(
        "an endless loop is stopped, at the student's line",
        "迷宫 作业.py, line" in shown and "slept" not in shown,
        shown,
    )
    left = [each for each in psutil.process_iter(["cmdline"]) if "spawned_main" in str(each.info["cmdline"])]
    expect("and leaves no process", not left, left)

    shutil.copy(ROOT / "submissions/first-visits-kept/maze.py", kit / "mine/迷宫 作业.py")
    for encoding, lang in (("cp437", "en"), ("cp1252", "zh"), ("gbk", "zh")):
        shown = windows("grader", "mine", "--trust", "--lang", lang, status=1, PYTHONIOENCODING=encoding)
        expect(f"a {encoding} console shows the report", "75/100" in shown and "# X" in shown, shown)

    other_lab = shutil.ignore_patterns("*eight-way*")  # a kit holds one lab's answers
    examples = Path(shutil.copytree(ROOT / "submissions", kit.with_name("全班 class"), ignore=other_lab))
    grade(examples, "--json", examples.with_name("linux.json"), cwd=ROOT)
    windows("grader", "../全班 class", "--trust", "--json", "../wine.json", status=3)
    linux, wine = (
        {each["name"]: each["score"] for each in json.loads(kit.with_name(name).read_bytes())["submissions"]}
        for name in ("linux.json", "wine.json")
    )
    expected = {name: None if name.startswith("cpp") else score for name, score in linux.items()}
    expect("Python gets the same marks, and C++ without a compiler none", wine == expected, wine)


if __name__ == "__main__":
    with workshop() as folder:
        os.environ |= {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        grade("handout", "我的 lab", cwd=folder)
        try_kit(install(folder, folder / "我的 lab"), folder / "我的 lab")
