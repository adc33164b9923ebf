"""How many compile errors become near misses, and how often the line that is shown is the right one.

    python benchmarks/cpp_slips.py [--count 50] [--seed 1] [--tokens] [--verbose]

The errors are a typist's: one character is dropped, doubled, swapped with the next, or given by a
neighbouring key or with the wrong shift, anywhere in the code of a solution under tests/data. That knows
nothing of C++, or of the search's own list of edits. With --tokens, a whole word or sign is dropped
instead. Only errors that the compiler refuses are kept.
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.api.program import Limits
from grader.core.model import Result, Student
from grader.core.storage import Cache
from grader.core.text import source_text
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.intake.handin import HandIn
from grader.languages.cpp.lexing import without_comments
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

SOLUTIONS = sorted((Path(__file__).parents[1] / "tests/data/solutions").glob("*-cpp-*"))
PLAIN = "1234567890-= qwertyuiop[] asdfghjkl;' zxcvbnm,./"
SHIFTED = '!@#$%^&*()_+ QWERTYUIOP{} ASDFGHJKL:" ZXCVBNM<>?'


class Typo(NamedTuple):
    files: dict[str, bytes]
    file: str
    line: int
    shown: str


def mistyped(pair: str, dice: random.Random) -> str:
    """What may come of typing these two characters, where the first goes wrong."""
    first, second = pair
    ways = [second, second, first + pair, second + first]
    for keys, others in ((PLAIN, SHIFTED), (SHIFTED, PLAIN)):
        if (at := keys.find(first)) >= 0:
            beside = (keys[max(at - 1, 0) : at] + keys[at + 1 : at + 2]).strip()
            ways += [dice.choice(beside) + second, others[at] + second]
    return dice.choice(ways)


def with_typo(text: str, dice: random.Random) -> tuple[int, str]:
    at = dice.choice([at for at, each in enumerate(without_comments(text)[:-1]) if not each.isspace()])
    return at, text[:at] + mistyped(text[at : at + 2], dice) + text[at + 2 :]


def without_token(text: str, dice: random.Random) -> tuple[int, str]:
    token = dice.choice(list(re.finditer(r"\w+|<<|>>|\S", without_comments(text))))
    return token.start(), text[: token.start()] + text[token.end() :]


def typos(grader: Grader, dice: random.Random, drops_tokens: bool) -> Iterator[Typo]:
    while True:
        folder = dice.choice(SOLUTIONS)
        files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
        (name,) = dice.choices(list(files), [len(data) for data in files.values()])
        text = source_text(files[name])
        at, changed = (without_token if drops_tokens else with_typo)(text, dice)
        files[name] = changed.encode()
        lab = grader.plugins.labs["eight-way" if folder.name.startswith("eight") else "wall-follower"]
        with closing(grader.plugins.languages["cpp"].open(files, lab, grader.sandbox, Limits())) as program:
            is_refused = any(doubt.label == "does-not-compile" for doubt in program.doubts)
        if is_refused:
            line = text.count("\n", 0, at) + 1
            was, now = (each.split("\n")[line - 1].strip() for each in (text, changed))
            yield Typo(files, name, line, f"{folder.name}/{name}:{line}\n    {was}\n    {now}")


def grade(grader: Grader, typo: Typo) -> Result:
    return grader.grade_all([HandIn(Student("student"), lambda: typo.files)])[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tokens", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="show each miss")
    options = parser.parse_args()
    found = on_line = 0
    seconds = []
    with Sandbox(can_confine()) as sandbox:
        grader = Grader(Plugins(), Assignment(), sandbox, Cache(None))
        for typo in islice(typos(grader, random.Random(options.seed), options.tokens), options.count):
            began = time.perf_counter()
            findings = [finding for check in grade(grader, typo).checks for finding in check.findings]
            seconds.append(time.perf_counter() - began)
            places = [finding.edit.place for finding in findings if finding.edit]
            if not places and findings[0].label == "cannot-run":  # no check runs the function that it lies in
                places = [finding.place for finding in findings if finding.place]
            is_on_line = any(each.file == typo.file and each.line - typo.line in (0, 1) for each in places)
            found += bool(places)
            on_line += is_on_line
            if options.verbose and not is_on_line:
                errors = [finding.params["error"] for finding in findings if "error" in finding.params]
                print(
                    typo.shown,
                    *places,
                    *errors[:1],
                    [finding.label for finding in findings[:2]],
                    sep="\n  ",
                    flush=True,
                )
    print(f"{found} of {options.count} are mended, and cost one near miss or the cheapest check")
    print(f"{on_line} of these {found} are shown on the changed line or the next")
    print(f"grading one takes a median of {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main()
