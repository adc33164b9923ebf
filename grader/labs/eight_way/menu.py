"""`grade menu`: the lab's console program."""

import argparse
import io
import re
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path
from secrets import randbits

from grader.core.catalogue import LANGUAGES, Catalogue, locale_language
from grader.core.errors import InputError
from grader.core.storage import write_whole
from grader.labs.eight_way.grids import LARGEST_SIDE, from_lists
from grader.labs.eight_way.tools import EightWayTools
from grader.maze.dice import Dice
from grader.maze.grid import Grid
from grader.maze.tools import needing_reference

_TYPE, _GENERATE, _QUIT = 1, 2, 3


def run(arguments: list[str], _plugins: object) -> int:
    parser = argparse.ArgumentParser(prog="grade menu", description="The eight-way lab's console program.")
    add = parser.add_argument
    add(
        "--search",
        choices=EightWayTools.searches,
        default=EightWayTools.searches[0],
        help="default: shortest",
    )
    add("--route", type=Path, metavar="FILE", help="write each route to this file")
    add("--seed", type=int, default=randbits(32), metavar="N", help="default: other mazes each time")
    add("--lang", choices=LANGUAGES, default=locale_language(), help="default: the locale's")
    options = parser.parse_args(arguments)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    words = Catalogue(options.lang, [Path(__file__).parent])
    tools, keyboard, dice = EightWayTools(), _Keyboard(words), Dice(options.seed, "menu")
    with needing_reference(), suppress(EOFError):
        while (choice := keyboard.choice()) != _QUIT:
            rows, columns = (keyboard.number(label, LARGEST_SIDE) for label in ("ask-rows", "ask-columns"))
            if choice == _TYPE:
                grid = keyboard.maze(rows, columns)
            else:
                grid = tools.generate(tools.algorithms[0], columns, rows, dice, dead=False)
            solution = tools.solve(grid, options.search)
            print("", *tools.console_lines(grid, solution, words), sep="\n")
            if options.route:
                try:
                    write_whole(options.route, tools.route_file(solution))
                except InputError as error:
                    print(words.say("route-not-saved", error=error))
            keyboard.pause()
    print()
    return 0


class _Keyboard:
    """Answers may come one to a line or several. The end of input raises EOFError."""

    def __init__(self, words: Catalogue) -> None:
        self._words = words
        self._typed: list[str] = []

    def _read(self, prompt: str = "") -> None:
        line = unicodedata.normalize("NFKC", input(prompt))
        self._typed = re.findall("[^\\s,;\ufeff]+", line)

    def choice(self) -> int:
        print(self._words.say("menu"))
        return self.number("ask-choice", _QUIT)

    def number(self, label: str, most: int) -> int:
        while True:
            while not self._typed:
                self._read(self._words.say(label))
            answer = self._typed.pop(0)
            if re.fullmatch("[0-9]{1,9}", answer) and 1 <= int(answer) <= most:
                return int(answer)
            self._typed.clear()
            print(self._words.say("bad-number", most=most))

    def maze(self, rows: int, columns: int) -> Grid:
        count, digits = rows * columns, ""
        print(self._words.say("ask-digits", count=count))
        while len(digits) < count:
            if not self._typed:
                self._read()
            more = "".join(self._typed)[: count - len(digits)]
            self._typed.clear()
            if more.strip("01"):
                print(self._words.say("bad-digits"))
            else:
                digits += more
        return from_lists(
            list(map(int, digits[start : start + columns])) for start in range(0, count, columns)
        )

    def pause(self) -> None:
        """What is typed instead of a bare Enter is taken as the next choice."""
        if not self._typed:
            self._read(self._words.say("press-enter") + "\n")
