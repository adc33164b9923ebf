import pytest
from support import ROOT, SUBMISSIONS, check_of, edited, labels, lost

from grader.core.model import Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.starters import starter_files
from grader.labs.eight_way.lab import eight_way
from grader.settings.assignment import Assignment

TEXTBOOK = (SUBMISSIONS / "cpp-eight-way-textbook" / "migong.cpp").read_text("utf-8")
PRINT = 'printf("(%d,%d)\\n", queue[k].row + 1, queue[k].col + 1);'
SAVE = 'fprintf(fp, "(%d,%d)\\n", queue[k].row + 1, queue[k].col + 1);'
BOUNDS = "if (r < 0 || r >= m || c < 0 || c >= n) continue;"
SEARCH = "int last = search();"
SURE_GENERATOR = (
    "while (search() < 0)",
    "while (0); for (int i = 0; i < m; i++) maze[i][0] = 0; for (int j = 0; j < n; j++) maze[m - 1][j] = 0",
)
GROWING_QUEUE = """;
struct { std::vector<point> all;
 point& operator[](size_t i) { all.resize(std::max(all.size(), i + 1)); return all[i]; } } queue;
"""
SEARCHES = {"find_path", "shortest_path"}
EVERYTHING = SEARCHES | {"generate", "dead_maze", "render", "save_path", "run_time"}


def textbook(*edits):
    return {"migong.cpp": edited(TEXTBOOK, *edits)}


def handed_in(name):
    return {"maze.cpp": (ROOT / "tests/data/menu-programs" / f"{name}.cpp").read_bytes()}


def findings(result):
    return [*result.notes, *(finding for check in result.checks for finding in check.findings)]


