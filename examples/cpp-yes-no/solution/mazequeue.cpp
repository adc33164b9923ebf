#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

struct Coord {
    int r, c;
};

bool pathExists(vector<string>& maze, int rows, int cols, int start_row, int start_col, int goal_row, int goal_col)
{
    const int dr[] = {0, 1, 0, -1};
    const int dc[] = {1, 0, -1, 0};
    vector<vector<bool>> seen(rows, vector<bool>(cols, false));
    queue<Coord> todo;
    todo.push({start_row, start_col});
    seen[start_row][start_col] = true;
    while (!todo.empty()) {
        Coord here = todo.front();
        todo.pop();
        for (int i = 0; i < 4; i++) {
            int r = here.r + dr[i], c = here.c + dc[i];
            if (maze[r][c] != 'X' && !seen[r][c]) {
                seen[r][c] = true;
                todo.push({r, c});
            }
        }
    }
    return seen[goal_row][goal_col];
}

int main()
{
    vector<string> maze = {"XXXXX", "X..XX", "XX..X", "XXXXX"};
    cout << (pathExists(maze, 4, 5, 1, 1, 2, 3) ? "Solvable!" : "Out of luck!") << endl;
}
