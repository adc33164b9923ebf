"""Jobs that share a process go as they would in new ones, and what they do to memory is told by its line."""

import random

import pytest
from cpp_running import runner_for, sources_of, task, workspace_in
from msgspec.structs import replace

from grader.core.model import Verdict
from grader.languages.cpp.compiling import build, read_errors
from grader.sandbox.pool import Sandbox

# Each step but the first two leaves something behind that `show` would see.
HABITS = r"""
#include <deque>
#include <iomanip>
#include <unistd.h>
using namespace std;
int counter = 5, cleared, large[300000];
deque<int> waiting(2, 7);
string title = "a title that is too long to be kept inside the string";
struct Farewell { ~Farewell() { printf("bye %d", counter); } } farewell;
int calls() { static vector<int> seen; seen.push_back(1); return seen.size(); }
GRADER_STEP(process) { cout << getpid() << ' '; }
GRADER_STEP(show) {
    int key = 0, *fresh = new int[8];
    cin >> key;
    string word;
    ifstream("maze.txt") >> word;
    FILE* file = fopen("maze.txt", "r");
    cout << counter++ << cleared++ << large[200000]++ << waiting.size() << title << calls() << ' ' << rand()
         << ' ' << 255 << 0.5 << true << key << fresh[3] << word << fileno(file) << !ifstream("route.txt")
         << grader_time(0) << grader_entropy() << !getenv("MINE") << endl;
    fresh[3] = 9;
    delete[] fresh;
    fclose(file);
    waiting.push_back(1);
    title += "!";
    grader_answer(&counter, sizeof counter);
}
GRADER_STEP(format) { cout << hex << boolalpha << setfill('*') << fixed << setw(40); }
GRADER_STEP(spoil_streams) { cin.setstate(ios::failbit); cout.setstate(ios::badbit); ungetc('8', stdin); }
GRADER_STEP(redirect) { cout.rdbuf((new ofstream("route.txt"))->rdbuf()); }
GRADER_STEP(reopen) { grader_freopen("maze.txt", "r", stdin); freopen("route.txt", "w", stdout); }
GRADER_STEP(close_console) { fclose(stdin); fclose(stdout); }
GRADER_STEP(leave_open) { fputs("half", fopen("route.txt", "w")); fopen("maze.txt", "r"); }
GRADER_STEP(change_maze) { ofstream("maze.txt") << "changed"; }
GRADER_STEP(library) { srand(99); setenv("MINE", "1", 1); atexit([] { puts("registered"); }); }
GRADER_STEP(leave) { vector<int> local(9); try { throw 1; } catch (int) { exit(3); } }
GRADER_STEP(read_all) { for (int key;;) cin >> key; }
GRADER_STEP(leak) { new int[5]; }
GRADER_STEP(wrong_delete) { delete new int[5]; }
GRADER_STEP(overflow) { char* row = new char[3]; row[3] = 1; delete[] row; }
GRADER_STEP(crash) { *(volatile int*)0 = 1; }
"""
STEPS = [line[12:].partition(")")[0] for line in HABITS.split("\n") if line.startswith("GRADER_STEP")][1:]

MEMORY = r"""
using namespace std;
char tiles[4];
GRADER_STEP(unset) {
    int fine; GRADER_UNSET(fine);
    string text; GRADER_UNSET(text);
    int total; GRADER_UNSET(total);
    fine = 2;
    printf("%d%s", total + fine, text.c_str());
}
GRADER_STEP(fresh) {
    int* cleared = (int*)calloc(4, sizeof(int));
    bool* seen = new bool[4];
    printf("%d %d", cleared[1], seen[1]);
    delete[] seen;
    free(cleared);
}
GRADER_STEP(tidy) {
    int row[4]; GRADER_UNSET(row);
    vector<int> cells(4);
    row[0] = cells[0];
    printf("%d", row[0]);
}
GRADER_STEP(heap) { vector<char> cells(grader_input_size * 1000); }
GRADER_STEP(stack) { char cells[grader_input_size * 1000]; GRADER_UNSET(cells); }
GRADER_STEP(fixed) { char cells[500000]; GRADER_UNSET(cells); }
GRADER_STEP(returned) {
    grader_release(new int[3]);
    malloc(10);
}
GRADER_STEP(extract) {
    for (int at = 0; at < 5; at++) cin >> tiles[at];
    printf("%c", tiles[4]);
}
GRADER_STEP(hang) { for (;;) {} }
GRADER_STEP(echo) { grader_answer(grader_input, grader_input_size); grader_answer(grader_argv[1], 2); }
GRADER_STEP(flood) { cout << string(1200000, 'x'); }
"""


