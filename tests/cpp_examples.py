"""Wall-follower submissions in C++, each a few edits away from one right program."""

from support import SUBMISSIONS, edited

from grader.grading.starters import starter_files
from grader.labs.wall_follower.lab import wall_follower

MAZE, HEADER, MAIN = (
    (SUBMISSIONS / "cpp-right-plain" / name).read_text("utf-8") for name in ("Maze.cpp", "Maze.h", "main.cpp")
)
STARTER = {name: code.decode() for name, code in starter_files(wall_follower(), "cpp").items()}
PRINT = (
    """cout << "Current position: (" << posi[j] / mazeWidth << ',' << posi[j] % mazeWidth << ')' << endl;"""
)
FREE = "    delete[] posi;\n    delete[] maze;\n"
SOLVED = 'cout << "Maze solved" << endl;'
LEFT = "heading = Direction((heading + 3) % 4);"
STEP = "    WheresAhead(pos, heading, pos);"
SHORTEN = "    int kept = 0;\n"
SOLVER = {"path", "duplicates", "any_size", "memory", "run_time"}


def maze(*edits, main=MAIN):
    return {"Maze.cpp": edited(MAZE, *edits), "Maze.h": HEADER, "main.cpp": main}


def printing(statement, *edits):
    return maze(PRINT, f"{{ int r = posi[j] / mazeWidth, c = posi[j] % mazeWidth; {statement} }}", *edits)


def drawing(mark, cell="cout << maze[p] << ' ';"):
    """The maze as loaded, then with the walk marked, then with the route."""
    draw = f"""
void Draw() {{
    for (int p = 0; p < mazeWidth * mazeHeight; p++) {{ {cell} if ((p + 1) % mazeWidth == 0) cout << endl; }}
}}
void Print(int count) {{
    string saved(maze, mazeWidth * mazeHeight);
    for (int j = 0; j < count; j++) maze[posi[j]] = {mark};
    cout << "Maze:" << endl; Draw();
    saved.copy(maze, saved.size());
}}
void Unused(int count)"""
    return maze("void Print(int count)", draw, "int length =", "Draw(); Print(n); int length =")


def without(function):
    start = MAZE.rindex(f"void {function}(")
    return MAZE[start : MAZE.index("\n}\n", start) + 3], ""


FIXED_ARRAYS = (
    *("char *maze;", "char maze[17 * 17];", "int *posi;", "int posi[17 * 17];", FREE, ""),
    *("maze = new char[mazeWidth * mazeHeight];", "", "posi = new int[4 * mazeWidth * mazeHeight];", ""),
)
QUADRATIC = (
    SHORTEN,
    "    for (int a = 0; a < n; a++) for (int b = 0; b < a; b += 2) if (posi[b] < 0) return 0;\n" + SHORTEN,
)
VISIT_COUNTS = """
    vector<int> seen(mazeWidth * (mazeHeight + 2)), listed(seen);
    int length = 0, w = mazeWidth;
    for (int j = 0; j < n; j++) seen[posi[j] + w]++;
    for (int j = 0; j < n; j++) {
        int p = posi[j] + w;
        bool beside = seen[p - 1] == 1 || seen[p + 1] == 1 || seen[p - w] == 1 || seen[p + w] == 1;
        if ((seen[p] == 1 || beside) && !listed[p]++) posi[length++] = p - w;
    }
    return length;
"""
WALK_FIRST = ("int length =", "Print(n); int length =")
NEW_LOADER = (
    "bool LoadMaze(const char fname[])",
    """bool LoadMaze(const char fname[]) { return !!(ifstream(fname) >> mazeWidth >> mazeHeight >> maze[0]); }
    bool LoadAny(const char fname[])""",
)

