"""The menu program that C and C++ students hand in."""

from functools import cache
from typing import Literal

from grader.api.dialogue import MazeText, MenuScript, Symbols
from grader.maze.grid import Grid


def _grid(rows: str) -> Grid:
    return Grid.from_rows(rows.split())


# These suit even a program that knows only 8 × 8 mazes and four directions.
_WINDING = _grid("...##### ##.#.... ##.#.##. ##...##. #######. ###..... ###.#### ###.....")
_SHORT_CUT = _grid("...##### ##.#.... ##.#.##. ##...##. ###.###. ###..... ###.#### ###.....")
_BLOCKED = _grid("...##### ##.#.... ##.#.##. ##...##. ######## ###..... ###.#### ###.....")

_OBLONG = _grid(".#...# .#.#.# .#.#.# ...#..")
# A search of an open maze ends with cells still waiting, which a queue or stack that is not emptied keeps.
_HALL, _SMALL_HALL = Grid(8, 8, "." * 64), Grid(2, 2, "....")

_SEQUELS = (
    (_WINDING, _SHORT_CUT),
    (_SHORT_CUT, _BLOCKED),
    (_BLOCKED, _WINDING),
    (_HALL, _BLOCKED),
    (_HALL, _OBLONG),
    (_OBLONG, _WINDING),
    (_SMALL_HALL, _grid(".# ## ..")),
    (_SMALL_HALL, _grid(".## ### ...")),
)


@cache
def script(moves: Literal[4, 8] = 8) -> MenuScript:
    """It needs a lab whose mazes may be 8 × 8 at the least."""
    return MenuScript(
        type_key="1",
        generate_key="2",
        quit_key="3",
        text=MazeText("{rows}\n{cols}", wall="1", open="0"),
        symbols=Symbols(wall="■", open="□", route="☆", frame="▲"),
        moves=moves,
        live=(_WINDING, _OBLONG),
        dead=_BLOCKED,
        sequels=_SEQUELS,
    )
