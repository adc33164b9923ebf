"""No wrong answer passes: grades every cosmic-ray mutant of the Python references.

A mutant that keeps full marks must satisfy an oracle that shares no code or maze with the grader. The search
for slips is off, since it changes no verdict from failed to passed.
"""

import argparse
import difflib
import itertools
import sys

import oracles
from cosmic_ray import mutating, plugins
from harness import ROOT, engine, grade_sources, lost, machine

ORACLES = {"wall-follower": oracles.wall_follower, "eight-way": oracles.eight_way}


def mutants(source: str) -> list[str]:
    found = []
    for operator in map(plugins.get_operator, plugins.operator_names()):
        if not operator.arguments():
            tries = (mutating.mutate_code(source, operator(), place) for place in itertools.count())
            found += itertools.takewhile(bool, tries)
    return [mutant for mutant in dict.fromkeys(found) if mutant != source]


def change(source: str, mutant: str) -> str:
    lines = difflib.ndiff(source.splitlines(), mutant.splitlines())
    return "  ".join(f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-")


def measure(lab: str, seeds: list[int], show_all: bool) -> int:
    source = (ROOT / "reference" / lab.replace("-", "_") / "maze.py").read_text()
    every = mutants(source)
    with engine(lab=lab, near_miss=0) as grader:
        survivors = [
            m for m, result in zip(every, grade_sources(grader, every), strict=True) if not lost(result)
        ]
    faults = {mutant: fault for mutant in survivors if (fault := oracles.objection(ORACLES[lab], mutant))}
    for seed in seeds:
        with engine(lab=lab, seed=seed, near_miss=0) as grader:
            for mutant, result in zip(survivors, grade_sources(grader, survivors), strict=True):
                if lost(result):
                    faults.setdefault(mutant, f"loses {', '.join(lost(result))} only on seed {seed}")
    print(f"{lab}: {len(every)} mutants, {len(every) - len(survivors)} lose marks,", end=" ")
    print(f"{len(survivors) - len(faults)} are valid answers, {len(faults)} pass wrongly")
    for mutant in survivors if show_all else faults:
        print(f"  {change(source, mutant)}\n      {faults.get(mutant, 'valid')}")
    return len(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lab", choices=ORACLES)
    parser.add_argument(
        "--seeds", type=int, nargs="*", default=[1, 2, 3], help="on which survivors are graded again"
    )
    parser.add_argument("--survivors", action="store_true", help="list the valid ones too")
    options = parser.parse_args()
    print(machine())
    return (
        sum(measure(lab, options.seeds, options.survivors) for lab in ORACLES if options.lab in (lab, None))
        > 0
    )


if __name__ == "__main__":
    sys.exit(main())
