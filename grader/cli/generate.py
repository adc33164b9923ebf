"""`grade generate`: seeded maze files."""

import argparse
import re
import sys
from pathlib import Path
from secrets import randbelow

from grader.core.errors import InputError
from grader.core.storage import write_whole
from grader.grading.plugins import Plugins
from grader.maze.dice import Dice
from grader.maze.layout import MOST_CELLS, MOST_LINES
from grader.maze.tools import Tools, choose, needing_reference, tools_by_lab

_MOST_MAZES = 9999


def run(arguments: list[str], plugins: Plugins) -> int:
    offered = tools_by_lab(plugins.labs.values())
    options = _parser(offered).parse_args(arguments)
    lab, tools = plugins.labs[options.lab], offered[options.lab]
    algorithm = choose("--algorithm", options.algorithm, tools.algorithms, lab.name)
    width, height = _size(options.size or str(tools.default_side), tools)
    targets = _targets(options.out, options.count)
    seed = randbelow(1_000_000) if options.seed is None else options.seed
    for number, target in enumerate(targets, 1):
        with needing_reference():
            grid = tools.generate(algorithm, width, height, Dice(seed, f"generate-{number}"), options.dead)
        if target:
            write_whole(target, lab.write_maze(grid).encode())
        print(f"{target}\n" if target else lab.write_maze(grid), end="")
    if options.seed is None:
        print(f"--seed {seed} makes the same again", file=sys.stderr)
    return 0


def _size(text: str, tools: Tools) -> tuple[int, int]:
    sides = re.fullmatch(r"(\d{1,9})(?:\s*[xX×*,]\s*(\d{1,9}))?", text.strip())
    if not sides:
        raise InputError(f"--size {text}: give one number, or two such as 25x15")
    first, second = int(sides[1]), int(sides[2] or sides[1])
    width, height = (second, first) if tools.rows_first else (first, second)
    if min(width, height) < tools.smallest_side:
        raise InputError(f"--size {text}: each side must be at least {tools.smallest_side}")
    if width * height > MOST_CELLS or height >= MOST_LINES:
        raise InputError(
            f"--size {text}: a maze has at most {MOST_CELLS:,} cells and {MOST_LINES - 1:,} rows"
        )
    return width, height


def _targets(out: Path | None, count: int) -> list[Path | None]:
    """None is standard output. Names are short, since the course's program has 64 bytes for one."""
    if not 1 <= count <= _MOST_MAZES:
        raise InputError(f"--count {count}: must be from 1 to {_MOST_MAZES}")
    if not out:
        if count > 1:
            raise InputError(f"--count {count}: a file holds one maze, so name a folder with --out")
        return [None]
    if count == 1 and out.suffix and not out.is_dir():
        paths = [out]
    else:
        paths = [out / f"maze-{number:0{len(str(count))}}.txt" for number in range(1, count + 1)]
    if taken := next((path for path in paths if path.is_file()), None):
        raise InputError(f"{taken}: already exists; remove it, or name another place with --out")
    return [*paths]


def _parser(offered: dict[str, Tools]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="grade generate", description="Write seeded maze files.")
    algorithms = "; ".join(f"{lab}: {', '.join(tools.algorithms)}" for lab, tools in offered.items())
    orders = "; ".join(
        f"{lab}: {'ROWSxCOLUMNS' if tools.rows_first else 'WIDTHxHEIGHT'}, default {tools.default_side}"
        for lab, tools in offered.items()
    )
    add = parser.add_argument
    add("--lab", choices=offered, default=next(iter(offered)), help="default: %(default)s")
    add("--size", metavar="N|AxB", help=f"a square, or two sides as in the lab's files ({orders})")
    add("--algorithm", metavar="NAME", help=f"default: the lab's first ({algorithms})")
    add("--count", type=int, default=1, metavar="N", help="how many mazes; default: 1")
    add("--seed", type=int, metavar="N", help="default: a new one, which is then shown")
    add("--dead", action="store_true", help="make mazes that have no route")
    add("--out", type=Path, metavar="PATH", help="a folder, or for one maze a file; default: standard output")
    return parser
