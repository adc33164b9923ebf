"""Rules about the code see what is there, however it is written, and nothing that is not."""

import pytest
from support import check_of

SETTINGS = """lab = "search"
near_miss = 0
[maze]
smallest = [2, 2]
largest = [3, 3]
[checks.it]
points = 1
call = "solve(rows, cols, maze)"
must = "match"
[checks.needs]
points = 0
of = "it"
uses = ["{0}"]
[checks.bans]
points = 0
of = "it"
avoids = ["{0}"]
"""
CELL = (
    "class Cell:\n    def visit(self, others):\n        {}\ndef solve(n, cols, maze):\n    {}\n    return n\n"
)
SOLVE = "int solve(int n, int cols, std::vector<std::string> maze) {{ {} return n; }}\n"
HEADERS = "#include <functional>\n#include <stack>\n#include <string>\n#include <vector>\n"


def python(body, above=""):
    return {"maze.py": f"{above}\ndef solve(n, cols, maze):\n    {body}\n    return n\n"}


def cpp(body, above=""):
    return {"maze.cpp": f"{HEADERS}{above}\n{SOLVE.format(body)}"}


@pytest.fixture
def verdicts(grade, described, tmp_path):
    """Whether a hand-in passes `uses`, and whether it passes `avoids`."""

    def verdicts(name, files):
        (tmp_path / "solution.py").write_text("def solve(rows, cols, maze):\n    return rows\n")
        result = grade(files, described('solution = "solution.py"\n' + SETTINGS.format(name)))
        assert check_of(result, "it").passed
        return check_of(result, "needs").passed, check_of(result, "bans").passed

    return verdicts


RECURSIVE = {
    "through map": python("go(0)", "def go(at):\n    return any(map(go, []))"),
    "through a lambda": python("go(0)", "again = lambda at: go(at)\ndef go(at):\n    return at and again(0)"),
    "on other objects": {"maze.py": CELL.format("[each.visit([]) for each in others]", "Cell().visit([])")},
    "on its parent": {"maze.py": CELL.format("others and self.parent.visit([])", "Cell().visit([])")},
    "a static method": python(
        "Solver.go(0)", "class Solver:\n    @staticmethod\n    def go(at): return at and Solver.go(0)"
    ),
    "a C++ lambda": cpp("std::function<int(int)> go = [&](int at) { return at ? go(0) : 0; }; go(1);"),
    "a lambda given itself": cpp(
        "auto go = [&](auto&& self, int at) -> int { return at ? self(self, 0) : 0; }; go(go, 1);"
    ),
    "through a macro": cpp("go(1);", "#define TRY(at) go(at)\nint go(int at) { return at ? TRY(0) : 0; }"),
    "an overload": cpp("go();", "int go(int at) { return at ? go(0) : 0; }\nint go() { return go(1); }"),
}
NOT_RECURSIVE = {
    "a list's method": {"maze.py": CELL.format("others.copy()", "Cell().copy([])").replace("visit", "copy")},
    "another class's method": {
        "maze.py": "class Door:\n    def visit(self, others):\n        return 1\n"
        + CELL.format("[each.visit([]) for each in others]", "Cell().visit([Door()])")
    },
    "a wrapped function": python(
        "go(0)", "import functools\ndef go(at): return at\ngo = functools.partial(go)"
    ),
    "a plain lambda": cpp("auto go = [&](int at) { return at; }; go(go(1));"),
}


@pytest.mark.parametrize("name", RECURSIVE)
def test_recursion_is_seen(verdicts, name):
    assert verdicts("recursion", RECURSIVE[name]) == (True, False)


@pytest.mark.parametrize("name", NOT_RECURSIVE)
def test_what_only_looks_like_recursion_is_none(verdicts, name):
    assert verdicts("recursion", NOT_RECURSIVE[name]) == (False, True)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (cpp("LinkedStack todo;", "struct LinkedStack { int top; };"), (True, True)),
        (cpp("Stack todo;", "struct Stack { int top; };"), (True, True)),
        (cpp("Stack todo;", "struct Stack { std::stack<int> inner; };"), (True, False)),
        (cpp("Haystack todo;", "struct Haystack { int top; };"), (False, True)),
    ],
)
def test_a_stack_of_the_students_own_is_a_stack_and_not_the_librarys(verdicts, files, expected):
    assert verdicts("stack", files) == expected
