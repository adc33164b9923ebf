"""The Python language plugin."""

import glob
import os
import sys
import sysconfig
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.api.lab import Lab
from grader.api.program import Files, Limits, Program
from grader.languages.base import Language

if TYPE_CHECKING:
    from grader.sandbox.pool import Sandbox


class Python(Language):
    name = "python"
    suffixes = (".py",)
    folder = Path(__file__).parent

    def toolchain(self) -> str:
        return sys.version

    def open(self, files: Files, lab: Lab, sandbox: "Sandbox", limits: Limits) -> Program:
        from grader.languages.python.program import PythonProgram
        from grader.languages.python.questions import hook_for
        from grader.languages.python.sources import Sources
        from grader.languages.python.wire import Setup
        from grader.sandbox.policy import Policy

        sources, signatures = Sources(files, lab.support), lab.signatures_for(self.name)
        hooks = {each.role: hook_for(each) for each in signatures if not each.dialogue}
        uses_numpy = any("numpy" in text for text in sources.texts.values())
        setup = Setup(hooks, lab.recursion_limit, limits.wait_seconds, uses_numpy)
        policy = Policy(
            "grader.languages.python.child",
            msgspec.msgpack.encode(setup),
            *self._readable_and_hidden,
            memory_mb=limits.memory_mb,
        )
        return PythonProgram(sources, signatures, partial(sandbox.start, policy), limits)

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
