"""Any lab's signatures are bound to Python code: functions, observed arguments and whole programs."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import pluggy
import pytest
from msgspec.structs import replace

from grader.api.dialogue import Dialogue
from grader.api.outline import Import, reached_from
from grader.api.program import Call, Limits, StandIn
from grader.api.signature import Kind, Parameter, Signature
from grader.languages.python.language import Python
from grader.languages.python.outline import outline
from grader.languages.python.plugin import Hooks
from grader.languages.python.wire import Hook

SOLVE = Signature("route", (Parameter("maze", Kind.GRID), Parameter("start", Kind.CELL)), name="solve_it")
SIGNATURES = (
    SOLVE,
    replace(SOLVE, role="length"),
    replace(SOLVE, role="by_stack", name="exists", file="mazestack.py"),
    replace(SOLVE, role="by_queue", name="exists", file="mazequeue.py"),
)
SCRIPT = (Signature("program", dialogue=Dialogue()),)
PYTHON = Python()
ARGS = ([[0, 1]], [0, 0])


@pytest.fixture
def bind(grader):
    with ExitStack() as stack:

        def bind(files, signatures=SIGNATURES):
            lab = SimpleNamespace(
                signatures_for=lambda _: signatures, recursion_limit=1000, support={"given.py"}
            )
            encoded = {name: text.encode() for name, text in files.items()}
            return stack.enter_context(closing(PYTHON.open(encoded, lab, grader.sandbox, Limits())))

        yield bind


def values(program, *calls):
    return [outcome.fault or outcome.value for outcome in program.run(calls)]


def test_roles_share_a_renamed_function_and_cells_are_tuples(bind):
    program = bind({"a.py": "def SolveIt(maze, start): return start in {(0, 0)}"})
    assert values(program, Call("route", ARGS), Call("length", ARGS)) == [True, True]
    assert program.spellings["route"] == "solve_it"
    assert program.lacks("by_stack").label == "missing-function"


def test_a_role_may_be_held_to_one_file(bind):
    program = bind(
        {"MazeStack.py": "def exists(m, s): return 1", "x/maze_queue.py": "def exists(m, s): return 2"}
    )
    assert values(program, Call("by_stack", ARGS), Call("by_queue", ARGS)) == [1, 2]


def test_an_argument_and_all_output_are_observed(bind):
    source = "def solve_it(maze, start):\n    maze[0][0] = '*'\n    print('x' * 5000)\n    return object()"
    assert values(bind({"a.py": source}), Call("route", ARGS, observe=0)) == [
        [None, [["*", 1]], "x" * 5000 + "\n"]
    ]


@pytest.mark.parametrize("name", ["Stack", "queue", "heapq", "string"])
def test_a_support_module_reaches_the_students_own_modules(bind, name):
    files = {
        "given.py": "import work\ndef solve_it(maze, start): return work.bfs()",
        "work.py": f"from {name} import Mine\ndef bfs(): return Mine.size",
        f"{name}.py": "class Mine: size = 7",
    }
    program = bind(files)
    assert values(program, Call("route", ARGS, before=(Call("by_stack", ARGS),))) == [7]
    assert {each.file for each in program.outlines()} == set(files)


@pytest.mark.parametrize(
    "read",
    ["input()", "sys.stdin.read()", "sys.stdin.buffer.read().decode()", "open(0, closefd=False).read()"],
)
def test_a_whole_program_starts_afresh_with_its_arguments_keys_and_files(bind, read):
    script = (
        "import sys, counter\nif __name__ == '__main__':\n    counter.runs += 1\n"
        f"    print(counter.runs, open(sys.argv[1]).read(), {read}.strip())\n    input()\n"
    )
    program = bind({"counter.py": "runs = 0\nprint(end='')", "solver.py": script}, SCRIPT)
    calls = [Call("program", ("m.txt",), files={"m.txt": text}, keys=text * 2 + "\n") for text in "ab"]

    assert values(program, *calls) == ["1 a aa\n", "1 b bb\n"]


def test_a_whole_program_may_exit_but_not_crash(bind):
    program = bind({"a.py": "import sys\nprint(1 // int(input()))\nsys.exit('No path')"}, SCRIPT)
    ended, crashed = values(program, Call("program", (), keys="1"), Call("program", (), keys="0"))
    assert (ended, crashed.label, crashed.place.line) == ("1\nNo path\n", "exception", 2)


@pytest.mark.parametrize(
    "draw",
    [
        "numpy.random.default_rng().random()",
        "random.Random().random()",
        "random.SystemRandom().random()",
        "random.Random(time.time()).random()",
        "secrets.token_hex()",
    ],
)
def test_unseeded_generators_are_the_same_on_every_run(bind, draw):
    source = f"import {draw.partition('.')[0]}, time\ndef solve_it(maze, start): return {draw}"
    program, calls = bind({"a.py": source}), [Call("route", ARGS, seed=seed) for seed in (1, 2)]
    first = values(program, *calls)
    program.restart()
    assert values(program, *calls) == first and first[0] != first[1]


def test_pluggy_carries_the_students_functions_and_stand_ins():
    module = type(pytest)("student")
    exec("def solve(x): return None", vars(module))
    hooks = Hooks({"route": Hook("solve", ["x"], [])})
    manager = next(each for each in vars(hooks).values() if isinstance(each, pluggy.PluginManager))
    seen = []
    manager.add_hookcall_monitoring(
        lambda name, plugins, _: seen.append((name, len(plugins))), lambda *_: None
    )
    for stand_ins in ({}, {"route": StandIn()}):
        hooks.reset(stand_ins)
        hooks.adopt(module, ["route"])
        seen.append(hooks.call("route", [5]))
    assert seen == [("route", 1), None, ("route", 2), 5]


OUTLINED = """\
import networkx as nx
from collections import deque
MOVES = [STEP]
class Stack:
    def __init__(self): self.items = deque()
    def push(self, x): self.items.append(x)
