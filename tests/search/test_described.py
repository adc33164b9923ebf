"""Every form of answer and every demand of a described lab, and what it says of bad settings."""

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import check_of, labels, lost

from grader.core.errors import InputError
from grader.labs.search import cases
from grader.labs.search.bounds import Bounds
from grader.labs.search.lab import SEARCH
from grader.labs.search.routes import first_flaw, is_route, maze_of
from grader.reports.drawing import draw_expected

# `route(rows)` is a shortest route from corner to corner, and `trail(rows, turns)` a walk along a wall.
HELPERS = """
import sys
def free(rows, r, c): return 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "#"
def route(rows, at=0):
    ways, seen = [[(0, 0)]], {(0, 0)}
    while ways:
        way = ways.pop(at)
        r, c = way[-1]
        if (r, c) == (len(rows) - 1, len(rows[0]) - 1): return way
        for cell in ((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)):
            if free(rows, *cell) and cell not in seen:
                seen.add(cell); ways.append(way + [cell])
    return []
def trail(rows, turns):
    way, h, steps = [(0, 0)], 0, ((1, 0), (0, -1), (-1, 0), (0, 1))
    while way[-1] != (len(rows) - 1, len(rows[0]) - 1):
        r, c = way[-1]
        h = next(k for k in [(h + t) % 4 for t in turns] if free(rows, r + steps[k][0], c + steps[k][1]))
        way.append((r + steps[h][0], c + steps[h][1]))
    return way
def letters(way):
    names = {(-1, 0): "N", (1, 0): "S", (0, -1): "W", (0, 1): "E"}
    return "".join(names[b[0] - a[0], b[1] - a[1]] for a, b in zip(way, way[1:]))
def cells(rows): return [(r, c) for r in range(len(rows)) for c in range(len(rows[0])) if free(rows, r, c)]
def mark(rows, way):
    for r, c in way: rows[r][c] = "*"
    return bool(way)
def show(rows): print("\\n".join(map("".join, rows)))
"""
SMALL = 'lab = "search"\n[maze]\nlargest = [12, 12]\n'
ASKS = '[checks.it]\npoints = 10\ncall = "solve(maze)"\n'
RUNS = 'rows = "text"\n[checks.it]\npoints = 10\n'
READS = "rows = [list(line) for line in {}.read().split()]\n"


def function(body):
    return f"{HELPERS}def solve(rows):\n    {body}\n"


