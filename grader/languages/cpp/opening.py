"""From a hand-in's sources and a lab's signatures to a Program."""

from collections.abc import Sequence

from grader.api.program import Program
from grader.api.signature import Signature
from grader.core.model import Finding, Verdict
from grader.languages.cpp.program import CppProgram
from grader.languages.cpp.several import ProgramPerFile, Unbuilt
from grader.languages.cpp.source import Source
from grader.languages.cpp.toolchain import Workspace
from grader.languages.cpp.units import Candidates, name_of


def open_program(sources: Sequence[Source], signatures: Sequence[Signature], workspace: Workspace) -> Program:
    by_file: dict[str, list[Signature]] = {}
    for signature in signatures:
        by_file.setdefault(signature.file, []).append(signature)
    programs = {file: _open(sources, own, workspace) for file, own in by_file.items()}
    if len(programs) == 1:
        return programs[signatures[0].file]
    return ProgramPerFile({signature.role: programs[signature.file] for signature in signatures})


def _open(sources: Sequence[Source], signatures: Sequence[Signature], workspace: Workspace) -> Program:
    files = Candidates(sources, signatures)
    if files.drafts:
        return CppProgram(sources, files.choose(), signatures, workspace)
    first = signatures[0]
    if len({name_of(signature) for signature in signatures}) > 1:
        return Unbuilt(Finding("no-lab-code", verdict=Verdict.MISSING))
    function = "main" if name_of(first) == "main" else first.spelling
    if first.file:
        return Unbuilt(
            Finding("not-in-its-file", {"function": function, "file": first.file}, Verdict.MISSING)
        )
    return Unbuilt(Finding("missing-function", {"function": function}, Verdict.MISSING))
