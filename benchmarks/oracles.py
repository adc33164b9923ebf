"""The labs' rules stated a second time, on networkx and on mazes that the grader never makes."""

import __future__

import random
import signal
import tempfile
from contextlib import chdir
from itertools import groupby, pairwise, product
from pathlib import Path
from types import ModuleType

import networkx

COMPASS = [(1, 0), (0, -1), (-1, 0), (0, 1)]


def objection(oracle, source: str) -> str:
    """Why the source is not a valid answer; empty if it is. Only for code that has passed the grader."""

    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(30)
    try:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            # Type hints are left unread, as Python 3.14 and the grader leave them.
            compiled = compile(source, "mutant", "exec", __future__.annotations.compiler_flag)
            exec(compiled, vars(code := ModuleType("mutant")))
            oracle(code, random.Random(1))
    except Exception as error:
        return repr(error)[:300]
    finally:
        signal.alarm(0)
    return ""


def _random_tree(chance, width, height):
    start = (1, chance.randrange(1, width - 1))
    tree = {(0, start[1]), start}
    for _ in range(30 * width * height):
        row, column = chance.randrange(1, height - 1), chance.randrange(1, width - 1)
        if sum((row + down, column + across) in tree for down, across in COMPASS) == 1:
            tree.add((row, column))
    lowest = sorted(cell for cell in tree if cell[0] == height - 2)
    return tree | {(height - 1, chance.choice(lowest)[1])} if lowest else _random_tree(chance, width, height)


def wall_follower(code, chance):
    for heading, (down, across) in enumerate(COMPASS):
        assert COMPASS[code.turn_right(heading)] == (across, -down) and code.turn_right(heading) >= 0
        assert COMPASS[code.turn_left(heading)] == (-across, down) and code.turn_left(heading) >= 0
        for width, pos in product(range(3, 40), range(40, 400, 7)):
            ahead = pos + down * width + across
            assert code.wheres_ahead(pos, heading, width) == code.move_forward(pos, heading, width) == ahead
    for _ in range(300):
        width, height = chance.choice((3, 4, 5, 6, 9, 14, 25)), chance.choice((3, 4, 5, 6, 9, 14))
        tree = _random_tree(chance, width, height)
        cells = "".join(
            chance.choice('.xT!"$') if at in tree else "#" for at in product(range(height), range(width))
        )
        Path("maze").write_text(f"{width} {height}\n{' '.join(cells)}")
        assert code.load_maze("maze") == (cells, width, height), cells
        walk, facing = [min(tree)], (1, 0)
        while walk[-1] != max(tree):
            for turn in ((facing[1], -facing[0]), facing):
                if (ahead := (walk[-1][0] + turn[0], walk[-1][1] + turn[1])) in tree:
                    break
            else:
                ahead, turn = walk[-1], (-facing[1], facing[0])
            walk, facing = [*walk, ahead], turn
        route = networkx.shortest_path(
            networkx.grid_2d_graph(height, width).subgraph(tree), walk[0], walk[-1]
        )
        walk, route = ([row * width + column for row, column in path] for path in (walk, route))
        given = code.walk_maze(cells, width, height)
        assert [at for at, _ in groupby(given)] == [at for at, _ in groupby(walk)], (width, cells)
        assert code.remove_backtracking(walk) == route, walk


def _graph(grid):
    cells = [(row, column) for row, line in enumerate(grid) for column, wall in enumerate(line) if not wall]
    graph = networkx.Graph()
    graph.add_nodes_from(cells)
    for (row, column), step in product(cells, ((0, 1), (1, -1), (1, 0), (1, 1))):
        if (other := (row + step[0], column + step[1])) in graph:
            graph.add_edge((row, column), other)
    return graph


def _shortest(grid):
    try:
        return networkx.shortest_path(_graph(grid), (0, 0), (len(grid) - 1, len(grid[0]) - 1))
    except (networkx.NodeNotFound, networkx.NetworkXNoPath):
        return None


def eight_way(code, chance):
    for _ in range(1500):
        rows, columns, walls = chance.randint(1, 9), chance.randint(1, 9), chance.uniform(0.1, 0.6)
        grid = [[int(chance.random() < walls) for _ in range(columns)] for _ in range(rows)]
        best, graph = _shortest(grid), _graph(grid)
        for solver in (code.find_path, code.shortest_path):
            route = solver([row[:] for row in grid])
            assert bool(route) == bool(best), grid
            if route:
                assert (route[0], route[-1]) == (best[0], best[-1]) and len(set(route)) == len(route), grid
                assert all(graph.has_edge(*step) for step in pairwise(route)), grid
        assert not best or len(route) == len(best), grid
        picture = [
            "".join("☆" if (row, column) in (best or ()) else "□■"[wall] for column, wall in enumerate(line))
            for row, line in enumerate(grid)
        ]
        assert code.render(grid, best).replace(" ", "").replace("▲", "").split() == picture, grid
        if best:
            code.save_path(best, "route")
            assert Path("route").read_text().split() == [f"({row + 1},{column + 1})" for row, column in best]
    for rows, columns in product((1, 2, 3, 5, 8, 20, 49), repeat=2):
        made = [code.generate_maze(rows, columns) for _ in range(6)]
        for grid in made:
            assert list(map(len, grid)) == [columns] * rows and _shortest(grid), grid
            assert all(cell in (0, 1) for line in grid for cell in line), grid
        if min(rows, columns) >= 8:
            assert any(grid != made[0] for grid in made) and all(any(map(any, grid)) for grid in made)
