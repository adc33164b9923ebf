"""The C++ language plugin. A lab's adapter turns the built code into a Program."""

import os
import re
import shutil
import sys
import threading
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from grader.api.lab import Lab
from grader.api.program import Files, Limits, Program
from grader.core.model import Finding, Verdict
from grader.languages.base import Language

if TYPE_CHECKING:
    from grader.languages.cpp.toolchain import Toolchain
    from grader.sandbox.pool import Sandbox

_MOST_SOURCE_MB = 4
_INSTALL = {
    "win32": "winget install BrechtSanders.WinLibs.POSIX.UCRT",
    "darwin": "xcode-select --install",
}


class Cpp(Language):
    name = "cpp"
    suffixes = (".cpp", ".cc", ".cxx", ".c++", ".c", ".h", ".hpp", ".hh")
    folder = Path(__file__).parent

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._toolchains: dict[tuple[bool, int | None], Toolchain] = {}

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
        from grader.languages.cpp.program import Unbuilt
        from grader.languages.cpp.source import read_sources
        from grader.languages.cpp.toolchain import Bench, prepare

        if self.name not in lab.adapters:
            return Unbuilt(Finding("no-cpp-in-this-lab", {"lab": lab.name}, Verdict.NOT_CHECKED))
        if not self.compiler:
            command = _INSTALL.get(sys.platform, "sudo apt install g++")
            return Unbuilt(Finding("no-compiler", {"command": command}, Verdict.NOT_CHECKED))
        size = sum(len(data) for name, data in files.items() if name.lower().endswith(self.suffixes))
        if size > _MOST_SOURCE_MB << 20:
            return Unbuilt(Finding("too-much-source", {"megabytes": _MOST_SOURCE_MB}, Verdict.NOT_CHECKED))
        with self._lock:
            if (kind := (sandbox.forks, sandbox.user)) not in self._toolchains:
                self._toolchains[kind] = prepare(self.compiler, self.toolchain(), sandbox)
        bench = Bench(self._toolchains[kind], sandbox, limits)
        program: Program = resolve_name(lab.adapters[self.name])(read_sources(files, self.suffixes), bench)
        return program
