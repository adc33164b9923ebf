"""Follows each kit's README in a fresh venv, and runs its CI files' shell steps in a clean clone.

Needs git, actionlint and a package index.
"""

import re
import sys
from pathlib import Path

import yaml
from trying import ROOT, expect, grade, put_answer, run, workshop

KITS = [
    ("wall-follower", "python", "en"),
    ("wall-follower", "cpp", "zh"),
    ("eight-way", "python", "zh"),
    ("eight-way", "cpp", "en"),
]


def follow_readme(kit: Path, lab: str, language: str) -> None:
    set_up, check = re.findall(r"(?s)```sh\n(.*?)```", (kit / "README.md").read_text("utf-8"))
    run("bash", "-ec", set_up, cwd=kit)

    def type_in(command: str, status: int) -> str:
        return run("bash", "-ec", f"{set_up.splitlines()[1]}\n{command}", cwd=kit, status=status)

    expect("the venv has no reference", "No module" in type_in("python -c 'import grader.reference'", 1))
    expect("the starter fails grade", "/100" in type_in(check, 1))
    expect("the starter fails pytest", " failed" in type_in("pytest", 1))
    put_answer(kit / "mine", lab, language)
    expect("a right answer passes grade", "100/100" in type_in(check, 0))
    expect("a right answer passes pytest", "100/100" in type_in("pytest", 0))


def run_ci_files(kit: Path, lab: str, language: str) -> None:
    commit = "git init -q; git add -A; git -c user.name=x -c user.email=x@example.org commit -qm Start"
    run("bash", "-ec", f"{commit}; git clone -q . ../clone", cwd=kit)
    clone = kit.with_name("clone")
    run("actionlint", cwd=clone)
    steps = yaml.safe_load((clone / ".github/workflows/grade.yml").read_text())["jobs"]["grade"]["steps"]
    github = "\n".join(step["run"] for step in steps if "run" in step)
    gitlab = "\n".join(yaml.safe_load((clone / ".gitlab-ci.yml").read_text())["grade"]["script"])
    run(sys.executable, "-m", "venv", "../runner", cwd=clone)
    on_runner = ". ../runner/bin/activate\n"
    summary = kit.with_name("summary.md")
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(clone), "GITHUB_STEP_SUMMARY": str(summary)}
    log = run("bash", "-ec", on_runner + github, cwd=clone, status=1, **actions)
    expect("GitHub's steps annotate the starter", re.search(r"(?m)^::error file=mine/[\w.]+,line=", log), log)
    expect("and write a summary", "/100" in summary.read_text("utf-8"))
    put_answer(clone / "mine", lab, language)
    run("bash", "-ec", on_runner + gitlab, cwd=clone, GITLAB_CI="true")
    expect("GitLab's steps pass a right answer", 'failures="0"' in (clone / "report.xml").read_text("utf-8"))


if __name__ == "__main__":
    run("actionlint", cwd=ROOT)
    for lab, language, lang in KITS:
        print(lab, language, lang)
        with workshop() as folder:
            for name in ("我的 lab", "repository"):
                grade("handout", name, "--lab", lab, "--language", language, "--lang", lang, cwd=folder)
            follow_readme(folder / "我的 lab", lab, language)
            run_ci_files(folder / "repository", lab, language)
