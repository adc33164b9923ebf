"""The settings that name files. Each path starts from the folder of grader.toml."""

import glob
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.core.errors import InputError
from grader.core.storage import read_whole

_MOST_FILES, _MOST_MB = 200, 4  # in each of starter, support and solution
_CLUTTER = {"__pycache__", "__macosx", "venv", "thumbs.db", "desktop.ini", "a.out"}
_BUILT = (".pyc", ".o", ".obj", ".exe", "~")


def resolved(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Tables and mazes by their whole paths, and code by its contents."""
    found: dict[str, Any] = {}
    for key in ("adjustments", "roster"):
        if key in table:
            if not isinstance(table[key], str):
                raise InputError(f'{key} must be one file\'s name in quotes, such as "{key}.csv".')
            found[key] = str(folder / _portable(table[key])) if table[key] else None
    for key in ("mazes", "public_mazes"):
        found[key] = _maze_files(key, table.get(key, []), folder)
    found["sources"] = []
    for key in ("starter", "support", "solution"):
        matches = list(_matches(key, table.get(key, []), folder))
        found[key] = _code(key, matches, folder)
        found["sources"] += map(str, matches)
    return found


def _portable(path: str) -> str:
    return os.path.expanduser(path.replace("\\", "/"))


def _matches(key: str, value: object, folder: Path) -> Iterator[Path]:
    patterns = value if isinstance(value, list) else [value]
    for pattern in patterns:
        if not isinstance(pattern, str) or not pattern.strip() or "\0" in pattern:
            raise InputError(f"{key} must be a path in quotes, or a list of them in [brackets].")
        path = _portable(pattern)
        names = [path] if os.path.exists(folder / path) else sorted(glob.glob(path, root_dir=folder))
        if not names:
            raise InputError(f"{key}: there is no file or folder {folder / path}.")
        yield from (folder / name for name in names)


def _maze_files(key: str, value: object, folder: Path) -> list[str]:
    matches = list(_matches(key, value, folder))
    files = [str(path) for path in matches if path.is_file()]
    if matches and not files:
        raise InputError(f"{key}: {matches[0]} is not a file. Name files, or a pattern like mazes/*.txt.")
    return list(dict.fromkeys(files))


def _code(key: str, matches: list[Path], folder: Path) -> dict[str, bytes]:
    """A folder gives what it holds, and a file itself."""
    files: dict[str, bytes] = {}
    for match in matches:
        if folder.resolve().is_relative_to(match.resolve()):
            raise InputError(f"{key}: {match} holds these settings too. Give it a folder of its own.")
        found = {match.name: match} if match.is_file() else dict(_files_in(match))
        if not found:
            raise InputError(f"{key}: the folder {match} holds no files.")
        for name, path in found.items():
            if name in files:
                raise InputError(f"{key}: two files are both named {name}.")
            files[name] = read_whole(path, _MOST_MB)
            if len(files) > _MOST_FILES or sum(map(len, files.values())) > _MOST_MB << 20:
                raise InputError(f"{key}: at most {_MOST_FILES} files and {_MOST_MB} MB will do.")
    return files


def _files_in(top: Path) -> Iterator[tuple[str, Path]]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(filter(_is_wanted, subfolders))
        for path in (Path(folder, name) for name in sorted(filter(_is_wanted, names))):
            if path.is_file():
                yield path.relative_to(top).as_posix(), path


def _is_wanted(name: str) -> bool:
    return not (name.startswith(".") or name.lower() in _CLUTTER or name.lower().endswith(_BUILT))