# The files, the checks that they lose, and a label that must be among the findings.
MISTAKES = {
    "walk-in-array-of-cells": (maze("4 * mazeWidth", "mazeWidth"), {"any_size"}, "walk-longer-than-cells"),
    "limit-of-400": (
        maze(
            "        posi[n++] = pos;",
            '        posi[n++] = pos; if (n >= 400) { cout << "array too small\\n"; abort(); }',
        ),
        {"any_size"},
        "fixed-path-length",
    ),
    "nothing-freed": (maze(FREE, ""), {"memory"}, "memory-not-freed"),
    "delete-for-new-array": (maze("delete[] maze", "delete maze"), {"memory"}, "wrong-delete"),
    "double-free": (maze(FREE, FREE + "    delete[] maze;\n"), {"memory"}, "double-free"),
    "one-byte-too-few": (
        maze("    return true;", "    maze[mazeWidth * mazeHeight] = 0;\n    return true;"),
        {"memory"},
        "overflow",
    ),
    "realloc-one-too-few": (
        maze(
            *("posi = new int[4 * mazeWidth * mazeHeight];", "", "delete[] posi", "free(posi)"),
            *(
                "posi[n++] = pos;",
                "posi = (int*)realloc(posi, (n + 2) * sizeof(int)); posi[n + 2] = 0; posi[n++] = pos;",
            ),
        ),
        {"memory"},
        "overflow",
    ),
    "crash-after-the-route": (
        maze(FREE, FREE + "    posi = 0; posi[0] = 1;\n"),
        {"memory"},
        "invalid-address",
    ),
    "backtracking-not-removed": (maze("= Shorten()", "= n"), {"duplicates"}, "backtracking-not-removed"),
    "visit-counts": (
        maze(SHORTEN, VISIT_COUNTS + SHORTEN, *WALK_FIRST),
        {"duplicates"},
        "shortcut-needs-lattice",
    ),
    "skipped-not-popped": (
        maze("kept--;", "continue;", *WALK_FIRST),
        {"duplicates"},
        "skipped-instead-of-popped",
    ),
    "only-a-path-that-jumps": (maze("kept--;", "continue;"), {"duplicates"}, "skipped-instead-of-popped"),
    "exit-left-out": (
        maze("Print(length)", "Print(length - 1)", *WALK_FIRST),
        {"duplicates"},
        "exit-left-out",
    ),
    "main-calls-a-new-loader": (
        maze(
            *NEW_LOADER,
            main=edited(MAIN, "LoadMaze", "LoadAny", "int main", "bool LoadAny(const char[]);\nint main"),
        ),
        {"load_maze"},
        "run-through-main",
    ),
    "missing-file-accepted": (
        maze("return false;", "return true;"),
        {"load_maze"},
        "missing-file-not-refused",
    ),
    "loader-needs-packed-rows": (
        maze(
            "for (int i = 0; i < mazeWidth * mazeHeight; i++)\n        ifs >> maze[i];",
            "for (int i = 0; i < mazeHeight; i++) "
            "{ string row; ifs >> row; row.copy(maze + i * mazeWidth, mazeWidth); }",
        ),
        {"load_maze"},
        "depends-on-layout",
    ),
    "turn-left-wrong-for-one-heading": (
        maze(LEFT, "heading = heading == DOWN ? LEFT : Direction(heading - 1);"),
        {"turn_left"},
        "one-heading-wrong",
    ),
    "turn-left-turns-right": (maze(LEFT, "TurnRight(heading);"), {"turn_left"}, "turns-right-instead"),
    "wrong-step-that-also-records-the-walk": (
        maze(
            *("        posi[n++] = pos;\n", "", "    posi[n++] = pos;\n", ""),
            *("    FindEntrance(pos);", "    FindEntrance(pos);\n    posi[n++] = pos;"),
            *(STEP, "    pos += 2;\n    posi[n++] = pos;"),
        ),
        {"move_forward"},
        "stand-in-used",
    ),
    "other-parameters": (
        maze(
            *(
                "MoveForward(int&",
                "MoveForward(int span, int&",
                "MoveForward(pos",
                "MoveForward(mazeWidth, pos",
            ),
            *(STEP, "    pos += heading == DOWN ? span : heading == UP ? -span : heading == LEFT ? -1 : 2;"),
        ),
        {"move_forward"},
        "stand-in-used",
    ),
    "declaration-that-does-not-fit": (
        maze(
            *("TurnLeft(Direction&", "TurnLeft(int, int, Direction&"),
            *("TurnLeft(heading)", "TurnLeft(0, 0, heading)"),
        ),
        {"turn_left"},
        "wrong-declaration",
    ),
    "junk-in-a-head": (
        maze("void TurnLeft(Direction& heading)", "void TurnLeft(the way we face)"),
        {"turn_left"},
        "compile-error",
    ),
    "error-in-a-function-that-never-runs": (
        maze(
            "int Shorten()", "void Debug() { no idea at all }\nint Shorten()", SOLVED, "if (n < 0) Debug();"
        ),
        {"turn_right"},
        "cannot-run",
    ),
    "prose-outside-every-function": (
        maze("enum Direction", "Name: Li Ming, 2024 / 17\n\n@class <two.cs>\nenum Direction"),
        {"turn_right"},
        "cannot-run",
    ),
    "huge-fixed-arrays": (
        maze(*FIXED_ARRAYS, "maze[17 * 17]", "maze[1000000]", "posi[17 * 17]", "posi[4000000]"),
        {"any_size", "memory"},
        "fixed-storage",
    ),
    "only-the-walk-in-a-huge-array": (
        maze("new int[4 * mazeWidth * mazeHeight]", "new int[1 << 20]"),
        {"any_size"},
        "fixed-storage",
    ),
    "turn-left-by-value": (maze("TurnLeft(Direction&", "TurnLeft(Direction"), {"turn_left"}, "does-not-turn"),
    "turn-left-missing": (maze(*without("TurnLeft")), {"turn_left"}, "missing-function"),
    "width-fixed-at-17": (
        maze("ahead = pos + mazeWidth", "ahead = pos + 17", "ahead = pos - mazeWidth", "ahead = pos - 17"),
        {"wheres_ahead"},
        "width-fixed-at-17",
    ),
    "solver-is-junk": (maze("= Shorten();", "= what goes here"), SOLVER, "compile-error"),
    "fixed-arrays": (maze(*FIXED_ARRAYS), {"any_size", "memory", "run_time"}, "overflow"),
    "quadratic": (maze(*QUADRATIC), {"run_time"}, "cost-grows-too-fast"),
    "endless-loop": (
        maze("    FindEntrance(pos);", "    FindEntrance(pos);\n    while (pos >= 0) {}"),
        SOLVER,
        "out-of-time",
    ),
    "prints-nothing": (maze("Print(length);", ""), SOLVER, "prints-no-path"),
    "walk-drawn-as-the-route": (
        {"Maze.cpp": edited(drawing("'*'")["Maze.cpp"], "= Shorten()", "= n")},
        {"duplicates"},
        "only-neighbouring-repeats-removed",
    ),
    "starter": (
        STARTER,
        {"turn_right", "turn_left", "wheres_ahead", "move_forward", "load_maze"} | SOLVER,
        "not-written",
    ),
}