# The settings, a right answer, and a wrong one with the label that leads its report.
FORMS = {
    "steps": (
        'must = "shortest"\nanswer = "steps"\ndead = -1',
        *("return len(route(rows)) - 1", "return len(route(rows)) or -1", "steps-for-cells"),
    ),
    "length": (
        'must = "shortest"\nanswer = "length"\ndead = "0"',
        *("return len(route(rows))", "return len(route(rows, -1))", "wrong-length"),
    ),
    "moves": (
        'must = "any"\nanswer = "moves NSWE"',
        *("return list(letters(route(rows, -1)))", "return letters(route(rows))[:-1]", "exit-left-out"),
    ),
    "no moves for a dead maze": (
        'must = "shortest"\nanswer = "moves NSWE"\ndead = "None"',
        *("return letters(route(rows))", 'return ""', "says-dead"),
    ),
    "cells from 1": (
        'must = "any"\nanswer = "cells"\nbase = 1',
        *("return [(r + 1, c + 1) for r, c in route(rows)]", "return route(rows)", "positions-from-zero"),
    ),
    "marks in place": (
        'must = "any"\nanswer = ["marks *", "yes-no"]',
        "return mark(rows, route(rows, -1))",
        "return bool(route(rows)) and mark(rows, cells(rows))",
        "wrong-mark",
    ),
    "marks beside a yes": (
        'must = "any"\nanswer = ["marks *", "yes-no"]',
        *("return int(mark(rows, route(rows)))", "return bool(route(rows))", "route-not-shown"),
    ),
    "marks printed": (
        'must = "shortest"\nanswer = "marks *"\ndead = "No way!"',
        'show(rows) if mark(rows, route(rows)) else print("no  way")',
        "mark(rows, route(rows)); show(rows)",
        "wrong-only-when-dead",
    ),
    "cells beside cells that were crossed off": (
        'must = "any"\nanswer = ["cells", "marks *"]',
        "way = route(rows)\n    for r, c in way: rows[r][c] = 'x'\n    return way",
        "for r, c in route(rows): rows[r][c] = 'x'",
        "another-mark",
    ),
    "cells in a dictionary": (
        'must = "any"\nanswer = "cells"',
        *("return tuple(route(rows))", "return {'found': True, 'path': route(rows)}", "other-holder"),
    ),
    "yes or no": (
        'must = "reach"\nanswer = "yes-no"',
        *("return bool(route(rows))", "return 'Yes' if route(rows) else 'No'", "words-for-yes-no"),
    ),
    "the right hand": (
        'must = "right-hand"\nanswer = "cells"',
        *("return trail(rows, (1, 0, -1, 2))", "return trail(rows, (-1, 0, 1, 2))", "leaves-the-order"),
    ),
    "the left hand": (
        'must = "left-hand"\nanswer = "steps"',
        *("return len(trail(rows, (-1, 0, 1, 2))) - 1", "return len(route(rows)) - 1", "wrong-steps"),
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_form_of_answer(grade, described, name):
    table, right, wrong, label = FORMS[name]
    grader = described(SMALL + ASKS + table)
    assert not lost(grade(function(right), grader))
    assert labels(grade(function(wrong), grader), "it")[0] == label


@pytest.mark.parametrize(
    ("table", "script"),
    [
        (
            'run = "-s {file}"\nmust = "shortest"\nanswer = "cells"\ndead = "none"',
            READS.format("open(sys.argv[2])") + "print(*route(rows) or ['None'], sep=' -> ')",
        ),
        (
            'run = ""\ninput = "1\\n{maze}\\n"\nmust = "shortest"\nanswer = "steps"\ndead = -1',
            "assert input('Choice 1 or 2: ') == '1'\n"
            + READS.format("sys.stdin")
            + "print(len(route(rows)) - 1)",
        ),
        (
            'run = ""\nmust = "any"\nanswer = "moves NSWE"',
            READS.format("sys.stdin") + "print('Route:', letters(route(rows)))",
        ),
    ],
)
def test_a_whole_program(grade, described, table, script):
    grader = described(SMALL + RUNS + table)
    assert not lost(grade(HELPERS + script, grader))
    nothing = check_of(grade("print('hello')", grader), "it")
    assert nothing.findings and not nothing.near_miss


@pytest.mark.parametrize(("answer", "is_near"), [('["marks *", "yes-no"]', True), ('"marks *"', False)])
def test_marks_left_in_dead_ends_are_a_near_miss_where_a_flood_would_not_do(
    grade, described, answer, is_near
):
    grader = described(SMALL + ASKS + f'must = "any"\nanswer = {answer}')
    search = """
def solve(rows, r=0, c=0):
    if not free(rows, r, c) or rows[r][c] == "*": return False
    rows[r][c] = "*"
    steps = ((1, 0), (0, 1), (-1, 0), (0, -1))
    return rows[-1][-1] == "*" or any(solve(rows, r + a, c + b) for a, b in steps)
"""
    result = grade(HELPERS + search, grader)
    assert (lost(result), bool(check_of(result, "it").near_miss)) == ({"it"}, is_near)


def test_match_takes_its_answers_from_the_solution(grade, described, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/maze.py").write_text(function("return sum(row.count('#') for row in rows)"))
    grader = described('solution = "own"\n' + SMALL + ASKS + 'must = "match"')
    assert not lost(grade(function("return str(rows).count('#')"), grader))
    assert labels(grade(function("return len(rows)"), grader), "it") == ["differs-from-solution"]


def test_a_mistaken_description_stops_the_run_with_the_maze(grade, described, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/maze.py").write_text(function("return route(rows)"))
    grader = described('solution = "own"\n' + SMALL + ASKS + 'must = "any"\nanswer = "cells"\nbase = 1')
    with pytest.raises(InputError, match=r"(?s)from 0, not from 1.*The maze is"):
        grade(function("return route(rows)"), grader)


CHECK = {"points": 1, "call": "f(maze)", "must": "any", "answer": "cells"}


@pytest.mark.parametrize(
    ("maze", "check", "message"),
    [
        ({"wal": "#"}, {}, "maze.wal. Did you mean wall"),
        ({"moves": 6}, {}, "maze.moves must be 4 or 8"),
        ({"wall": "##"}, {}, "maze.wall must be one character"),
        ({"open": "#"}, {}, "maze.wall and maze.open are both"),
        ({"start": "middle"}, {}, 'maze.start must be one character, "corner" or "given"'),
        ({"largest": [900, 9]}, {}, "maze.largest must be .* from 1 to 300"),
        ({"smallest": [9, 9], "largest": [5, 5]}, {}, "no less than maze.smallest"),
        ({"rows": "text", "header": "{height}"}, {}, "maze.header: there is no {height}"),
        ({"header": "{rows}"}, {}, 'Set rows = "text"'),
        ({"start": "given"}, {}, "checks.it: maze.start .* pass start"),
        ({}, {"points": None}, "checks.it.points is missing"),
        ({}, {"must": "fastest"}, "checks.it.must must be one of reach"),
        ({}, {"must": "depth-first NNSE"}, "each direction once"),
        ({}, {"call": "f(grid)"}, "checks.it.call: grid is no argument"),
        ({}, {"call": "f"}, "checks.it.call must look like"),
        ({}, {"call": "f(rows)"}, "never given the maze"),
        ({}, {"call": None}, "needs either call"),
        ({}, {"call": None, "run": ""}, 'needs maze.rows = "text"'),
        ({"rows": "text"}, {"call": None, "run": "{fiel}"}, "checks.it.run: .* Did you mean file"),
        ({}, {"answer": "path"}, "checks.it.answer must be one of"),
        ({}, {"answer": "yes-no"}, "checks.it.answer must show .* cells"),
        ({}, {"answer": "moves UD"}, "a letter each"),
        ({}, {"must": "reach"}, "checks.it.dead is missing"),
        ({}, {"must": "linear"}, "takes just points, and of"),
    ],
)
def test_a_bad_setting_is_named_with_what_would_do(maze, check, message):
    table = {key: value for key, value in (CHECK | check).items() if value is not None}
    with pytest.raises(InputError, match=message):
        SEARCH.configured({"maze": maze, "checks": {"it": table}})


@pytest.mark.parametrize(
    ("maze", "text"),
    [
        ({"start": "S", "goal": "F"}, "s.#\r\n\r\n#.F\r\n"),
        ({"start": "given", "goal": "given", "wall": 1, "open": 0}, "S,0,1\n1;0;G"),
        (
            {"rows": "text", "header": "{rows} {cols}", "wall": 1, "open": 0, "separator": " "},
            "2 3\n0 0 1\n1\t0 0",
        ),
    ],
)
def test_an_instructors_maze_file_is_read_and_written_back(tmp_path, maze, text):
    lab = SEARCH.configured({"maze": maze, "checks": {"it": CHECK | {"call": "f(maze, start, goal)"}}})
    (file := tmp_path / "own.txt").write_bytes(text.encode("utf-8-sig"))
    grid = lab.read_maze(file)
    assert lab.case_for("own", grid).key["shortest"] == [(0, 0), (0, 1), (1, 1), (1, 2)]
    file.write_text(lab.write_maze(grid))
    assert lab.read_maze(file) == grid


@st.composite
def bounds(draw):
    frame = draw(st.booleans())
    largest = tuple(draw(st.integers(2 + 2 * frame, 14)) for _ in range(2))
    goals = ["corner", "anywhere", *(["border", "anywhere-or-border"] if frame else [])]
    return Bounds(
        moves=draw(st.sampled_from([4, 8])),
        smallest=tuple(draw(st.integers(1, side)) for side in largest),
        largest=largest,
        frame=frame,
        start=draw(st.sampled_from(["corner", "anywhere"])),
        goal=draw(st.sampled_from(goals)),
        ends_differ=draw(st.booleans()),
        is_timed=False,
    )


@settings(max_examples=20)
@given(bounds(), st.integers(0, 99))
def test_cases_keep_their_bounds_and_their_answers_agree_with_networkx(bounds, seed):
    made = [*cases.fixed_cases(bounds), *cases.seeded_cases(seed, bounds)]
    assert any(case.key["shortest"] for case in made)
    for case in made[::3]:
        maze, grid, route = maze_of(case), case.grid, case.key["shortest"]
        assert all(
            a <= b <= c
            for a, b, c in zip(bounds.smallest, (grid.height, grid.width), bounds.largest, strict=True)
        )
        graph = networkx.empty_graph(
            divmod(at, grid.width) for at, cell in enumerate(grid.cells) if cell != "#"
        )
        graph.add_edges_from(
            [(cell, other) for cell in graph for other in maze.around(cell) if other in graph]
        )
        if bounds.frame:
            assert {c for c in graph if c[0] in (0, grid.height - 1) or c[1] in (0, grid.width - 1)} <= {
                *maze.goals
            }
        distance = networkx.shortest_path_length(graph, maze.start).get(maze.goals[0], -1)
        assert len(route or ()) == distance + 1
        for changed in (route, route[1:], route + route[-2:-1], route[:1] + route[2:]) if route else ():
            assert is_route(case, list(map(list, changed))) == (not first_flaw(maze, changed))


def test_a_yes_may_hold_a_denial_of_something_else(grade, described):
    grader = described(SMALL + RUNS + 'run = ""\nmust = "reach"\nanswer = "yes-no"\ndead = "Dead maze"')
    script = READS.format("sys.stdin") + "print('Found, no errors' if route(rows) else 'Dead maze')"
    assert not lost(grade(HELPERS + script, grader))


@pytest.mark.parametrize(
    "guess", ["len(cells(rows)) % 2 == 0", "len(cells(rows)) % 2 == 1", "hash(str(rows)) % 2 == 0"]
)
def test_a_guess_that_is_right_by_chance_is_no_near_miss(grade, described, guess):
    for seed in range(5):
        grader = described(f'seed = {seed}\n{SMALL}{ASKS}must = "reach"\nanswer = "yes-no"')
        assert not check_of(grade(function(f"return {guess}"), grader), "it").is_credited


@pytest.mark.parametrize(
    ("solution", "right", "wrong"),
    [
        ("set(cells(rows))", "cells(rows)[::-1]", "cells(rows) * 2"),
        ("1, {0: set(cells(rows))}", "1, {0: frozenset(cells(rows)[::-1])}", "1, {0: set(cells(rows)[1:])}"),
        ("cells(rows)", "tuple(cells(rows))", "cells(rows)[::-1]"),
    ],
)
def test_match_minds_the_order_of_a_list_and_not_of_a_set(grade, described, tmp_path, solution, right, wrong):
    (tmp_path / "solution.py").write_text(function(f"return {solution}"))
    grader = described(
        f'solution = "solution.py"\nnear_miss = 0\n{SMALL}start = "given"\n{ASKS}must = "match"'
    )
    assert not lost(grade(function(f"return {right}"), grader))
    assert lost(grade(function(f"return {wrong}"), grader)) == {"it"}


def test_much_that_is_printed_to_debug_does_not_cost_marks_made_in_place(grade, described):
    table = 'must = "any"\nanswer = ["marks *", "yes-no"]'
    grader = described(SMALL.replace("12", "30") + ASKS + table)
    body = "print('.' * 2000 * len(rows) * len(rows[0])); return mark(rows, route(rows))"
    assert not lost(grade(function(body), grader))


def test_a_report_counts_cells_as_the_task_does(grade, described):
    grader = described(SMALL + ASKS + 'must = "any"\nanswer = "cells"\nbase = 1')
    finding = check_of(grade(function("return route(rows)"), grader), "it").findings[-1]
    assert (finding.params["given"], finding.params["entrance"]) == ("(0,0)", "(1,1)")
    assert [line.split()[0] for line in draw_expected(finding.picture)[:2]] == ["1", "1"]
