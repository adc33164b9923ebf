"""Declarations of every usual kind, bound to signatures that no lab has code for. Many share one build."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from grader.api.dialogue import Dialogue
from grader.api.program import Call, Case, Limits
from grader.api.signature import Kind, Parameter, Signature
from grader.core.model import Verdict
from grader.maze.grid import Grid

ROWS = ["#.##", "#..#", "##.#"]
DIGITS = [[int(cell == "#") for cell in row] for row in ROWS]
CASE = Case("oblong", "tiny", Grid.from_rows(ROWS), 12, {})
MAZE = Parameter("maze", Kind.GRID)
ENDS = (Parameter("start", Kind.CELL), Parameter("goal", Kind.CELL))
NUMBERS = tuple(Parameter(name, Kind.INTEGER) for name in ("rows", "cols", "start_row", "start_col"))
ROUTE = [[0, 1], [1, 2]]

CPP_TOP = """
#include <array>
#include <list>
#include <optional>
#include <queue>
#include <stack>
using namespace std;
const int N = 10;
#define WIDE 10
#define Pii pair<int, int>
typedef vector<vector<int> > Table;
using Rows = std::vector<std::string>;
typedef char Board[N][N];
struct Point { int x, y; };
struct Backwards { int col, row, distance; };
class Coord { public: Coord(int r, int c) : m_r(r), m_c(c) {} int r() const { return m_r; }
    int c() const { return m_c; } private: int m_r, m_c; };
