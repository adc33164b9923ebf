"""Builds C and C++ text as it stands, and runs its steps."""

from contextlib import closing

from grader.api.execution import Job
from grader.api.program import Limits
from grader.core.model import Place
from grader.languages.cpp.compiling import BuildInput, build
from grader.languages.cpp.language import Cpp
from grader.languages.cpp.preparing import prepare
from grader.languages.cpp.runner import Runner, Task
from grader.languages.cpp.toolchain import Workspace


def workspace_in(sandbox, **limits):
    language = Cpp()
    return Workspace(prepare(language.compiler, language.toolchain(), sandbox), sandbox, Limits(**limits))


def sources_of(text):
    files = text if isinstance(text, dict) else {"own.cpp": text}
    return BuildInput(files, [name for name in files if not name.endswith(".h")])


def runner_for(workspace, text):
    sources = sources_of(text)
    built = build(workspace, sources)
    assert built.binary, built

    def place(file, line):
        lines = sources.files[file].split("\n") if file in sources.files else None
        return Place(file, line, lines[line - 1].strip()) if lines else None

    return closing(Runner(workspace, built.binary, place))


def task(*steps, given=b"", **job):
    return Task(Job(**job), [(step, given) for step in steps])
