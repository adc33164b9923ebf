"""Model-written answers to the example assignments, and the mistakes that real answers to them have."""

from support import edited

SHORTEST = """\
from collections import deque

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def solve_puzzle(board, source, destination):
    rows, cols = len(board), len(board[0])
    came_from = {source: None}
    queue = deque([source])
    while queue:
        row, col = queue.popleft()
        if row == destination[0] and col == destination[1]:
            cells, letters, cell = [], "", (row, col)
            while came_from[cell]:
                cells.append(cell)
                cell, letter = came_from[cell]
                letters = letter + letters
            return [source, *cells[::-1]], letters
        for letter, (down, right) in MOVES.items():
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols and board[r][c] != "#" and (r, c) not in came_from:
                came_from[r, c] = (row, col), letter
                queue.append((r, c))
    return None
"""
STACK = """\
class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

    def peek(self):
        return self.items[-1]

    def isEmpty(self):
        return not self.items
"""
IN_ORDER = """\
from Stack import Stack


def solveMaze(maze, x, y):
    todo = Stack()
    todo.push((x, y))
    step = maze[x][y] = 1
    while not todo.isEmpty():
        x, y = todo.peek()
        for r, c in ((x - 1, y), (x, y - 1), (x + 1, y), (x, y + 1)):
            if maze[r][c] == "G":
                return True
            if maze[r][c] == " ":
                step += 1
                maze[r][c] = step
                todo.push((r, c))
                break
        else:
            todo.pop()
    return False
"""
WITH_STACK = """\
#include <iostream>
#include <stack>
#include <string>
using namespace std;

struct Coord { int r, c; };

bool pathExists(string maze[], int nRows, int nCols, int sr, int sc, int er, int ec) {
    stack<Coord> todo;
    todo.push(Coord{sr, sc});
    maze[sr][sc] = '#';
    while (!todo.empty()) {
        int r = todo.top().r, c = todo.top().c;
        todo.pop();
        if (r == er && c == ec) return true;
        if (maze[r][c + 1] == '.') { maze[r][c + 1] = '#'; todo.push(Coord{r, c + 1}); }
        if (maze[r + 1][c] == '.') { maze[r + 1][c] = '#'; todo.push(Coord{r + 1, c}); }
        if (maze[r][c - 1] == '.') { maze[r][c - 1] = '#'; todo.push(Coord{r, c - 1}); }
        if (maze[r - 1][c] == '.') { maze[r - 1][c] = '#'; todo.push(Coord{r - 1, c}); }
    }
    return false;
}

int main() { cout << "Solvable!" << endl; }
"""
WITH_QUEUE = edited(
    WITH_STACK, "stack", "queue", "top()", "front()", "string maze[], int nRows, int nCols", "char maze[][10]"
)
PROGRAM = """\
#include <fstream>
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

int main(int argc, char* argv[]) {
    ifstream in(argv[1]);
    int rows, cols, start = 0, goal = 0;
    in >> rows >> cols;
    char* cell = new char[rows * cols];
    for (int i = 0; i < rows * cols; i++) {
        in >> cell[i];
        if (cell[i] == 'S') start = i;
        if (cell[i] == 'F') goal = i;
    }
    vector<int> before(rows * cols, -1);
    queue<int> todo;
    todo.push(before[start] = start);
    int down[] = {-1, 0, 1, 0}, right[] = {0, -1, 0, 1};
    while (!todo.empty()) {
        int at = todo.front();
        todo.pop();
        for (int k = 0; k < 4; k++) {
            int r = at / cols + down[k], c = at % cols + right[k], to = r * cols + c;
            if (r < 0 || c < 0 || r >= rows || c >= cols || cell[to] == '#' || before[to] >= 0) continue;
            before[to] = at;
            todo.push(to);
        }
    }
    if (before[goal] < 0) cout << "No path could be found!" << endl;
    else {
        for (int at = before[goal]; at != start; at = before[at]) cell[at] = '*';
        cout << rows << " " << cols << endl;
        for (int r = 0; r < rows; r++) cout << string(cell + r * cols, cols) << endl;
    }
    delete[] cell;
}
"""
TEST_BOUNDS = "0 <= r < rows and 0 <= c < cols"
PUSH = "                queue.append((r, c))\n"
EAST = "if (maze[r][c + 1] == '.')"


def shortest(*changes):
    return "python-shortest", {"puzzle.py": edited(SHORTEST, *changes)}


def in_order(*changes):
    return "python-exact-order", {"lab04.py": edited(IN_ORDER, *changes), "Stack.py": STACK}


def yes_no(*changes):
    return "cpp-yes-no", {"mazestack.cpp": edited(WITH_STACK, *changes), "mazequeue.cpp": WITH_QUEUE}


def program(*changes):
    return "cpp-program", {"maze.cpp": edited(PROGRAM, *changes)}


RIGHT = [shortest(), in_order(), yes_no(), program()]
# Each with the check that it loses, and the labels that would be true of it.
MISTAKES = {
    "a cell is popped while it has open neighbours": (
        in_order("todo.peek()", "todo.pop()", "        else:\n            todo.pop()\n", ""),
        "search",
        {"visit-missing", "says-dead", "gives-up-at-a-choice"},
    ),
    "the goal is looked for too late": (
        in_order(
            *('            if maze[r][c] == "G":\n                return True\n', ""),
            "            todo.pop()\n",
            '            if "G" in (maze[x - 1][y], maze[x][y - 1], maze[x + 1][y], maze[x][y + 1]):\n'
            "                return True\n            todo.pop()\n",
        ),
        "search",
        {"visit-too-many"},
    ),
    "row and column bounds are swapped": (
        shortest(TEST_BOUNDS, "0 <= r < cols and 0 <= c < rows"),
        "route",
        {"square-grids-only", "says-dead", "exception"},
    ),
    "bounds are swapped in a program": (
        program("r >= rows || c >= cols", "r >= cols || c >= rows"),
        "route",
        {"square-grids-only", "says-dead", "overflow"},
    ),
    "the step east tests another cell": (
        yes_no(EAST, "if (maze[r + 1][c + 1] == '.')"),
        "stack",
        {"says-dead", "says-live", "out-of-time", "out-of-memory"},
    ),
    "the column is compared with the goal's row": (
        yes_no("c == ec", "c == er"),
        "stack",
        {"says-dead", "says-live"},
    ),
    "no backtracking": (
        shortest(PUSH, PUSH + "                break\n"),
        "route",
        {"says-dead", "too-long", "gives-up-at-a-choice"},
    ),
    "a pair of Nones for a dead maze": (
        shortest("    return None", "    return None, None"),
        "route",
        {"wrong-only-when-dead", "dead-not-told"},
    ),
    "a pair in place of a boolean": (
        in_order("return True", "return True, maze", "return False", "return False, maze"),
        "search",
        {"not-a-boolean", "answer-not-read", "dead-not-told"},
    ),
    "a stack in place of a queue": (
        shortest("popleft()", "pop()"),
        "route",
        {"valid-but-not-shortest", "too-long"},
    ),
    "the moves disagree with the cells": (
        shortest("letter + letters", "letters + letter"),
        "route",
        {"moves-reversed", "leaves-the-grid", "steps-into-a-wall", "repeats-a-cell"},
    ),
    "nothing is freed for a dead maze": (
        program('found!" << endl;', 'found!" << endl, cell = 0;'),
        "memory",
        {"memory-not-freed"},
    ),
    "nothing is freed": (program("delete[] cell;", ""), "memory", {"memory-not-freed"}),
}