struct Path { Point cells[50]; int length; };
struct Found { bool ok; vector<Point> route; };
"""
C_TOP = """
#include <stdbool.h>
#include <string.h>
typedef struct { int row, col; } Cell;
struct point { int x, y; };
typedef int Board[8][8];
"""
# Each has NAME where its name goes. These give 100 × rows + 10 × columns + whether (2, 1) is a wall.
SIZED = "{ return 100 * rows + 10 * cols + (%s); }"
CPP_GRIDS = {
    "strings": "int NAME(const vector<string>& m)"
    "{ return 100 * m.size() + 10 * m[0].size() + (m[2][1] == '#'); }",
    "alias": "size_t NAME(Rows m) { return 100 * m.size() + 10 * m[0].size() + (m[2][1] == '#'); }",
    "string_array": "int NAME(string m[], int rows, int cols)" + SIZED % "m[2][1] == '#'",
    "string_pointer": "int NAME(const string* m, int n)"
    "{ return 100 * n + 10 * m[0].size() + (m[2][1] == '#'); }",
    "fixed_rows": "int NAME(const char m[][WIDE], int rows, int cols)" + SIZED % "m[2][1] == '#'",
    "fixed_without_sizes": "int NAME(char m[][10]) { return 340 + (m[2][1] == '#'); }",
    "array_reference": "int NAME(char (&m)[N][N], int rows, int cols)" + SIZED % "m[2][1] == '#'",
    "array_typedef": "int NAME(Board m, int rows, int cols)" + SIZED % "m[2][1] == '#'",
    "row_pointers": "int NAME(const char* const m[], int rows, int cols)" + SIZED % "m[2][1] == '#'",
    "characters": "auto NAME(vector<vector<char>>& m) { return 300 + 10 * m[0].size() + (m[2][1] == '#'); }",
    "flat_text": "long NAME(const char* m, int cols, int rows)" + SIZED % "m[2 * cols + 1] == '#'",
    "one_string": "int NAME(string m) { return 340 + (m[11] == '#' && m[4] == '\\n'); }",
    "sizes_first": "int NAME(int a, int b, char** m) { return 100 * a + 10 * b + (m[2][1] == '#'); }",
    "walls_as_true": "int NAME(const vector<vector<bool>>& m) { return 340 + (m[2][1] && !m[2][2]); }",
    "out_parameter": "void NAME(Rows& m, int& count) { count = 340 + (m[2][1] == '#'); }",
    "default_depth": "int NAME(Rows& m, int depth = 7) { return 333 + depth + (m[2][1] == '#'); }",
    "overloaded": "int NAME(Rows& m, int r, int c) { return m[r][c] == '#'; }\n"
    "int NAME(Rows& m) { return 340 + NAME(m, 2, 1); }",
    "method": "class Solution { public: int NAME(Rows& m) { return 340 + (m[2][1] == '#'); } };",
    "in_namespace": "namespace lab { typedef Rows Mine; int NAME(Mine m){ return 340 + (m[2][1] == '#'); } }",
}
CPP_NUMBERS = {
    "table": "int NAME(const Table& m) { return 100 * m.size() + 10 * m[0].size() + m[2][1]; }",
    "int_pointers": "int NAME(int** m, int rows, int cols)" + SIZED % "m[2][1]",
    "flat_ints": "int NAME(const int m[], int rows, int cols)" + SIZED % "m[2 * cols + 1]",
    "flat_vector": "int NAME(vector<int> m, int width, int height)"
    "{ return 100 * height + 10 * width + m[9]; }",
    "bools": "int NAME(bool m[N][N], int rows, int cols)" + SIZED % "m[2][1]",
    "std_arrays": "int NAME(array<array<int, 9>, 9>& m, int rows, int cols)" + SIZED % "m[2][1]",
    "digit_strings": "int NAME(Rows m) { return 340 + (m[2][1] == '1'); }",
}
# Each gives its start and its goal as a route.
CPP_ROUTES = {
    "pairs": "vector<pair<int, int>> NAME(Rows m, pair<int, int> a, const Pii& b) { return {a, b}; }",
    "structs": "list<Point> NAME(Rows m, Point a, const Point* b) { return {a, *b}; }",
    "named_fields": "deque<Backwards> NAME(Rows m, Backwards a, Backwards b)"
    "{ if (a.col != 1) return {}; return {a, b}; }",
    "classes": "stack<Coord> NAME(Rows m, Coord a, Coord b)"
    "{ stack<Coord> s; s.push(a); s.push(b); return s; }",
    "four_numbers": "Table NAME(Rows m, int r, int c, int y, int x) { return {{r, c}, {y, x}}; }",
    "tuples": "queue<tuple<int, int>> NAME(Rows m, tuple<int, int> a, tuple<int, int> b)"
    "{ queue<tuple<int, int>> q; q.push(a); q.push(b); return q; }",
    "filled_vector": "bool NAME(Rows m, Point a, Point b, vector<Point>& out) { out = {a, b}; return true; }",
    "vector_pointer": "void NAME(Rows m, Point a, Point b, vector<Point>* out) { *out = {a, b}; }",
    "optional_route": "optional<vector<array<int, 2>>> NAME(Rows m, array<int, 2> a, array<int, 2> b)"
    "{ return vector<array<int, 2>>{a, b}; }",
    "with_a_flag": "pair<bool, vector<Point>> NAME(Rows m, Point a, Point b) { return {true, {a, b}}; }",
    "holder": "Path NAME(Rows m, Point a, Point b) { Path p = {{a, b}, 2}; return p; }",
    "result": "Found NAME(Rows m, Point a, Point b) { return {true, {a, b}}; }",
    "allocated": "Point* NAME(Rows m, Point a, Point b, int& length)"
    "{ length = 2; return new Point[2]{a, b}; }",
}
C_GRIDS = {
    "c_rows": "int NAME(char** m, int rows, int cols)" + SIZED % "m[2][1] == '#'",
    "c_strings": "static int NAME(const char* m[], size_t n)"
    "{ return 100 * n + 10 * strlen(m[0]) + (m[2][1] == '#'); }",
    "c_variable_length": "int NAME(int rows, int cols, char m[rows][cols])" + SIZED % "m[2][1] == '#'",
    "c_keywords": "void NAME(char m[][8], int new, int class, int* this)"
    "{ *this = 100 * new + 10 * class + 1; }",
}
C_NUMBERS = {"c_board": "int NAME(Board m, int rows, int cols)" + SIZED % "m[2][1]"}
C_ROUTES = {
    "c_buffer": "int NAME(char** m, int rows, int cols, Cell a, Cell b, Cell path[])"
    "{ path[0] = a; path[1] = b; return 2; }",
    "c_pairs": "bool NAME(char** m, int n, int k, int r, int c, int y, int x, int path[][2], int* len)"
    "{ path[0][0] = r; path[0][1] = c; path[1][0] = y; path[1][1] = x; *len = 2; return true; }",
    "c_two_arrays": "int NAME(char** m, Cell a, Cell b, int xs[], int ys[])"
    "{ xs[0] = a.row; ys[0] = a.col; xs[1] = b.row; ys[1] = b.col; return 2; }",
    "c_allocated": "struct point* NAME(char** m, struct point a, struct point b, int* count)"
    "{ struct point* p = malloc(2 * sizeof *p); p[0] = a; p[1] = b; *count = 2; return p; }",
}
OTHERS = """
bool pathExists(string m[], int rows, int cols, int sr, int sc)
    { return rows == 3 && cols == 4 && sr == 1 && sc == 2; }