@pytest.fixture(scope="module")
def workspace(grader):
    return workspace_in(grader.sandbox, cpu_seconds=0.1)


@pytest.fixture(scope="module")
def habits(workspace):
    with runner_for(workspace, HABITS) as runner:
        yield runner


@pytest.fixture(scope="module")
def memory(workspace):
    with runner_for(workspace, MEMORY) as runner:
        yield runner


def test_a_batch_goes_as_its_jobs_do_in_new_processes(habits):
    dice = random.Random(1)
    chosen = [steps for step in STEPS for steps in (("show", step), ("show",))]
    chosen += [dice.sample(STEPS, 3) for _ in range(20)]
    tasks = [
        task(*steps, files={"maze.txt": b"maze%d" % number}, keys=f"{number} 4", seed=number % 3)
        for number, steps in enumerate(chosen)
    ]
    together = []
    while len(together) < len(tasks):
        together += habits.run(tasks[len(together) :])
    for each, shared in zip(tasks, together, strict=True):
        habits.close()
        (alone,) = habits.run([each])
        assert replace(shared, seconds=0) == replace(alone, seconds=0), each.steps
    assert together[1].output.startswith("5002a title") and together[1].output.endswith("bye 6")


def test_a_process_is_kept_until_its_memory_is_misused(habits, workspace):
    if not (workspace.toolchain.served and workspace.toolchain.sanitized):
        pytest.skip("every job gets a new process here")
    steps = ["leak", "leave", "leave_open", "wrong_delete", "overflow", "format"]
    processes = [run.output.split()[0] for run in habits.run([task("process", step) for step in steps])]
    assert [processes.index(each) for each in processes] == [0, 0, 0, 0, 4, 5]


def test_a_function_with_lasting_effects_gets_a_process_for_each_job(workspace):
    source = """#include <csignal>
    GRADER_STEP(look) { printf("%d", signal(SIGALRM, SIG_IGN) == SIG_IGN); }"""
    with runner_for(workspace, source) as runner:
        assert [run.output for run in runner.run([task("look", seed=seed) for seed in (1, 2)])] == ["0", "0"]


@pytest.mark.parametrize(
    ("step", "label", "line"),
    [
        ("unset", "unset-variable", "int total; GRADER_UNSET(total);"),
        ("fresh", "unset-memory", "bool* seen = new bool[4];"),
    ],
)
def test_what_was_never_set_is_zero_and_is_told_with_its_line(memory, step, label, line):
    assert memory.run([task(step)])[0].output in ("2", "0 0")
    finding = memory.unset_read([task("tidy"), task(step)], lambda run: run.output)
    assert (finding.label, finding.place.code) == (label, line)


def test_what_is_set_before_it_is_read_is_no_fault(memory):
    assert memory.unset_read([task("tidy")], lambda run: run.output) is None


def test_storage_counts_only_if_it_is_sized_at_run_time(memory):
    runs = memory.run([task(step, given=b"x" * 50) for step in ("heap", "stack", "fixed")])
    assert [run.heap_bytes for run in runs] == [50_000, 50_000, 0]


def test_a_block_that_is_handed_over_is_no_leak(memory):
    (leak,) = memory.run([task("returned")])[0].leaks
    assert (leak.params, leak.place.code) == ({"bytes": 10}, "malloc(10);")


