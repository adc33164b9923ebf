#include <iostream>
#include <stack>
#include <string>
using namespace std;

struct Coord {
    int r, c;
};

bool pathExists(string maze[], int nRows, int nCols, int sr, int sc, int er, int ec)
{
    stack<Coord> todo;
    todo.push({sr, sc});
    maze[sr][sc] = '#';
    while (!todo.empty()) {
        Coord here = todo.top();
        todo.pop();
        if (here.r == er && here.c == ec)
            return true;
        Coord around[] = {{here.r, here.c + 1}, {here.r + 1, here.c}, {here.r, here.c - 1}, {here.r - 1, here.c}};
        for (Coord next : around) {
            if (maze[next.r][next.c] == '.') {
                maze[next.r][next.c] = '#';
                todo.push(next);
            }
        }
    }
    return false;
}

int main()
{
    string maze[4] = {"XXXXX", "X..XX", "XX..X", "XXXXX"};
    cout << (pathExists(maze, 4, 5, 1, 1, 2, 3) ? "Solvable!" : "Out of luck!") << endl;
}
