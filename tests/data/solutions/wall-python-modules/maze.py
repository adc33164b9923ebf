"""Wall-follower lab: entry point.

compass.py  headings and movement
mazefile.py reading maze files
follower.py the right-hand walk
shortcut.py the direct route
"""
import argparse
import logging

from compass import DOWN, LEFT, RIGHT, UP, move_forward, turn_left, turn_right, wheres_ahead
from follower import walk_maze
from mazefile import load_maze
from shortcut import remove_backtracking

__all__ = [
    "DOWN", "LEFT", "UP", "RIGHT", "turn_right", "turn_left", "wheres_ahead",
    "move_forward", "load_maze", "walk_maze", "remove_backtracking",
]


def main():
    parser = argparse.ArgumentParser(description="Solve a maze by following the wall.")
    parser.add_argument("file", nargs="?", default="maze1.txt")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    logging.basicConfig(level=logging.DEBUG if args.verbose else logging.WARNING)

    try:
        cells, width, height = load_maze(args.file)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    walk = walk_maze(cells, width, height)
    route = remove_backtracking(walk)
    for pos in route:
        print("Current position: (%d,%d)" % divmod(pos, width))
    print("total steps:%d" % len(walk))
    print("directory steps:%d" % len(route))
    print("Maze solved")


if __name__ == "__main__":
    main()