def test_a_leak_counts_even_where_no_line_can_be_found(workspace):
    blind = replace(workspace, toolchain=replace(workspace.toolchain, symbolizer=""))
    with runner_for(blind, "GRADER_STEP(leak) { new int[5]; }") as runner:
        assert [leak.params for leak in runner.run([task("leak")])[0].leaks] == [{"bytes": 20}]


def test_a_hang_is_laid_to_the_first_overflow_even_if_the_library_wrote_it(memory):
    runs = memory.run([task("tidy"), task("extract", "hang", keys="abcde"), task("tidy")])
    assert len(runs) == 2
    assert (runs[1].fault.label, runs[1].fault.verdict) == ("overflow", Verdict.OUT_OF_TIME)
    assert "cin >> tiles[at]" in runs[1].fault.place.code
    assert (runs[1].output, runs[1].values) == ("e", [b""])


def test_answers_and_large_output_arrive_whole(memory):
    echo = task("echo", "nothing", given=b"\0\xff" * 5, arguments=["ab"], files={"in/side.txt": b"1"})
    runs = memory.run([echo, task("flood", size=1000), echo])
    assert runs[0].values == runs[2].values == [b"\0\xff" * 5 + b"ab", b""]
    assert (len(runs[1].output), runs[1].fault) == (1_200_000, None)


MIXED = {
    "plain.c": """#include <stdlib.h>
int twice(class) { int* new = malloc(4);
    int unused[class]; GRADER_UNSET(unused); free(new); return add(class); }
add(int n) { return n + n; }
GRADER_STEP(in_c) { printf("%d", sizeof 'a'); }""",
    "other.cpp": """extern "C" int twice(int);
namespace maze { struct Cell; void Forgotten(Cell*); }
GRADER_STEP(in_cpp) { std::cout << twice(21); }
GRADER_STEP(undefined) { maze::Forgotten(0); }""",
}


@pytest.mark.parametrize("forks", [True, False])
def test_c_is_built_as_c_and_an_undefined_function_fails_only_its_call(grader, forks):
    sandbox = Sandbox(confined=False, forks=forks and grader.sandbox.forks)
    with sandbox, runner_for(workspace_in(sandbox), MIXED) as runner:
        fine, run = runner.run([task("in_c", "in_cpp"), task("in_c", "undefined")])
    assert (fine.output, fine.fault, len(run.values)) == ("442", None, 1)
    assert (run.fault.label, run.fault.params) == ("undefined-name", {"name": "Forgotten"})


def test_an_error_has_its_line_even_inside_a_template(workspace):
    source = sources_of(
        "#include <algorithm>\nstruct Cell {} cells[2];\nvoid f() {\n std::sort(cells, cells + 2);\n}"
    )
    errors = build(workspace, source).errors
    assert (errors[0].file, errors[0].line) == ("own.cpp", 4)


@pytest.mark.parametrize(
    "log",
    [
        'Undefined symbols for architecture arm64:\n  "__Z10PrintRoutePii", referenced from:\n'
        "      __Z9SolveMazev in own-1a2b3c.o\nld: symbol(s) not found for architecture arm64\n"
        "clang: error: linker command failed with exit code 1 (use -v to see invocation)",
        "ld.exe: C:\\Temp\\cc1.o: in function `_Z9SolveMazev':\n"
        "C:/Temp/x/own.cpp:7:(.text+0x1c): undefined reference to `_Z10PrintRoutePii'\n"
        "collect2.exe: error: ld returned 1 exit status",
    ],
)
def test_each_linkers_words_for_an_undefined_function_are_read(log):
    assert [error.text for error in read_errors(log)] == ["undefined reference to 'PrintRoute'"]


def test_a_wrong_delete_is_still_told_once_it_is_taken_as_read(habits):
    runs = [habits.run([task("wrong_delete", seed=seed)])[0] for seed in range(4)]
    assert [[misuse.label for misuse in run.misuses] for run in runs] == [["wrong-delete"]] * 4
    assert not habits.run([task("format")])[0].misuses
