"""Driving programs that are played in Python, so that no compiler is needed."""

import re
from collections import deque

import pytest

from grader.api.dialogue import Dialogue
from grader.api.execution import Executable, Execution
from grader.api.program import Call, Case
from grader.api.signature import Signature
from grader.console.driving import open_console
from grader.core.model import Finding, Place, Verdict
from grader.labs.eight_way import signatures as eight_way
from grader.labs.wall_follower import signatures as wall_follower
from grader.labs.wall_follower.dialogue import script
from grader.maze.grid import Grid

WALK, ROUTE = "walk_maze", "remove_backtracking"
SAMPLES = script().samples


class Played(Executable):
    roles = ("load_maze", "solve_maze")
    has_main = False

    def __init__(self, play):
        self.play, self.batches = play, []

    def execute(self, jobs):
        self.batches.append(jobs)
        runs = []
        for job in jobs:
            run = self.play(job)
            runs.append(Execution(run) if isinstance(run, str) else run)
            if runs[-1].is_costly:
                break
        return runs


def solver(play, hand="right"):
    executable = Played(play)
    return open_console(executable, wall_follower.signatures_in("cpp", hand)), executable


def listed(case, path, wording="({},{})\n"):
    positions = case.key[path] if isinstance(path, str) else path
    return "".join(wording.format(*divmod(at, case.grid.width)) for at in positions)


def moves(case, names):
    route, width = case.key["route"], case.grid.width
    return [names[(width, -1, -width, 1).index(route[at + 1] - route[at])] for at in range(len(route) - 1)]


def like_sample(name, group="seeded", size=None):
    return Case(name, group, SAMPLES[0].grid, size or SAMPLES[0].size, SAMPLES[0].key)


def answers(console, role, cases=SAMPLES):
    return console.run([Call(role, (), case) for case in cases])


@pytest.mark.parametrize("hand", ["right", "left"])
def test_one_batch_answers_for_the_walk_and_the_route(hand):
    console, executable = solver(lambda job: listed(job.case, "walk") + listed(job.case, "route"), hand)
    cases = script(hand).samples
    for role in (WALK, ROUTE):
        assert [each.value for each in answers(console, role, cases)] == [case.key["route"] for case in cases]
    assert (len(executable.batches), console.notes, console.doubts) == (2, (), ())


def test_a_restart_runs_only_the_timed_mazes_anew():
    console, executable = solver(lambda job: listed(job.case, "route"))
    cases = [like_sample("plain"), like_sample("rung", "ladder")]
    answers(console, WALK, cases)
    console.restart()
    answers(console, WALK, cases)
    assert [job.case.id for job in executable.batches[-1]] == ["rung"]


ELSEWHERE = {
    "words": lambda case: "".join(f"go {move}\n" for move in moves(case, ["down", "left", "up", "right"])),
    "letters": lambda case: "".join(moves(case, "SWNE")),
    "chinese": lambda case: "，".join(moves(case, ["向下", "向左", "向上", "向右"])),
    "headings": lambda case: " ".join(moves(case, "0123")),
}


@pytest.mark.parametrize("name", [*ELSEWHERE, "file", "question"])
def test_a_route_that_may_be_elsewhere_gets_no_mark_and_the_walk_gets_its_own(name):
    def play(job):
        text = listed(job.case, "walk") + ELSEWHERE.get(name, lambda case: "")(job.case)
        return Execution(
            text, written={"out": b"8"} if name == "file" else {}, wanted_keys=name == "question"
        )

    console, _ = solver(play)
    assert answers(console, WALK)[0].value == SAMPLES[0].key["walk"]
    assert [each.fault.verdict for each in answers(console, ROUTE)] == [Verdict.NOT_CHECKED]
    assert [doubt.label for doubt in console.doubts] == ["route-may-be-elsewhere"]


@pytest.mark.parametrize(
    "play",
    [
        lambda job: listed(job.case, "walk", "Current position: ({},{})\n") + f"total steps:{job.case.size}",
        lambda job: "".join(f"{at}\n" for at in job.case.key["walk"]),
        lambda job: job.files["maze.txt"].decode() + listed(job.case, "walk", "({},{})\nturn left\n"),
        lambda job: Execution(listed(job.case, "walk"), wanted_keys=not job.keys.strip()),
    ],
)
def test_a_walk_that_is_plainly_not_shortened_is_no_doubt(play):
    console, _ = solver(play)
    assert (answers(console, ROUTE)[0].value, console.doubts) == (SAMPLES[0].key["walk"], ())


def test_lists_that_are_run_together_get_no_mark():
    def play(job):
        walk, route = job.case.key["walk"], job.case.key["route"]
        return listed(job.case, [at for step in walk for at in (step, route[3], route[9])], "({},{}) ")

    console, _ = solver(play)
    assert answers(console, WALK)[0].fault.verdict is Verdict.NOT_CHECKED