def solve(maze, heapq: Hint):
    "recursion, nx"  # nx
    queue = Stack()
    def visit(cell):
        queue.push(MOVES)
        return visit(heapq)
    return visit(0)
def later(): raise NotImplementedError
def broken(a)
    return helper(a)  # nx
solve(1, 2)
"""


def test_an_outline_has_uses_but_no_comments_strings_or_locals():
    found = outline("a.py", OUTLINED)
    named = {each.name: each for each in found.definitions}
    assert found.imports == (Import("networkx", 1, "nx"), Import("collections.deque", 2, "deque"))
    assert named["solve"].uses == {"Stack": 9, "visit": 13}
    assert named["visit"].calls == {"visit": 12}
    assert named["broken"].calls["helper"] == 16 and "nx" not in named["broken"].uses
    assert [name for name in named if named[name].is_stub] == ["later"]
    reached = {each.name for _, each in reached_from("main", [found])}
    assert reached == {"__main__", "solve", "Stack", "visit", "push", "MOVES"}


@pytest.mark.parametrize(
    "junk", ["x = (\n" * 3000, "x = " + "-" * 20000 + "1\n", "x = 1" + "+1" * 20000 + "\n"], ids=len
)
def test_a_function_is_outlined_after_any_junk(junk):
    assert "solve" in [each.name for each in outline("a.py", junk + "def solve(): pass\n").definitions]


SUMMING = """\
def double(n):
    return n * 2
total = 0
for word in input().split():
    total += double(int(word))
    print(total)
print("done")
print(total)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("total = 0", "total = 1"),
        ("n * 2", "n + 2"),
        ("split():", "split()"),
        ('print("done")', '    print("done")'),
        ("    print(total)", "print(total)"),
        ('"done")\nprint(total)', '"done")'),
    ],
)
def test_a_slip_in_a_whole_program_is_mended(bind, old, new):
    calls = [Call("program", (), keys=keys) for keys in ("3 4", "5 1 7")]
    right = dict(zip(calls, values(bind({"a.py": SUMMING}, SCRIPT), *calls), strict=True))
    program = bind({"a.py": SUMMING.replace(old, new)}, SCRIPT)
    program.mend([next(program.slips(calls, lambda call, value: value == right[call]))])
    assert values(program, *calls) == list(right.values())


@pytest.mark.parametrize(
    ("given", "own", "files"), [("n + 1", "n", []), ("n", "n + 1", ["own.py"]), ("n", "(n", ["own.py"])]
)
def test_slips_are_sought_behind_a_support_module_but_not_in_it(bind, given, own, files):
    support = f"from own import f\ndef solve_it(maze, start):\n    n = f()\n    return {given}"
    program = bind({"given.py": support, "own.py": f"def f():\n    n = len('abcde')\n    return {own}"})
    edits = program.slips([Call("route", ARGS)], lambda _, value: value == 5)
    assert sorted({edit.file for edit in edits}) == files
