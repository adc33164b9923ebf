"""The example of docs/plugins.md, installed as its reader would, and used to grade."""

import json
import os
import shutil
import subprocess
import sys

from support import RIGHT, ROOT, run_grade

EXAMPLE = ROOT / "examples/dead-ends-lab"
ANSWER = """
def countDeadEnds(rows):
    cells = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "#"}
    ends = [r for r, c in cells if len(cells & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}) == 1]
    return len(ends)%s
"""
_COUNTING = """
    int count = 0;
    for (int r = 1; r < height - 1; r++)
        for (int c = 1; c < width - 1; c++)
            count += rows[r][c] != '#' && (rows[r - 1][c] != '#') + (rows[r + 1][c] != '#')
                + (rows[r][c - 1] != '#') + (rows[r][c + 1] != '#') == 1;
    return count;
}
"""
IN_C = "int count_dead_ends(char **rows, int height, int width) {" + _COUNTING
IN_CPP = (
    "#include <string>\n#include <vector>\nint CountDeadEnds(const std::vector<std::string>& rows) {\n"
    "    int height = rows.size(), width = rows[0].size();" + _COUNTING
)


def test_the_example_is_under_100_lines():
    files = [path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml")]
    assert 0 < sum(len(path.read_text().splitlines()) for path in files) < 100


def test_once_installed_it_grades_beside_the_built_in_labs(tmp_path):
    source, target = shutil.copytree(EXAMPLE, tmp_path / "source"), tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", target, source]
    subprocess.run(install, check=True, capture_output=True)
    for name, code in {
        "right": ANSWER % " - 2",
        "doors": ANSWER % "",
        "walker": RIGHT,
        "c": IN_C,
        "cpp": IN_CPP,
    }.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / f"maze.{name if name[0] == 'c' else 'py'}").write_text(code)
    done = run_grade(tmp_path / "class", "--json", "-", env=os.environ | {"PYTHONPATH": str(target)})
    results = {each["name"]: each for each in json.loads(done.stdout)["submissions"]}
    marks = {name: (each["lab"], each["score"]) for name, each in results.items()}
    right = dict.fromkeys(("right", "c", "cpp"), ("dead-ends", 10))
    assert marks == right | {"doors": ("dead-ends", 0), "walker": ("wall-follower", 100)}
    assert "counts the entrance and the exit" in results["doors"]["checks"][0]["findings"][0]["message"]