STEPS = {
    "Maze1.cpp": edited(MAZE, *FIXED_ARRAYS, "= Shorten()", "= n"),
    "Maze2.cpp": edited(MAZE, *FIXED_ARRAYS),
    "Maze3.cpp": edited(MAZE, FREE, ""),
    "Maze4.cpp": edited(MAZE, "delete[] maze", "delete maze"),
    "Maze5.cpp": MAZE,
}
CHINESE = printing('cout << "当前位置：（" << r << "，" << c << "）" << endl; // 输出結果許\n')["Maze.cpp"]
VECTORS = (
    *("char *maze;", "vector<char> maze;", "int *posi;", "vector<int> posi;", FREE, ""),
    *("maze = new char[mazeWidth * mazeHeight];", "maze.resize(mazeWidth * mazeHeight);"),
    *("posi = new int[4 * mazeWidth * mazeHeight];", "", "posi[n++] = pos;", "posi.push_back(pos); n++;"),
)

# Deviations that do not get in each other's way share an example, since each costs a build.
HARMLESS = {
    "only-maze3-with-stdafx-and-pause": {
        "Maze3.cpp": '#include "stdafx.h"\n' + edited(MAZE, SOLVED, 'system("pause"); cin.get(); getchar();')
    },
    "header-in-other-case-and-main-inside": {
        "maze.h": HEADER,
        "lab1.cpp": MAZE
        + edited(MAIN, "int main", "void main", "return 1", "return", "return 0", 'system("pause")'),
    },
    "main-includes-the-source": {
        "maze.cpp": MAZE,
        "main.cpp": edited(MAIN, '"Maze.h"', '"D:\\lab\\Maze.cpp"'),
    },
    "five-steps-beside-the-starter": STEPS | {f"lab/{name}": text for name, text in STARTER.items()},
    "bits-memset-malloc-and-variable-length-array": maze(
        *("#include <iostream>\n#include <fstream>", "#include <bits/stdc++.h>"),
        *(
            "new char[mazeWidth * mazeHeight];",
            "(char*)malloc(mazeWidth * mazeHeight); memset(maze, 0, mazeWidth);",
        ),
        *("posi = new int[4 * mazeWidth * mazeHeight];", "int all[4 * mazeWidth * mazeHeight]; posi = all;"),
        *(FREE, "free(maze); bitset<8> unusual;"),
    ),
    "gbk-crlf-and-chinese-labels": {"迷宫.cpp": CHINESE.replace("\n", "\r\n").encode("gbk")},
    "utf-16-from-visual-studio": {
        "Maze.cpp": (
            "#include <windows.h>\n#include <conio.h>\n"
            + edited(
                CHINESE,
                SOLVED,
                "SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), 7); Sleep(500); _getch();"
                "for (DWORD from = GetTickCount(); GetTickCount() - from < 500;) {}"
                'char hex[9]; if (strcmp(itoa(255, hex, 16), "ff")) abort();',
            )
        ).encode("utf-16")
    },
    "walk-then-route-with-text-and-totals": printing(
        'printf("step %d: current position: (%d, %d) of %d\\n", j, r, c, count);',
        *WALK_FIRST,
        "total steps:",
        "entrance (0,0), total steps:",
    ),
    "route-only-on-a-grid-after-other-grids": drawing("'*'"),
    "move-forward-calls-wall": maze(
        "    WheresAhead(pos, heading, pos);",
        "    int next; WheresAhead(pos, heading, next); if (!Wall(next)) pos = next;",
    ),
    "move-forward-needs-the-solvers-array": maze(
        "        posi[n++] = pos;\n", "", STEP, "    posi[n++] = pos;\n" + STEP
    ),
    "global-vectors-and-exit": maze(*VECTORS, SOLVED, "vector<int> local(9); exit(0);"),
    "main-frees-and-names-the-file": maze(
        FREE,
        "}\nvoid Free() {\n" + FREE,
        main='#include "Maze.h"\nvoid Free();\n'
        'int main() { LoadMaze("C:\\\\maze1.txt"); SolveMaze(); Free(); }',
    ),
    "asks-before-it-prints": maze("Print(length);", "char yes; cin >> yes; if (yes == 'y') Print(length);"),
    "logs-turns-and-waits-before-it-frees": maze(
        *(
            "TurnLeft(heading);",
            '{ printf("blocked at (%d,%d)\\n", pos / mazeWidth, pos % mazeWidth); TurnLeft(heading); }',
        ),
        *(FREE, "    char key; cin >> key;\n" + FREE),
    ),
    "grows-by-realloc-and-pauses-at-every-step": printing(
        'printf("(%d,%d)\\n", r, c); getch();',
        *("posi = new int[4 * mazeWidth * mazeHeight];", "", "delete[] posi", "free(posi)"),
        *("posi[n++] = pos;", "posi = (int*)realloc(posi, ++n * sizeof(int)); posi[n - 1] = pos;"),
    ),
    "header-declares-another-parameter": {"Maze.cpp": MAZE, "Maze.h": edited(HEADER, "const char", "char")},
    "flat-positions-and-totals": printing('cout << "Current position: " << r * mazeWidth + c << endl;'),
    "main-prints-the-route": maze(
        "    int length = Shorten();",
        "    Print(n);\n}\nvoid Route() {\n    int length = Shorten();",
        main=edited(MAIN, "SolveMaze();", "SolveMaze(); void Route(); Route();"),
    ),
    "globals-named-like-the-library": maze(
        "int n = 0;",
        "int n = 0, count, data, size, queue[4], map, index, y1;",
        SOLVED,
        "count = data = size = queue[0] = map = index = y1 = 0;",
    ),
    "written-for-c++98": maze(
        "int n = 0;", "int n = 0, move[4];", SOLVED, "move[0] = 1;", "!ifs.good()", "ifs == NULL"
    ),
    "other-names-and-order-of-headings": maze(
        *("{DOWN, LEFT, UP, RIGHT}", "{UP, RIGHT, DOWN, LEFT}", "void Turn", "static void Turn"),
        *("TurnLeft", "turn_left", "TurnRight", "turnRight"),
    ),
    "functions-in-a-second-file": {
        "src/Maze.cpp": edited(MAZE, *without("TurnLeft"), "enum Direction {DOWN, LEFT, UP, RIGHT};", ""),
        "src/turns.cpp": f'#include "Maze.h"\nvoid TurnLeft(Direction& heading) {{ {LEFT} }}',
        "include/Maze.h": "enum Direction {DOWN, LEFT, UP, RIGHT};\n" + HEADER,
        "cmake-build-debug/CMakeFiles/id.cpp": "int main() {}",
    },
}
