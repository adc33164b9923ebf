"""The Python language plugin."""

import glob
import os
import re
import sys
import sysconfig
from functools import cached_property
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.api.lab import Lab
from grader.api.program import Files, Limits, Program
from grader.core.text import source_text
from grader.languages.base import Language

if TYPE_CHECKING:
    from grader.sandbox.pool import Sandbox

_DECLARED_ENCODING = re.compile(r"^[ \t]*#.*coding[:=].*", re.MULTILINE)


class Python(Language):
    name = "python"
    suffixes = (".py",)
    folder = Path(__file__).parent

    def toolchain(self) -> str:
        return sys.version

    def open(self, files: Files, lab: Lab, sandbox: "Sandbox", limits: Limits) -> Program:
        from grader.languages.python.program import PythonProgram
        from grader.languages.python.wire import Setup
        from grader.sandbox.policy import Policy

        sources, copies = {}, dict(files)
        for name, content in files.items():
            if name.lower().endswith(".py"):
                try:
                    sources[name] = decode_source(content)
                except (SyntaxError, UnicodeError, LookupError):
                    # Python would refuse the whole file for one comment saved in GBK.
                    sources[name] = source_text(content)
                    copies[name] = _DECLARED_ENCODING.sub("#", sources[name], 1).encode()
        setup = Setup(lab.functions, lab.recursion_limit, any("numpy" in code for code in sources.values()))
        policy = Policy(
            "grader.languages.python.child",
            msgspec.msgpack.encode(setup),
            *self._readable_and_hidden,
            memory_mb=limits.memory_mb,
        )
        return PythonProgram(sources, lambda: sandbox.start(policy, copies), lab, limits)

    @cached_property
    def _readable_and_hidden(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The standard library, numpy and shared libraries, but no other package: the reference is one."""
        if sys.platform != "linux":
            return (), ()
        numpy = find_spec("numpy")
        numpy_folder = os.path.dirname(numpy.origin or "") if numpy else ""
        with open("/proc/self/maps") as maps:
            libc = {os.path.dirname(line.split()[-1]) for line in maps if "/libc." in line or "/ld-" in line}
        libraries = {
            *libc,
            os.path.join(sys.base_prefix, "lib"),
            os.path.join(sys.base_prefix, sys.platlibdir),
        }
        libraries = {folder for folder in libraries if folder in libc or sys.base_prefix != "/usr"}
        standard = sysconfig.get_path("stdlib")
        read = {
            standard,
            *libraries,
            numpy_folder,
            numpy_folder + ".libs",
            "/etc/ld.so.cache",
            "/dev/urandom",
        }
        hide = {os.path.join(standard, "site-packages"), str(Path(__file__).parents[2])}
        for folder in libraries:
            hide.update(glob.glob(os.path.join(glob.escape(folder), "python*", "*-packages")))
        return tuple(sorted(read)), tuple(sorted(hide))
