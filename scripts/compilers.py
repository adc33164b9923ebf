"""Checks that several compilers give the same marks and name the same lines, confined.

    python scripts/compilers.py g++ DIR/bin/g++ "DIR/bin/clang++ -stdlib=libc++" [--also FOLDER...]

Each compiler grades the C++ references, the examples of the tests, and any further hand-ins.
conda-forge has newer ones: micromamba create -p DIR -c conda-forge gxx clangxx compiler-rt libcxx-devel
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

from cpp_examples import MISTAKES  # noqa: E402

GRADE = str(Path(sys.executable).with_name("grade"))
# Compilers notice one mistake at different lines, and a loop is stopped wherever it happens to be.
LINE_MAY_DIFFER = ("compile-error", "out-of-time")
Marks = dict[str, tuple[object, ...]]


def write_class(folder: Path, further: list[Path]) -> None:
    for source in (*ROOT.glob("reference/*_cpp"), *ROOT.glob("submissions/cpp-*"), *further):
        shutil.copytree(source, folder / source.name)
    for name, (files, *_) in MISTAKES.items():
        (folder / name).mkdir(exist_ok=True)
        for file, text in files.items():
            (folder / name / file).write_bytes(text if isinstance(text, bytes) else text.encode())


def marks_from(compiler: str, folder: Path) -> Marks:
    command = [GRADE, *map(str, sorted(folder.iterdir())), "--no-cache", "--seed", "1", "--json", "-"]
    done = subprocess.run(command, env=os.environ | {"CXX": compiler}, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        sys.exit(f"{compiler}: grade gave status {done.returncode}:\n{done.stderr}")
    return {each["name"]: tuple(losses(each)) for each in json.loads(done.stdout)["submissions"]}


def losses(submission: dict) -> list[tuple[object, ...]]:
    """Each check that did not pass, with its points and its first finding's label and line."""
    lost = []
    for check in submission["checks"]:
        if check["verdict"] != "passed":
            first = next(iter(check["findings"]), {})
            if first.get("label") in LINE_MAY_DIFFER:
                first["line"] = None
            lost.append((check["id"], check["status"], check["score"], first.get("label"), first.get("line")))
    return lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("compilers", nargs="+")
    parser.add_argument("--also", nargs="+", type=Path, default=[], metavar="FOLDER")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_class(Path(name), options.also)
        first, *others = (marks_from(compiler, Path(name)) for compiler in options.compilers)
    differences = [
        f"{name}:\n  {options.compilers[0]}: {first[name]}\n  {compiler}: {marks.get(name)}"
        for compiler, marks in zip(options.compilers[1:], others, strict=True)
        for name in first
        if marks.get(name) != first[name]
    ]
    if first["wall_follower_cpp"] or first["eight_way_cpp"]:
        differences.append(f"{options.compilers[0]} does not give the references full marks")
    if differences:
        sys.exit("\n".join(differences))
    print(f"{len(options.compilers)} compilers agree on all {len(first)} hand-ins")


if __name__ == "__main__":
    main()