HARMLESS = {
    "bare-pairs-after-numbered-rows-and-asks-to-go-on": textbook(
        *(PRINT, 'printf("%d %d\\n", queue[k].row + 1, queue[k].col + 1);', '"\\n▲"', '"\\n%2d ▲", i + 1'),
        *("while (getchar() != '\\n');", "char again; scanf(\" %c\", &again); if (again != 'y') break;"),
    ),
    "reference": {"maze.cpp": (ROOT / "reference/eight_way_cpp/maze.cpp").read_bytes()},
    "gbk-in-c": {
        "迷宫.c": edited(
            TEXTBOOK,
            "int m, n;",
            'int m, n; char wall[3] = "■";',
            "int choice;",
            "int choice, *p = malloc(4);",
            "int main",
            "void main",
            "point p =",
            "struct point p =",
        ).encode("gbk")
    },
    "from-0-on-one-line-with-the-ends-named": textbook(
        *(PRINT, 'printf("[%d, %d]%s", queue[k].row, queue[k].col, k ? " <- " : "\\n");'),
        *(SAVE, 'fprintf(fp, "%d %d\\n", queue[k].row, queue[k].col);', "path.txt", "D:/lab/path.txt"),
        *(SEARCH, SEARCH + 'printf("from [0, 0] to [%d, %d]\\n", m - 1, n - 1);', "此迷宫无解", "No way out"),
    ),
    "logs-its-search-in-a-main-with-try": textbook(
        *(
            "point p = queue[head];",
            'point p = queue[head]; printf("visit (%d,%d)\\n", p.row + 1, p.col + 1);',
        ),
        *("int main()", "int main() try", "!= '\\n');\n    }\n}", "!= '\\n');\n    }\n} catch (...) {}"),
    ),
    "packed-rows-and-lettered-ends": textbook(
        'for (int j = 0; j < n; j++) scanf("%d", &maze[i][j]);',
        '{ char row[60] = ""; scanf("%s", row); for (int j = 0; j < n; j++) maze[i][j] = row[j] == 49; }',
        "printf(maze[i][j] == 1 ?",
        'printf(i + j == 0 ? "S" : i + j == m + n - 2 ? "E" : maze[i][j] == 1 ?',
    ),
}
MISTAKES = {
    "square-grids-only": (
        textbook("c >= n) continue", "c >= m || c >= n) continue", *SURE_GENERATOR),
        {"shortest_path"},
        "square-grids-only",
    ),
    "wall-on-entrance-ignored": (
        textbook("if (maze[0][0] == 1) return -1;", ""),
        {"dead_maze"},
        "wall-on-entrance-ignored",
    ),
    "no-answer-for-one-cell": (
        textbook(SEARCH, "int last = m * n > 1 ? search() : -1;"),
        {"shortest_path"},
        "no-answer-for-one-cell",
    ),
    "four-directions-only": (
        textbook("d < 8; d++", "d < 8; d += 2"),
        SEARCHES | {"run_time"},
        "four-directions-only",
    ),
    "queue-of-512": (textbook("queue[N * N]", "queue[512]", *SURE_GENERATOR), {"shortest_path"}, "overflow"),
    "wall-on-exit-ignored": (
        textbook("if (maze[r][c] == 1 ||", "if ((maze[r][c] == 1 && r + c < m + n - 2) ||"),
        {"dead_maze"},
        "wall-on-exit-ignored",
    ),
    "calls-every-maze-dead": (
        textbook(SEARCH, "int last = -1;"),
        EVERYTHING - {"generate"},
        "misses-the-route",
    ),
    "marks-kept-for-the-next-maze": (
        textbook(
            "seen[i][j] = 0;",
            "if (choice == 2) seen[i][j] = 0;",
            "int m, n;",
            "int m, n, choice;",
            "    int choice;\n",
            "",
            *SURE_GENERATOR,
        ),
        SEARCHES,
        "second-maze-wrong",
    ),
    "only-8-by-8": (
        textbook(SEARCH, "int last = m == 8 && n == 8 ? search() : -1;"),
        SEARCHES | {"run_time"},
        "only-8-by-8",
    ),
    "one-cell-too-few": (
        textbook("k >= 0; k = queue", "k > 0; k = queue"),
        {"shortest_path"},
        "entrance-left-out",
    ),
    "walks-off-the-grid": (
        textbook(BOUNDS, "if (r < 0 || r > m || r >= N || c < 0 || c >= n) continue;", *SURE_GENERATOR),
        {"shortest_path", "run_time"},
        "walks-off-the-grid",
    ),
    "wrong-cell-marked": (
        textbook(
            *(
                "queue[N * N];",
                GROWING_QUEUE,
                "seen[r][c] = 1;",
                "seen[p.row][p.col] = 1;",
            ),
            *SURE_GENERATOR,
        ),
        {"run_time"},
        "search-explodes",
    ),
    "depth-first": (
        textbook(
            "point p = queue[head];",
            "if (head) { point t = queue[head]; queue[head] = queue[tail - 1]; "
            "queue[tail - 1] = t; }\npoint p = queue[head];",
        ),
        {"shortest_path", "run_time"},
        "valid-but-not-shortest",
    ),
    "generator-may-give-a-dead-maze": (
        textbook("while (search() < 0)", "while (0)"),
        {"generate"},
        "route-not-guaranteed",
    ),
    "generator-opens-the-wrong-cell": (
        textbook(
            "maze[m - 1][n - 1] = 0;",
            "for (int i = 0; i < m; i++) maze[i][0] = 0;for (int j = 0; j < n - 1; j++) maze[m - 1][j] = 0;",
            "while (search() < 0)",
            "while (0)",
        ),
        {"generate"},
        "exit-not-opened",
    ),
    "route-not-drawn": (textbook("col] = 3;", "col] = 0;"), {"render"}, "picture-misses-route"),
    "no-file": (
        textbook('fopen("path.txt", "w")', 'fopen("/dev/null", "w")'),
        {"save_path"},
        "no-file",
    ),
    "file-lacks-the-entrance": (textbook(SAVE, "if (k) " + SAVE), {"save_path"}, "file-too-short"),
    "starter": (
        starter_files(eight_way(), "cpp"),
        EVERYTHING,
        "prints-no-path",
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_right_program_earns_full_marks(grade, name):
    result = grade(HARMLESS[name])
    assert (result.lab, lost(result), result.review) == ("eight-way", set(), False), findings(result)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_loses_exactly_its_checks(grade, name):
    files, checks, label = MISTAKES[name]
    result = grade(files)
    assert lost(result) == checks, findings(result)
    assert label in [finding.label for finding in findings(result)]
    assert all(check.verdict.graded for check in result.checks)


def test_a_queue_that_is_never_emptied_costs_the_searches(grade):
    result = grade(handed_in("stale-queue"))
    assert lost(result) <= SEARCHES
    assert labels(result, "shortest_path") == ["second-maze-wrong"]
    assert check_of(result, "shortest_path").findings[0].params["second"] == "01/11/00"


@pytest.mark.parametrize("name", ["no-menu", "ends-typed"])
def test_a_program_for_other_input_gets_no_mark(grade, name):
    result = grade(handed_in(name))
    assert {check.verdict for check in result.checks} == {Verdict.NOT_CHECKED}
    assert [doubt.label for doubt in result.doubts] == ["maze-not-taken"]


def test_four_directions_and_a_limit_are_both_told_unless_the_lab_sets_them(grade, grader):
    files = handed_in("four-ways-limit-39")
    assert {"four-directions-only", "size-refused"} <= set(labels(grade(files), "shortest_path"))
    variant = Assignment("eight-way", options={"moves": 4, "largest": 39})
    result = grade(files, Grader(grader.plugins, variant, grader.sandbox, Cache(None)))
    assert (lost(result), result.review) == (set(), False), findings(result)


def test_a_route_that_cannot_be_read_is_left_for_the_instructor(grade):
    result = grade(textbook(PRINT, "putchar(97 + queue[k].row);", '☆");', '☆☆");'))
    assert result.review
    assert {check.id for check in result.checks if check.verdict is Verdict.NOT_CHECKED} >= SEARCHES
