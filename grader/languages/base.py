"""What a language plugin offers."""

from abc import ABC, abstractmethod
from pathlib import Path

from grader.api.lab import Lab
from grader.api.program import Files, Limits, Program
from grader.sandbox.pool import Sandbox


class Language(ABC):
    name: str
    suffixes: tuple[str, ...]  # in lower case, with the dot
    folder: Path  # holds messages/LANG.toml

    @abstractmethod
    def open(self, files: Files, lab: Lab, sandbox: Sandbox, limits: Limits) -> Program:
        """Choose the files to grade, and build or load them."""

    def toolchain(self) -> str:
        """Names the tools on which results depend, so that cached ones go stale with them."""
        return ""
