"""All that a student reads exists in both languages."""

import tomllib
from string import Formatter

import pytest
from support import ROOT

from grader.core.catalogue import locale_language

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
