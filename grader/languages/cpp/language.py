"""The language plugin for C and C++."""

import os
import re
import shutil
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.api.lab import Lab
from grader.api.program import Files, Limits, Program
from grader.core.model import Finding, Verdict
from grader.languages.base import Language

if TYPE_CHECKING:
    from grader.languages.cpp.source import Source
    from grader.sandbox.pool import Sandbox

_COMPILED = (".cpp", ".cc", ".cxx", ".c++", ".c")
_INCLUDED = (".h", ".hpp", ".hh", ".hxx", ".tpp", ".ipp", ".inl", ".tcc", ".template")
_MOST_SOURCE_MB, _MOST_FILES = 4, 200
_INSTALL = {
    "win32": "winget install BrechtSanders.WinLibs.POSIX.UCRT",
    "darwin": "xcode-select --install",
}


class Cpp(Language):
    name = "cpp"
    suffixes = (*_COMPILED, *_INCLUDED)
    folder = Path(__file__).parent

    @cached_property
    def compiler(self) -> list[str]:
        """The command; empty if there is none."""
        # A compiler cache would keep students' code where the confined compiler may not write.
        named = re.sub(r"^\S*ccache\s+", "", os.environ.get("CXX", ""))
        places = os.pathsep.join(place for place in os.get_exec_path() if "ccache" not in place)
        for program, *options in [[named], named.split()] if named.strip() else [["g++"], ["clang++"]]:
            if path := shutil.which(program, path=places):
                return [os.path.abspath(path), *options]
        return []

    def toolchain(self) -> str:
        if not self.compiler:
            return ""
        status = os.stat(self.compiler[0])
        return f"{self.compiler} {status.st_size} {status.st_mtime_ns}"

    def open(self, files: Files, lab: Lab, sandbox: "Sandbox", limits: Limits) -> Program:
        from grader.languages.cpp.preparing import prepare
        from grader.languages.cpp.toolchain import Workspace

        # First, since it starts a sandbox, which gets ready while the sources are read.
        toolchain = prepare(self.compiler, self.toolchain(), sandbox) if self.compiler else None

        from grader.languages.cpp.opening import open_program
        from grader.languages.cpp.several import Unbuilt

        if not toolchain:
            command = _INSTALL.get(sys.platform, "sudo apt install g++")
            return Unbuilt(Finding("no-compiler", {"command": command}, Verdict.NOT_CHECKED))
        if isinstance(sources := self._read(files, sandbox), Finding):
            return Unbuilt(sources)
        return open_program(sources, lab.signatures_for(self.name), Workspace(toolchain, sandbox, limits))

    def _read(self, files: Files, sandbox: "Sandbox") -> "list[Source] | Finding":
        from grader.languages.cpp.source import UnreadableError, read_sources

        sizes = [len(data) for name, data in files.items() if name.lower().endswith(self.suffixes)]
        if sum(sizes) > _MOST_SOURCE_MB << 20 or len(sizes) > _MOST_FILES:
            limits: dict[str, str | int] = {"megabytes": _MOST_SOURCE_MB, "files": _MOST_FILES}
            return Finding("too-much-source", limits, Verdict.NOT_CHECKED)
        try:
            return read_sources(files, self.suffixes, sandbox)
        except UnreadableError:
            return Finding("source-not-read", verdict=Verdict.NOT_CHECKED)
