"""`grade replay PATH CASE`: one case again, with all that the student's code printed on it."""

import argparse
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from grader.api.lab import Lab
from grader.api.program import Call, Case, Outcome, Program, StandIn
from grader.api.trial import shown
from grader.cli.ci import CiLog
from grader.cli.options import add_grading_options, find_hand_ins, make_grader
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Finding
from grader.core.storage import write_whole
from grader.core.text import clean
from grader.grading.plugins import Plugins
from grader.grading.suite import own_case, read_mazes
from grader.intake.handin import Unreadable
from grader.maze.tools import needing_reference
from grader.reports.feedback import explain
from grader.sandbox.pool import Sandbox, can_confine


def run(arguments: list[str], plugins: Plugins) -> int:
    parser = argparse.ArgumentParser(prog="grade replay", description="Run one case again.")
    parser.add_argument("path", type=Path, metavar="PATH", help="one submission")
    parser.add_argument("case", metavar="CASE", help="as the report names it, such as tiny-3; or a maze file")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the maze to this file")
    add_grading_options(parser, plugins)
    options = parser.parse_args(arguments)
    with CiLog():
        return _replay(options, plugins)


def _replay(options: argparse.Namespace, plugins: Plugins) -> int:
    if (seed := options.case.partition("@")[2]).lstrip("-").isdecimal():
        options.seed = int(seed)
    words = plugins.catalogue(options.lang)
    intake = find_hand_ins([options.path], plugins)
    hand_ins = intake.hand_ins
    if len(hand_ins) != 1:
        raise InputError(f"{options.path}: holds {len(hand_ins)} submissions; name one of them")
    try:
        files = hand_ins[0].read()
    except Unreadable as problem:
        raise InputError(f"{options.path}: {words.message(problem.finding)}") from None
    with Sandbox(can_confine()) as sandbox:
        grader = make_grader(options, [options.path], intake, plugins, sandbox)
        if not (recognised := grader.recognise(files)):
            raise InputError(f"{options.path}: {words.say('no-lab-code')}")
        lab, language = recognised
        cases = grader.suite(lab).cases
        if not (case := _find(options.case, lab, cases)):
            raise InputError(words.say("no-such-case", case=options.case, lab=lab.name, example=cases[0].id))
        with closing(
            _Recorder(language.open(files, lab, grader.sandbox, grader.assignment.limits), case)
        ) as program:
            checks = lab.replay(program, case, cases).checks
    words = words.preferring(lab.folder / language.name, lab.folder)
    if options.save:
        write_whole(options.save, lab.write_maze(case.grid).encode())
        print(words.say("maze-saved", path=options.save))
    _show_prints(program.prints, words)
    failed = [check for check in checks if any(each.case in (case.id, "") for each in check.findings)]
    for check in failed:
        print(
            f"\n{check.id}:",
            *(line.text for line in explain(program.respelled(check.findings), words, with_output=False)),
            sep="\n",
        )
    if not program.prints:
        print(words.say("case-not-run", case=case.id))
    elif not failed:
        print(words.say("case-passes", case=case.id))
    return int(bool(failed) or not program.prints)


def _find(name: str, lab: Lab, cases: Sequence[Case]) -> Case | None:
    """A file that holds one of the cases needs no reference, so it works in a student's kit too."""
    if not Path(name).is_file():
        return next((case for case in cases if case.id == name), None)
    (grid,) = read_mazes(lab, [name]).values()
    if known := next((case for case in cases if case.grid == grid), None):
        return known
    with needing_reference():
        return own_case(lab, name, grid)


def _show_prints(prints: Mapping[str, str], words: Catalogue) -> None:
    for call, output in prints.items():
        if output:
            print(words.say("call-printed", call=call))
            print(*(f"  | {line}" for line in clean(output, len(output)).splitlines()), sep="\n")


class _Recorder(Program):
    """Passes everything on, and keeps what the calls on one case printed."""

    def __init__(self, program: Program, case: Case) -> None:
        self._program, self._case = program, case
        self.prints_answers, self.spellings = program.prints_answers, program.spellings
        self.prints: dict[str, str] = {}

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        outcomes = self._program.run(calls, apart)
        for call, outcome in zip(calls, outcomes, strict=False):
            if call.case is self._case:
                written = f"{call.function}({', '.join(map(shown, call.args))})"
                self.prints[self.spellings.get(call.function, written)] = outcome.output
        return outcomes

    def lacks(self, function: str) -> Finding | None:
        return self._program.lacks(function)

    def calls_on(self, function: str, other: str) -> bool:
        return self._program.calls_on(function, other)

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        self._program.restart(stand_ins)

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        return self._program.memory_fault(rounds)

    def close(self) -> None:
        self._program.close()
