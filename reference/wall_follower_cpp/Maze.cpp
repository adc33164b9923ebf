// The wall-follower lab: keep your right hand on the wall, then take out the backtracking.

#include <fstream>
#include <iostream>

#include "Maze.h"

using namespace std;

enum Direction {DOWN, LEFT, UP, RIGHT};

char* maze = nullptr;
int mazeWidth, mazeHeight;

bool LoadMaze(const char fileName[])
{
    ifstream file(fileName);
    if (!(file >> mazeWidth >> mazeHeight))
        return false;
    delete[] maze;
    maze = new char[mazeWidth * mazeHeight];
    for (int pos = 0; pos < mazeWidth * mazeHeight; pos++)
        file >> maze[pos];
    return true;
}

bool Wall(int pos)
{
    return maze[pos] == '#';
}

bool AtExit(int pos)
{
    return pos >= (mazeHeight - 1) * mazeWidth;
}

void FindEntrance(int& pos)
{
    pos = 0;
    while (Wall(pos))
        pos++;
}

void TurnRight(Direction& heading)
{
    heading = Direction((heading + 1) % 4);
}

void TurnLeft(Direction& heading)
{
    heading = Direction((heading + 3) % 4);
}

void WheresAhead(int pos, Direction heading, int& ahead)
{
    const int step[] = {mazeWidth, -1, -mazeWidth, 1};
    ahead = pos + step[heading];
}

void WheresRight(int pos, Direction heading, int& right)
{
    TurnRight(heading);
    WheresAhead(pos, heading, right);
}

void MoveForward(int& pos, Direction heading)
{
    WheresAhead(pos, heading, pos);
}

// One move of the right-hand rule.
void Step(int& pos, Direction& heading)
{
    int right, ahead;
    WheresRight(pos, heading, right);
    WheresAhead(pos, heading, ahead);
    if (!Wall(right))
    {
        TurnRight(heading);
        MoveForward(pos, heading);
    }
    else if (!Wall(ahead))
        MoveForward(pos, heading);
    else
        TurnLeft(heading);
}

// Adds a position of the walk to the route. A step back takes the last position off instead.
void Record(int pos, int route[], int& length)
{
    if (length > 0 && route[length - 1] == pos)
        return;
    if (length > 1 && route[length - 2] == pos)
        length--;
    else
        route[length++] = pos;
}

void SolveMaze()
{
    // The walk can be longer than the maze has cells. The route cannot, unless the maze has loops:
    // then it may enter a cell once from each side.
    int* route = new int[4 * mazeWidth * mazeHeight];
    int length = 0, steps = 1, pos;
    Direction heading = DOWN;

    FindEntrance(pos);
    Record(pos, route, length);
    while (!AtExit(pos))
    {
        Step(pos, heading);
        Record(pos, route, length);
        steps++;
    }

    for (int i = 0; i < length; i++)
        cout << "Current position: (" << route[i] / mazeWidth << ',' << route[i] % mazeWidth << ")\n";
    cout << "total steps:" << steps << "\ndirectory steps:" << length << "\nMaze solved\n";

    delete[] route;
    delete[] maze;
    maze = nullptr;
}
