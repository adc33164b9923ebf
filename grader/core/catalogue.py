"""Wording. Each plugin's folder holds messages/LANG.toml: `label = "text"`, and a [hints] table.

A file with `extends = "../other"` has that folder's wording too, where it has none of its own.
"""

import locale
import os
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from grader.core.model import Finding

LANGUAGES = ("en", "zh")


def locale_language() -> str:
    if sys.platform == "win32":
        name = locale.getlocale()[0] or ""
    else:
        name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


class Catalogue:
    """Files are read only as far as needed. What a language lacks is said in English."""

    def __init__(self, lang: str, folders: Iterable[Path]) -> None:
        self.lang = lang
        self._folders = tuple(folders)
        self._tables: dict[tuple[Path, str], dict[str, Any]] = {}

    def preferring(self, *folders: Path) -> "Catalogue":
        """For one result: two labs may word the same label differently."""
        other = Catalogue(self.lang, dict.fromkeys((*folders, *self._folders)))
        other._tables = self._tables
        return other

    def say(self, label: str, /, **params: object) -> str:
        """A label that no catalogue has, such as the name of an instructor's maze, stands for itself."""
        table = self._table_with(label)
        return _fill(table[label], params) if label in table else label

    def message(self, finding: Finding) -> str:
        return self.say(finding.label, **finding.params)

    def hint(self, finding: Finding) -> str:
        return _fill(self._table_with(finding.label).get("hints", {}).get(finding.label, ""), finding.params)

    def _table_with(self, label: str) -> dict[str, Any]:
        for lang in dict.fromkeys((self.lang, "en")):
            for folder in self._folders:
                if (folder, lang) not in self._tables:
                    self._tables[folder, lang] = read_wording(folder, lang)
                if isinstance(self._tables[folder, lang].get(label), str):
                    return self._tables[folder, lang]
        return {}


def read_wording(folder: Path, lang: str) -> dict[str, Any]:
    path = folder / "messages" / f"{lang}.toml"
    table = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    if "extends" not in table:
        return table
    base = read_wording(folder / table.pop("extends"), lang)
    return base | table | {"hints": base.get("hints", {}) | table.get("hints", {})}


def _fill(template: str, params: Mapping[str, object]) -> str:
    return template.format_map(defaultdict(lambda: "?", params))
