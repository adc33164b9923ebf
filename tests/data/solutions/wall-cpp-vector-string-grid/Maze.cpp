// Wall follower lab
// Extra: after solving it also draws the maze with the route marked by *

#include <fstream>
#include <iostream>
#include <string>
#include <vector>
#include "Maze.h"
using namespace std;

enum Direction {DOWN, LEFT, UP, RIGHT};

int mazeWidth, mazeHeight;
vector<string> grid;

//                    D   L   U  R
const int dRow[4] = { 1,  0, -1, 0};
const int dCol[4] = { 0, -1,  0, 1};

void TurnRight(Direction& heading) {
    heading = Direction((heading + 1) % 4);
}

// three rights make a left :)
void TurnLeft(Direction& heading) {
    for (int i = 0; i < 3; i++) TurnRight(heading);
}

void WheresAhead(int pos, Direction heading, int& ahead) {
    ahead = pos + dRow[heading] * mazeWidth + dCol[heading];
}

void MoveForward(int& pos, Direction heading) {
    pos += dRow[heading] * mazeWidth + dCol[heading];
}

bool LoadMaze(const char fileName[]) {
    ifstream in(fileName);
    if (!in.is_open()) {
        cout << "Could not open " << fileName << "\n";
        return false;
    }
    in >> mazeWidth >> mazeHeight;
    string all, word;
    while (in >> word) all += word;
    grid.clear();
    for (int r = 0; r < mazeHeight; r++)
        grid.push_back(all.substr(r * mazeWidth, mazeWidth));
    return true;
}

bool isOpen(int pos, Direction dir) {
    int r = pos / mazeWidth + dRow[dir];
    int c = pos % mazeWidth + dCol[dir];
    return r >= 0 && r < mazeHeight && c >= 0 && c < mazeWidth && grid[r][c] != '#';
}

vector<int> walkMaze() {
    vector<int> walk;
    int pos = grid[0].find_first_not_of('#');
    Direction heading = DOWN;
    while (pos / mazeWidth != mazeHeight - 1) {
        walk.push_back(pos);
        Direction side = heading;
        TurnRight(side);
        if (isOpen(pos, side)) {
            TurnRight(heading);
            MoveForward(pos, heading);
        } else if (isOpen(pos, heading)) {
            MoveForward(pos, heading);
        } else {
            TurnLeft(heading);
        }
    }
    walk.push_back(pos);
    return walk;
}

vector<int> removeBacktracking(const vector<int>& walk) {
    vector<int> route;
    vector<bool> used(mazeWidth * mazeHeight, false);
    for (int p : walk) {
        if (!used[p]) {
            used[p] = true;
            route.push_back(p);
        }
        while (route.back() != p) {
            used[route.back()] = false;
            route.pop_back();
        }
    }
    return route;
}

void SolveMaze() {
    vector<int> walk = walkMaze();
    vector<int> route = removeBacktracking(walk);

    for (int p : route) {
        cout << "Current position: (" << p / mazeWidth << "," << p % mazeWidth << ")\n";
        grid[p / mazeWidth][p % mazeWidth] = '*';
    }
    cout << "total steps:" << walk.size() << "\n";
    cout << "directory steps:" << route.size() << "\n";
    cout << "Maze solved\n\n";

    for (const string& row : grid) {
        for (char ch : row) cout << ch << ' ';
        cout << "\n";
    }

    // clear() does not give the memory back, swap does
    vector<string>().swap(grid);
}