int noSizes(char m[][10], int sr, int sc) { return sr == 1 && sc == 2; }
bool asPoint(Rows m, Point start) { return start.x == 1 && start.y == 2; }
string moves(Rows m) { return string("DR") + "D"; }
bool dead(Rows m, vector<Point>& route) { route.resize(3); return false; }
bool marks(char m[][10], int rows, int cols) { m[1][1] = '*'; cout << "done"; return true; }
void numbers(Table& m) { m[1][2] = 12; }
int narrow(char m[][3], int rows, int cols) { return rows; }
int leaks(Rows m) { return *new int(1); }
int overflows(char** m, int rows, int cols) { return m[0][cols + 1]; }
template <class T> int generic(T m) { return m.size(); }
int stub(Rows m) { return 0; }
int junk(Rows m) { I have no idea }
"""


def source(top, *tables):
    return top + "\n".join(text.replace("NAME", name) for table in tables for name, text in table.items())


def signatures(grids, routes):
    counts = [Signature(name, (MAZE,), Kind.INTEGER) for name in grids]
    return counts + [Signature(name, (MAZE, *ENDS)) for name in routes]


@pytest.fixture(scope="module")
def opened(grader):
    def opened(files, wanted):
        lab = SimpleNamespace(signatures_for=lambda language: tuple(wanted))
        encoded = {name: text.encode() for name, text in files.items()}
        program = grader.plugins.languages["cpp"].open(encoded, lab, grader.sandbox, Limits())
        return stack.enter_context(closing(program))

    with ExitStack() as stack:
        yield opened


@pytest.fixture(scope="module")
def programs(opened):
    cpp = source(CPP_TOP, CPP_GRIDS, CPP_NUMBERS, CPP_ROUTES)
    c = source(C_TOP, C_GRIDS, C_NUMBERS, C_ROUTES)
    return {
        False: opened({"maze.cpp": cpp}, signatures(CPP_GRIDS | CPP_NUMBERS, CPP_ROUTES)),
        True: opened({"maze.c": c}, signatures(C_GRIDS | C_NUMBERS, C_ROUTES)),
    }


@pytest.fixture(scope="module")
def others(opened):
    wanted = [
        Signature(name, (MAZE, *NUMBERS), Kind.BOOLEAN) for name in ("path_exists", "no_sizes", "as_point")
    ]
    names = (
        "moves",
        "dead",
        "marks",
        "numbers",
        "narrow",
        "leaks",
        "overflows",
        "generic",
        "stub",
        "junk",
        "absent",
    )
    return opened({"maze.cpp": CPP_TOP + OTHERS}, wanted + [Signature(name, (MAZE,)) for name in names])


def answer(program, function, *args, **options):
    (outcome,) = program.run([Call(function, args, CASE, **options)])
    return outcome.fault.label if outcome.fault else outcome.value


@pytest.mark.parametrize("name", [*CPP_GRIDS, *CPP_NUMBERS, *C_GRIDS, *C_NUMBERS])
def test_a_grid_is_passed_as_it_is_declared(programs, name):
    grid = DIGITS if name in CPP_NUMBERS | C_NUMBERS else ROWS
    assert answer(programs[name.startswith("c_")], name, grid) == 341


@pytest.mark.parametrize("name", [*CPP_ROUTES, *C_ROUTES])
def test_a_route_is_read_as_it_is_declared_and_is_no_leak(programs, name):
    program = programs[name.startswith("c_")]
    assert answer(program, name, ROWS, *ROUTE) == ROUTE
    assert program.memory_fault([[Call(name, (ROWS, *ROUTE), CASE)]]) is None


@pytest.mark.parametrize("name", ["path_exists", "no_sizes", "as_point"])
def test_sizes_may_be_left_out(others, name):
    assert answer(others, name, ROWS, 3, 4, 1, 2) is True
    assert answer(others, name, ROWS, 3, 4, 2, 1) is False


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("moves", "DRD"),
        ("dead", None),
        ("narrow", "array-too-small"),
        ("generic", "cannot-be-called"),
        ("stub", "not-written"),
        ("junk", "compile-error"),
        ("absent", "missing-function"),
    ],
)
def test_each_function_answers_for_itself(others, name, value):
    assert answer(others, name, ROWS) == value


def test_a_declaration_that_may_be_valid_is_a_doubt(others):
    assert others.lacks("generic").verdict is Verdict.NOT_CHECKED
    assert "cannot-be-called" in [doubt.label for doubt in others.doubts]


def test_an_argument_is_seen_afterwards_in_the_form_in_which_it_was_given(others):
    marked = ["#.##", "#*.#", "##.#"]
    assert answer(others, "marks", ROWS, observe=0) == [True, marked, "done"]
    assert answer(others, "marks", list(map(list, ROWS)), observe=0)[1] == list(map(list, marked))
    assert answer(others, "numbers", DIGITS, observe=0) == [None, [DIGITS[0], [1, 0, 12, 1], DIGITS[2]], ""]


@pytest.mark.parametrize(("name", "label"), [("leaks", "memory-not-freed"), ("overflows", "overflow")])
def test_a_memory_fault_names_its_line(others, name, label):
    fault = others.memory_fault([[Call(name, (ROWS,), CASE)]])
    assert fault.label == label and f" {name}(" in fault.place.code


def test_each_file_answers_for_its_own_signature(opened):
    text = "int solve(char m[][10]) { return %d + m[0][9]; }\nint main() { return 0; }"
    files = {"MazeStack.cpp": text % 1, "mazequeue.cpp": text % 2}
    names = ("stack", "queue", "list")
    program = opened(files, [Signature(n, (MAZE,), name="solve", file=f"maze{n}.cpp") for n in names])
    assert [answer(program, name, ROWS) for name in names] == [1, 2, "not-in-its-file"]


def test_a_whole_program_of_c_and_cpp_files_gets_its_arguments_and_keys(opened):
    files = {
        "main.cpp": 'extern "C" int twice(int);\nvoid show(int);\n'
        "int main(int, const char* argv[]) { int n; std::cin >> n; std::cout << argv[1]; show(twice(n)); }",
        "twice.c": "int twice(int n) { int* new = malloc(4); *new = 2 * n; return *new; }",
        "show.cpp": "void show(int n) { std::cout << n; }\nint main() { show(0); }",
    }
    program = opened(files, [Signature("run", dialogue=Dialogue())])
    assert answer(program, "run", "maze.txt", keys="21\n") == "maze.txt42"
    assert program.memory_fault([[Call("run", ("x",), CASE, keys="1\n")]]).place.file == "twice.c"
