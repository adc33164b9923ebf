"""How many single slips become near misses, and whether the line shown is the right one.

The slips are put into the Python solutions under tests/data by cosmic-ray's operators, and by deleting a
statement or a character. None comes from the search's own list of edits. Only those that lose marks count.
"""

import argparse
import ast
import io
import random
import statistics
import time
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cosmic_ray import mutating, plugins
from cosmic_ray.ast import ast_nodes, get_ast
from harness import ROOT, engine, lost, machine

from grader.core.model import Result, Student
from grader.intake.handin import HandIn
from grader.languages.python.program import PythonProgram

SOLUTIONS = sorted((ROOT / "tests/data/solutions").glob("*-python-*"))
_DELETABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


class Mutant(NamedTuple):
    kind: str
    solution: str
    files: dict[str, str]
    file: str
    line: int
    change: str


@cache
def operator_sites(source: str) -> list[tuple[str, int]]:
    nodes, sites = list(ast_nodes(get_ast(source))), []
    for name in plugins.operator_names():
        if not (operator := plugins.get_operator(name)).arguments():
            count = sum(len(list(operator().mutation_positions(node))) for node in nodes)
            sites += [(name, place) for place in range(count)]
    return sites


def by_operator(source: str, chance: random.Random) -> tuple[str, str]:
    name, place = chance.choice(operator_sites(source))
    return "cosmic-ray", mutating.mutate_code(source, plugins.get_operator(name)(), place) or source


def without_a_statement(source: str, chance: random.Random) -> tuple[str, str]:
    lines = source.splitlines(keepends=True)
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    choices = [(each, node) for each in functions for node in ast.walk(each) if isinstance(node, _DELETABLE)]
    function, node = chance.choice(choices)
    copies = sum(ast.dump(each) == ast.dump(node) for each in ast.walk(function))
    del lines[node.lineno - 1 : node.end_lineno]
    return "statement, repeated" if copies > 1 else "statement, only one", "".join(lines)


def without_a_character(source: str, chance: random.Random) -> tuple[str, str]:
    lines = source.splitlines(keepends=True)
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    code = [each for each in tokens if each.type != tokenize.COMMENT and each.start[0] == each.end[0]]
    places = [
        (each.start[0], at)
        for each in code
        if each.string.strip()
        for at in range(each.start[1], each.end[1])
    ]
    line, column = chance.choice(places)
    lines[line - 1] = lines[line - 1][:column] + lines[line - 1][column + 1 :]
    return "character", "".join(lines)


def mutants(seed: int) -> Iterator[Mutant]:
    chance = random.Random(seed)
    while True:
        folder = chance.choice(SOLUTIONS)
        files = {
            path.relative_to(folder).as_posix(): path.read_text("utf-8-sig")
            for path in sorted(folder.rglob("*.py"))
        }
        (file,) = chance.choices(list(files), [len(text) for text in files.values()])
        (mutate,) = chance.choices((by_operator, without_a_character, without_a_statement), (3, 1, 1))
        try:
            kind, mutated = mutate(files[file], chance)
        except IndexError:  # nothing of that kind is in the file
            continue
        pairs = zip(files[file].split("\n"), mutated.split("\n"), strict=False)
        for line, (old, new) in enumerate(pairs, 1):
            if old != new:
                change = f"{old.strip()}  ->  {'' if kind.startswith('statement') else new.strip()}"
                yield Mutant(kind, folder.name, files | {file: mutated}, file, line, change)
                break


def time_searches(seconds: list[float]) -> None:
    search = PythonProgram.slips

    def timed(*arguments):
        started = time.perf_counter()
        for edit in search(*arguments):
            seconds[-1] += time.perf_counter() - started
            yield edit
            started = time.perf_counter()
        seconds[-1] += time.perf_counter() - started

    PythonProgram.slips = timed


def facts(mutant: Mutant, result: Result) -> dict[str, bool]:
    findings = [finding for check in result.checks for finding in check.findings]
    places = [finding.place for finding in findings if finding.edit]
    failed = [check for check in result.checks if check.id in lost(result)]
    is_small = any(finding.label == "cannot-run" for finding in findings) and len(failed) == 1
    return {
        "near miss": is_small or bool(places) or any(check.near_miss for check in failed),
        "slip found": bool(places),
        "right line": any(at.file == mutant.file and at.line - mutant.line in (0, 1) for at in places),
    }


def report(kind: str, rows: list[dict[str, bool]]) -> None:
    near, found, placed = (sum(row[fact] for row in rows) for fact in rows[0])
    print(
        f"{kind:20} {len(rows):4} fail   {near / len(rows):4.0%} near misses   "
        f"{found / len(rows):4.0%} slips found   {placed / max(found, 1):4.0%} of those on the line"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300, help="of mutants that fail")
    parser.add_argument("--seed", type=int, default=3, help="the search was tuned on seeds 1 and 2")
    parser.add_argument("--misses", action="store_true", help="list slips that were not found or not placed")
    options = parser.parse_args()
    print(machine())
    by_kind, seconds, searches = defaultdict(list), [], []
    time_searches(seconds)
    with engine() as grader:
        for mutant in mutants(options.seed):
            seconds.append(0.0)
            files = {name: text.encode() for name, text in mutant.files.items()}
            (result,) = grader.grade_all([HandIn(Student(""), lambda files=files: files)])
            if not lost(result):
                continue
            searches.append(seconds[-1])
            by_kind[mutant.kind].append(row := facts(mutant, result))
            if options.misses and not row["right line"]:
                edits = [each.edit for check in result.checks for each in check.findings if each.edit]
                instead = f"line {edits[0].place.line}: {edits[0].text.strip()}" if edits else lost(result)
                print(
                    f"{mutant.solution}/{mutant.file}:{mutant.line} {mutant.change}\n    {instead}",
                    flush=True,
                )
            if len(searches) == options.count:
                break
    for kind, rows in sorted(by_kind.items()):
        report(kind, rows)
    report("all", [row for rows in by_kind.values() for row in rows])
    # No small edit brings back a statement of which the function has no other copy.
    report(
        "all but only one", [row for kind, rows in by_kind.items() if "only one" not in kind for row in rows]
    )
    print(f"search: median {statistics.median(searches):.3f} s, longest {max(searches):.2f} s")


if __name__ == "__main__":
    main()
