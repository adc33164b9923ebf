"""All that a student reads exists in both languages."""

import ast
import re
import tomllib
from string import Formatter

import pytest
from support import ROOT

from grader.core.catalogue import locale_language, read_wording
from grader.maze.grid import COMPASS

FOLDERS = sorted(path.parent for path in (ROOT / "grader").rglob("messages/en.toml"))


def parameters(folder, lang):
    table = tomllib.loads((folder / f"{lang}.toml").read_text("utf-8"))
    table.pop("extends", None)
    table |= {f"hint for {label}": hint for label, hint in table.pop("hints", {}).items()}
    return {
        label: {name for _, name, _, _ in Formatter().parse(text) if name} for label, text in table.items()
    }


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)
def test_chinese_has_every_label_with_the_same_parameters(folder):
    assert parameters(folder, "zh") == parameters(folder, "en")


@pytest.mark.parametrize(("setting", "lang"), [("zh_CN.UTF-8", "zh"), ("de_DE.UTF-8", "en"), ("C", "en")])
def test_the_default_is_the_locales(monkeypatch, setting, lang):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("LC_ALL", setting)
    assert locale_language() == lang


PACKAGE = ROOT / "grader"
LABS = [PACKAGE / "labs" / name for name in ("wall_follower", "eight_way", "search")]
# The other packages that make findings.
MAKERS = [
    PACKAGE / name for name in ("api", "console", "engine", "grading", "intake", "languages", "sandbox")
]
HYPHENATED = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)+")
# Hyphenated words in the code that are names of files, cases, settings and sanitizer reports.
NO_LABEL = re.compile(
    r"grader-(?!error$).*|(utf|sample|past|wide-and)-.*|(random|dead|medium)-\d+"
    r"|(left|right)-hand|(first|last)-path"
    r"|new-maze|saved-file|yes-no|visit-numbers|depth-first|memory-safe|anywhere-or-border|eight-way"
    r"|wall-follower|binary-tree|free-form|long-walk|conda-meta|site-packages|moodle-feedback|.*-mismatch"
    r"|heap-use-after-free|stack-overflow"
)
# Labels that are one word, or are put together.
OTHERS = {
    "languages": {"aborts", "overflow", "exception", "exits"},
    "wall_follower": {"jumps"},
    "search": {"jumps", *(f"never-steps-{point.lower()}" for point in COMPASS)},
}


def labels_made_in(folder):
    """Each word that a Finding or Doubt is made with, and each hyphenated word that the code holds."""
    labels = set(OTHERS.get(folder.name, ()))
    for node in (node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Constant) and HYPHENATED.fullmatch(str(node.value)):
            labels.add(node.value)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Finding", "Doubt"):
            labels |= {each.value for each in node.args[:1] if isinstance(each, ast.Constant)}
    return {label for label in labels if not NO_LABEL.fullmatch(label)}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("maker", LABS + MAKERS, ids=lambda folder: folder.name)
def test_every_label_of_a_finding_has_wording(maker, lang):
    """A lab's must be its own or common to all, since two labs may word one label differently."""
    common = [folder.parent for folder in FOLDERS if not folder.is_relative_to(PACKAGE / "labs")]
    worded = {label for folder in (maker, *common) for label in read_wording(folder, lang)}
    assert labels_made_in(maker) - worded == set()


@pytest.mark.parametrize("folder", [PACKAGE / "console", PACKAGE / "engine", PACKAGE / "sandbox", *LABS])
def test_no_wording_could_be_deleted_unnoticed(folder):
    worded = tomllib.loads((folder / "messages/en.toml").read_text("utf-8")).keys() - {
        "hints",
        "extends",
        "menu",
    }
    made = {label for maker in (*LABS, *MAKERS) for label in labels_made_in(maker)}
    assert {label for label in worded - made if not label.startswith(("group-", "column-"))} == set()