def test_a_path_that_jumps_is_given_as_it_was_printed():
    console, _ = solver(lambda job: listed(job.case, job.case.key["route"][:5] + job.case.key["route"][6:]))
    route = SAMPLES[0].key["route"]
    assert (answers(console, ROUTE)[0].value, console.doubts) == (route[:5] + route[6:], ())


def test_a_slow_overflow_on_a_large_maze_keeps_no_other_from_running():
    first, later = (Finding("overflow", place=Place("Maze.cpp", line)) for line in (16, 12))

    def play(job):
        if not job.halt_on_overflow:
            return listed(job.case, "route")
        return Execution("", seconds=1, fault=Finding("x", verdict=Verdict.CRASHED), misuses=[first, later])

    outcomes = answers(solver(play)[0], WALK, [like_sample(name, size=999) for name in "abc"])
    assert [(each.fault.place, each.fatal) for each in outcomes] == [(first.place, False)] * 3


def test_a_whole_program_gives_all_that_it_prints():
    played = Played(lambda job: f"{job.arguments} {job.files['m']} {job.keys}")
    console = open_console(played, [Signature("run", dialogue=Dialogue())])
    assert console.run([Call("run", ("m",), files={"m": "#"}, keys="1")])[0].value == "['m'] b'#' 1"


def search(rows, moves):
    queue, seen = deque([[(0, 0)]] if rows[0][0] == 0 else []), {(0, 0)}
    while queue:
        route = queue.popleft()
        r, c = route[-1]
        if (r + 1, c + 1) == (len(rows), len(rows[0])):
            return route
        for cell in [(r + down, c + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]:
            is_open = 0 <= cell[0] < len(rows) and 0 <= cell[1] < len(rows[0]) and not rows[cell[0]][cell[1]]
            if is_open and cell not in seen and (moves == 8 or cell[0] == r or cell[1] == c):
                seen.add(cell)
                queue.append([*route, cell])
    return []


class MenuPlayer:
    """It prints no picture, so only its behaviour shows whether it took a maze."""

    def __init__(self, moves=8, largest=49, solves=True, stale=False, before=0, after=0, choice=1):
        self.moves, self.largest, self.solves, self.stale = moves, largest, solves, stale
        self.before, self.after, self.choice = before, after, choice

    def __call__(self, job):
        numbers, out = deque(map(int, re.findall(r"\d+", job.keys))), []
        try:
            self.loop(numbers.popleft, out.append)
        except IndexError:
            return Execution("\n".join(out), wanted_keys=True)
        return "\n".join(out)

    def loop(self, read, say):
        is_first = True
        while (say("Choice?"), choice := read())[1] != 3:
            if choice != self.choice:
                say("Bad choice")
                continue
            while not 1 <= min(size := (read(), read())) <= max(size) <= self.largest:
                say("Again")
            [read() for _ in range(self.before)]
            rows = [[read() for _ in range(size[1])] for _ in range(size[0])]
            [(say("Where?"), read()) for _ in range(self.after)]
            route = search(rows, self.moves) if is_first or not self.stale else []
            if self.solves:
                say(" ".join(f"({r + 1},{c + 1})" for r, c in route) or "No way")
            say("Done")
            is_first = False


def menu(lab_moves=8, **habits):
    return open_console(Played(MenuPlayer(**habits)), eight_way.signatures_in("cpp", lab_moves))


def find(console, rows):
    grid = Grid.from_rows(rows)
    return console.run([Call("find_path", (), Case("maze", "random", grid, len(grid.cells), {}))])[0]


def test_a_menu_program_is_read_under_the_labs_moves():
    assert find(menu(), [".#", "#."]).value == [[0, 0], [1, 1]]
    four = menu(4, moves=4)
    dead = find(four, [".#", "#."])
    assert (dead.value, dead.fault, four.lacks("find_path")) == (None, None, None)
    assert (four.carries_over("find_path"), four.doubts) == (None, ())


@pytest.mark.parametrize("habits", [{"before": 4}, {"before": 1}, {"after": 4}, {"choice": 2}], ids=str)
def test_a_program_that_takes_the_maze_otherwise_gets_no_mark(habits):
    console = menu(**habits)
    reasons = {console.lacks(each.role).label for each in eight_way.signatures_in("cpp")}
    assert reasons == {doubt.label for doubt in console.doubts} == {"maze-not-taken"}
    assert console.lacks("render").verdict is Verdict.NOT_CHECKED


def test_a_program_that_takes_the_maze_and_says_nothing_of_it_is_no_doubt():
    console = menu(solves=False)
    assert (console.lacks("find_path").verdict, console.doubts) == (Verdict.MISSING, ())


def test_a_refused_size_is_told_as_such():
    console = menu(moves=4, largest=39)
    assert find(console, ["." * 40]).fault == Finding("size-refused", {"rows": 1, "columns": 40})
    missed = find(console, [".#", "#."])
    assert (missed.value, missed.fault) == (None, None)


def test_a_second_maze_that_goes_wrong_is_seen_without_a_picture():
    console = menu(stale=True)
    assert (console.carries_over("shortest_path").label, console.doubts) == ("second-maze-wrong", ())
