"""`grade replay PATH CASE`: one case again, with all that the student's code printed on it."""

import argparse
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from grader.api.lab import Lab
from grader.api.program import Case, Files
from grader.api.trial import Attempt, shown
from grader.cli.options import add_grading_options, prepare
from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.storage import write_whole
from grader.core.text import clean
from grader.engine.replay import replay
from grader.grading.plugins import Plugins
from grader.grading.suite import own_case, read_mazes
from grader.intake.handin import Intake, Unreadable
from grader.maze.tools import needing_reference
from grader.reports.ci_log import CiLog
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
    with Sandbox(can_confine()) as sandbox:
        grader, intake = prepare(options, [options.path], plugins, sandbox)
        files = _only_hand_in(intake, options.path, words)
        if not (recognised := grader.recognise(files)):
            raise InputError(f"{options.path}: {words.say('no-lab-code')}")
        lab, language = recognised
        cases = grader.suite(lab).cases
        if not (case := _find(options.case, lab, cases)):
            raise InputError(words.say("no-such-case", case=options.case, lab=lab.name, example=cases[0].id))
        with closing(grader.open(files, lab, language)) as program:
            replayed = replay(lab, language.name, program, case, cases)
    words = words.preferring(lab.folder / language.name, lab.folder)
    if options.save:
        write_whole(options.save, lab.write_maze(case.grid).encode())
        print(words.say("maze-saved", path=options.save))
    attempts = [attempt for _, trial in replayed for attempt in trial.attempts]
    _show_prints(attempts, program.spellings, words)
    failed = [check for check, _ in replayed if check.findings]
    for check in failed:
        lines = explain(check.findings, words, with_output=False)
        print(f"\n{check.id}:", *(line.text for line in lines), sep="\n")
    if not attempts:
        print(words.say("case-not-run", case=case.id))
    elif not failed:
        print(words.say("case-passes", case=case.id))
    return int(bool(failed) or not attempts)


def _only_hand_in(intake: Intake, path: Path, words: Catalogue) -> Files:
    if len(intake.hand_ins) != 1:
        raise InputError(f"{path}: holds {len(intake.hand_ins)} submissions; name one of them")
    try:
        return intake.hand_ins[0].read()
    except Unreadable as problem:
        raise InputError(f"{path}: {words.message(problem.finding)}") from None


def _find(name: str, lab: Lab, cases: Sequence[Case]) -> Case | None:
    """A file that holds one of the cases needs no reference, so it works in a student's kit too."""
    if not Path(name).is_file():
        return next((case for case in cases if case.id == name), None)
    (grid,) = read_mazes(lab, [name]).values()
    if known := next((case for case in cases if case.grid == grid), None):
        return known
    with needing_reference():
        return own_case(lab, name, grid)


def _show_prints(attempts: Sequence[Attempt], spellings: Mapping[str, str], words: Catalogue) -> None:
    """Once for each call; two roles of one program share their output."""
    prints = {}
    for attempt in attempts:
        function, arguments = attempt.call.function, ", ".join(map(shown, attempt.call.args))
        prints[spellings.get(function, f"{function}({arguments})")] = attempt.outcome.output
    for call, output in prints.items():
        if output:
            print(words.say("call-printed", call=call))
            print(*(f"  | {line}" for line in clean(output, len(output)).splitlines()), sep="\n")
