"""Valid C++ that is not written as the starter is. Spellings that go together share a build."""

import pytest
from cpp_examples import HEADER, LEFT, MAIN, MAZE, STEP
from support import edited, lost

SIZES = "int mazeWidth, mazeHeight;"
ENUM = "enum Direction {DOWN, LEFT, UP, RIGHT};"
RIGHT = "heading = Direction((heading + 1) % 4);"
TURN_RIGHT, TURN_LEFT = "void TurnRight(Direction& heading)", "void TurnLeft(Direction& heading)"
AHEAD = "void WheresAhead(int pos, Direction heading, int& ahead)"
FORWARD = "void MoveForward(int& pos, Direction heading)"
LOAD, SOLVE = "bool LoadMaze(const char fname[])", "void SolveMaze()"

# In each program: a spelling's name, and then what is replaced by what.
PROGRAMS = {
    "heads": {
        "sizes in parentheses": (SIZES, "int mazeWidth(0), mazeHeight(0);"),
        "noexcept with a value": (
            *("TurnRight(Direction&)", "TurnRight(Direction&) noexcept(true)"),
            *(TURN_RIGHT, TURN_RIGHT + " noexcept(true)"),
        ),
        "two heads under ifdef": (
            TURN_LEFT,
            f"#ifdef _MSC_VER\nvoid __cdecl TurnLeft(Direction& d)\n#else\n{TURN_LEFT}\n#endif",
        ),
        "trailing return type": (AHEAD, "auto WheresAhead(int pos, Direction heading, int& ahead) -> void"),
        "name in parentheses": (FORWARD, "void (MoveForward)(int& pos, Direction heading)"),
        "void for no parameters": (SOLVE, "void SolveMaze(void)"),
        "function try block": (
            LOAD,
            LOAD + " try",
            "    return true;\n}",
            "return true;\n} catch (...) { return false; }",
        ),
        "an old draft under if 0": (ENUM, ENUM + "\n#if 0\nvoid TurnRight(Direction& d) { {\n#endif"),
        "braces in literals": ("int n = 0;", 'int n = 0; const char *a = "}{", b = \'}\', *c = R"(\n}")";'),
        "a function in a comment": (
            "int *posi;",
            "int *posi; /* void TurnLeft(Direction& d) { */ // } \\\n }",
        ),
        "digit separators": ("new int[4 *", "new int[1'000 + 4 *"),
        "an array of pointers": ("int kept = 0;", "int kept = 0; delete[] new char*[n];"),
    },
    "declarations": {
        "sizes in braces, apart": (SIZES, "static long mazeWidth{};\nunsigned short mazeHeight = {0};"),
        "typedef enum with values": (
            *(ENUM, "typedef enum { DOWN = 1, LEFT, UP, RIGHT } Direction;"),
            *(RIGHT, "heading = Direction(heading % 4 + 1);"),
            *(LEFT, "heading = Direction((heading + 2) % 4 + 1);"),
        ),
        "attribute": (TURN_RIGHT, "[[maybe_unused]] " + TURN_RIGHT),
        "a head over several lines": (
            TURN_LEFT,
            "void\nTurnLeft (\n    Direction\n    & /* out */ heading\n)",
        ),
        "const after the type": (
            *("WheresAhead(int, Direction, int&)", "WheresAhead(const int&, Direction const, int&)"),
            *(AHEAD, "void WheresAhead(int const& pos, Direction const heading, int& ahead)"),
        ),
        "a default in the prototype": (
            *("MoveForward(int&, Direction)", "MoveForward(int&, Direction, int steps = 1)"),
            *(FORWARD, "void MoveForward(int& pos, Direction heading, int steps)"),
            *(STEP, "while (steps--)" + STEP),
        ),
        "a macro that is nothing": (SOLVE, "#define API\nAPI " + SOLVE),
        "a macro that is a loop": (
            *("int Shorten()", "#define EACH(j) for (int j = 0; j < n; j++)\nint Shorten()"),
            *("    for (int j = 0; j < n; j++)\n", "    EACH(j)\n"),
        ),
        "a name in Chinese": ("kept", "保留"),
        "an overload": (
            "int n = 0;",
            "int n = 0;\nvoid TurnLeft(Direction&, int) {}\nvoid SolveMaze(int) {}",
        ),
        "a counter after its loop": ("    return true;", "    return i > 0;"),
    },
    "values": {
        "a turn that returns": (
            *("void TurnRight(Direction&)", "Direction TurnRight(Direction)"),
            *(TURN_RIGHT, "Direction TurnRight(Direction heading)", RIGHT, "return " + RIGHT),
            *("    TurnRight(heading);", "    heading = TurnRight(heading);"),
        ),
        "a pointer for a reference": (
            *("TurnLeft(Direction&)", "TurnLeft(Direction*)", "TurnLeft(heading)", "TurnLeft(&heading)"),
            *(TURN_LEFT, "void TurnLeft(Direction* d)", LEFT, "*d = Direction((*d + 3) % 4);"),
        ),
        "an alias for a position": (
            *(SIZES, SIZES + " using Position = int;"),
            *(AHEAD, "void WheresAhead(Position pos, Direction heading, Position& ahead)"),
        ),
        "a lambda": (
            *(
                "void MoveForward(int&, Direction);",
                f"auto MoveForward = [](int& pos, Direction heading) {{{STEP}}};",
            ),
            *(FORWARD, "void Unused(int& pos, Direction heading)"),
        ),
        "a string for the name": (
            *(LOAD, "bool LoadMaze(const std::string& fname)"),
            *('#include "Maze.h"', "#include <string>"),
        ),
        "C linkage": (SOLVE, 'extern "C" ' + SOLVE),
        "the enum's own type": (ENUM, "enum Direction : unsigned char {DOWN, LEFT, UP, RIGHT,};"),
    },
    "scopes": {
        "a scoped enum": (
            *(ENUM, "enum class Direction {Down, Left, Up, Right};"),
            *("DOWN", "Direction::Down", "LEFT", "Direction::Left", "UP", "Direction::Up"),
            *("RIGHT", "Direction::Right", "(heading + ", "(int(heading) + "),
        ),
        "nested namespaces": (
            *("using namespace std;", "using namespace std;\nnamespace course::lab {"),
            *(STEP + "\n}", STEP + "\n}\n}"),
        ),
        "an unnamed namespace": (SIZES, "namespace { " + SIZES + " }"),
        "inline": ("void TurnRight", "inline void TurnRight"),
        "the parameters in another order": (
            *("MoveForward(int&, Direction)", "MoveForward(Direction, int&)"),
            *(FORWARD, "void MoveForward(Direction heading, int& pos)"),
            *("MoveForward(pos, heading)", "MoveForward(heading, pos)"),
        ),
        "no line breaks": ("\n    ", " ", "\n{", "{", ";\n}\n\n", ";}"),
    },
}


def test_there_are_thirty():
    assert sum(map(len, PROGRAMS.values())) >= 30


@pytest.mark.parametrize("name", PROGRAMS)
def test_valid_cpp_earns_full_marks(grade, name):
    source = edited(MAZE, *(text for spelling in PROGRAMS[name].values() for text in spelling))
    others = {"Maze.h": HEADER, "main.cpp": MAIN} if name in ("heads", "declarations") else {}
    result = grade({"Maze.cpp": source, **others})
    assert not lost(result), [check.findings for check in result.checks if check.findings]
    assert not result.doubts
