"""The outline of C and C++, and the choice among drafts. Nothing here is compiled."""

import pytest
from cpp_examples import MAZE, STARTER, STEPS
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api.outline import reached_from
from grader.api.program import StandIn
from grader.labs.wall_follower.signatures import signatures_in
from grader.languages.cpp import lexing, mending, parser
from grader.languages.cpp.interface import Interface
from grader.languages.cpp.language import Cpp
from grader.languages.cpp.lexing import as_compiled
from grader.languages.cpp.source import Source, read_sources
from grader.languages.cpp.syntax import ParserInput
from grader.languages.cpp.units import Candidates

SIGNATURES = signatures_in("cpp")
SEARCH = """#include <queue>
#include <stack>
struct Frontier { std::stack<int> cells; void add(int cell) { cells.push(cell); } };
int solve(int maze, int depth) { return depth ? solve(maze, depth - 1) : 0; }
int wrap(int maze, int depth) { return depth; }
int wrap(int maze) {
    // a queue would do
    int queue = 0;
    Frontier open;
    puts("recursion: wrap(1)");
    return wrap(maze, queue);
}
bool todo() { return false; }
"""


def encoded(files):
    return {name: text.encode() for name, text in files.items()}


def test_an_outline_holds_what_the_code_uses_and_not_what_it_says(grader):
    (source,) = read_sources(encoded({"maze.cpp": SEARCH}), Cpp.suffixes, grader.sandbox)
    outline = source.outline
    assert [(each.module, each.line) for each in outline.imports] == [("queue", 1), ("stack", 2)]
    uses = {name: line for _, each in reached_from("wrap", [outline]) for name, line in each.uses.items()}
    assert uses["stack"] == 3 and "queue" not in uses
    assert [each.name for each in outline.definitions if each.name in each.calls] == ["solve"]
    assert [each.name for each in outline.definitions if each.is_stub] == ["todo"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("#ifdef _WIN32\na\n#elif defined(MINE) && !defined(OTHER)\nb\n#else\nc\n#endif\nd", "b d"),
        ("#if 0\n#if 1\na\n#else\nb\n#endif\n#else\nc\n#endif", "c"),
        ("#ifndef MINE\n#define MINE\na\n#endif\n#ifndef MINE\nb\n#endif", "a"),
    ],
)
def test_only_the_branches_that_are_compiled_are_read(text, kept):
    assert as_compiled(text, {"MINE"}).split() == kept.split()


@pytest.mark.parametrize("pasted", ["/*%s*/", "//%s\n"])
def test_a_long_comment_is_no_trouble(grade, pasted):
    result = grade({"Maze.cpp": MAZE.replace("int n = 0;", "int n = 0;" + pasted % ("(1,2) -> " * 9000))})
    assert not any(check.findings for check in result.checks)


@settings(max_examples=60)
@given(st.integers(0, len(MAZE)), st.integers(0, 40), st.text("{}()\"'/*#\\\n;<ab墙", max_size=8))
def test_no_source_breaks_the_reader_or_moves_a_line(at, cut, inserted):
    text = MAZE[:at] + inserted + MAZE[at + cut :]
    source = Source(0, "Maze.cpp", text)
    source.syntax = parser.parse(ParserInput(as_compiled(source.with_directives, ()), source.macros))
    interface = Interface(Candidates([source], SIGNATURES).project("Maze.cpp"), SIGNATURES)
    stand_ins = {
        role: StandIn(((0, 0, 0),) * 4)
        for role in ("turn_left", "move_forward")
        if interface.can_stand_in(role)
    }
    changes = [
        *interface.plan(stand_ins, ()).changes[source],
        *mending.usual_changes(source, [source], False),
    ]
    assert lexing.changed(source.code, changes).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("files", "chosen", "in_doubt"),
    [
        (STEPS, "Maze5.cpp", False),
        ({"Maze.cpp": STEPS["Maze1.cpp"], "Maze3.cpp": MAZE}, "Maze3.cpp", False),
        ({"Maze.cpp": MAZE, "Maze2.cpp": STEPS["Maze2.cpp"]}, "Maze.cpp", False),
        ({"Maze.cpp": STARTER["Maze.cpp"], "mine/Maze - Copy.cpp": MAZE}, "mine/Maze - Copy.cpp", True),
        ({"Maze.cpp": STEPS["Maze3.cpp"], "MazeOld.cpp": MAZE, "backup/Maze.cpp": MAZE}, "Maze.cpp", False),
        ({"Maze.cpp": MAZE, "Maze_备份2.cpp": MAZE + "int a;", ".vs/Maze3.cpp": MAZE}, "Maze.cpp", False),
        ({"Maze.cpp": MAZE + "int a;", "最终.cpp": MAZE}, "最终.cpp", False),
        ({"step9/Maze.cpp": MAZE, "step10/Maze.cpp": MAZE + "int a;"}, "step10/Maze.cpp", False),
        ({"Maze.cpp": MAZE, "Maze2.cpp": MAZE + "int a;"}, "Maze2.cpp", True),
    ],
)
def test_the_last_version_is_chosen(grader, files, chosen, in_doubt):
    choice = Candidates(read_sources(encoded(files), Cpp.suffixes, grader.sandbox), SIGNATURES).choose()
    assert (choice.ranked[0], choice.in_doubt) == (chosen, in_doubt)
