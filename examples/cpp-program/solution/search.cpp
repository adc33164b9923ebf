#include <queue>
#include <vector>

#include "maze.h"

static Location find(char** maze, int rows, int cols, char symbol)
{
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (maze[r][c] == symbol)
                return {r, c};
    return {-1, -1};
}

bool mark_route(char** maze, int rows, int cols)
{
    Location start = find(maze, rows, cols, 'S');
    std::vector<std::vector<Location>> before(rows, std::vector<Location>(cols, {-1, -1}));
    std::queue<Location> todo;
    todo.push(start);
    before[start.row][start.col] = start;
    while (!todo.empty()) {
        Location here = todo.front();
        todo.pop();
        if (maze[here.row][here.col] == 'F') {
            for (Location at = before[here.row][here.col]; maze[at.row][at.col] != 'S'; at = before[at.row][at.col])
                maze[at.row][at.col] = '*';
            return true;
        }
        Location around[] = {
            {here.row - 1, here.col}, {here.row, here.col - 1}, {here.row + 1, here.col}, {here.row, here.col + 1}};
        for (Location next : around) {
            if (next.row < 0 || next.row >= rows || next.col < 0 || next.col >= cols)
                continue;
            if (maze[next.row][next.col] != '#' && before[next.row][next.col].row < 0) {
                before[next.row][next.col] = here;
                todo.push(next);
            }
        }
    }
    return false;
}
