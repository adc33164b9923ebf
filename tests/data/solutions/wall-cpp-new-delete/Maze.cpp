// The wall-follower lab.
// Steps 1, 2 and 3 done. The arrays are now dynamic.

#include <fstream>
#include <iostream>

#include "Maze.h"

using namespace std;

enum Direction {DOWN, LEFT, UP, RIGHT};

// A position is row * mazeWidth + column, counted from 0.
char* maze = NULL;
int mazeWidth, mazeHeight;
int* positions = NULL;
int positionCount = 0;
int maxPositions = 0;

void FindEntrance(int&);
bool AtExit(int);
bool Wall(int);
bool CanGo(int, int);
void Record(int);
void WheresRight(int, Direction, int&);
void TurnRight(Direction&);
void TurnLeft(Direction&);
void WheresAhead(int, Direction, int&);
void MoveForward(int&, Direction);

bool LoadMaze(const char fileName[])
{
    ifstream file(fileName);
    if (!file)
    {
        cerr << "File not found." << endl;
        return false;
    }
    file >> mazeWidth >> mazeHeight;
    delete[] maze;
    maze = new char[mazeWidth * mazeHeight];
    for (int pos = 0; pos < mazeWidth * mazeHeight; pos++)
        file >> maze[pos];
    return true;
}

// Keeps the right hand on the wall until the exit is reached.
void SolveMaze()
{
    int pos, other;
    Direction heading = DOWN;

    FindEntrance(pos);
    while (!AtExit(pos))
    {
        Record(pos);
        WheresRight(pos, heading, other);
        if (CanGo(pos, other))
        {
            TurnRight(heading);
            MoveForward(pos, heading);
        }
        else
        {
            WheresAhead(pos, heading, other);
            if (CanGo(pos, other))
                MoveForward(pos, heading);
            else
                TurnLeft(heading);
        }
    }
    Record(pos);

    // Step 2: find the last time we stood on each cell, and skip ahead to it.
    int* lastTime = new int[mazeWidth * mazeHeight];
    for (int i = 0; i < positionCount; i++)
        lastTime[positions[i]] = i;

    int directCount = 0;
    for (int i = 0; i < positionCount; i = lastTime[positions[i]] + 1)
    {
        cout << "Current position: (" << positions[i] / mazeWidth << ',' << positions[i] % mazeWidth << ')' << endl;
        directCount++;
    }
    cout << "total steps:" << positionCount << endl;
    cout << "directory steps:" << directCount << endl;
    cout << "Maze solved" << endl;

    delete[] lastTime;
    delete[] positions;
    delete[] maze;
    positions = NULL;
    maze = NULL;
    positionCount = 0;
    maxPositions = 0;
}

// Doubles the array when it is full.
void Record(int pos)
{
    if (positionCount >= maxPositions)
    {
        maxPositions = (maxPositions == 0) ? 400 : maxPositions * 2;
        int* bigger = new int[maxPositions];
        for (int i = 0; i < positionCount; i++)
            bigger[i] = positions[i];
        delete[] positions;
        positions = bigger;
    }
    positions[positionCount++] = pos;
}

// Sets pos to the first open cell of the top row.
void FindEntrance(int& pos)
{
    pos = 0;
    while (Wall(pos))
        pos++;
}

bool AtExit(int pos)
{
    return pos >= (mazeHeight - 1) * mazeWidth;
}

bool Wall(int pos)
{
    return maze[pos] == '#';
}

// Like !Wall(to), but safe at the edges of very thin mazes.
bool CanGo(int from, int to)
{
    if (to < 0)
        return false;
    if (mazeWidth == 1)     // only one column, so the only way is down
        return to > from;
    if (to / mazeWidth != from / mazeWidth && to % mazeWidth != from % mazeWidth)
        return false;       // wrapped round to another row
    return !Wall(to);
}

// Sets right to the position on the walker's right hand.
void WheresRight(int pos, Direction heading, int& right)
{
    switch (heading)
    {
    case DOWN:  right = pos - 1;         break;
    case LEFT:  right = pos - mazeWidth; break;
    case UP:    right = pos + 1;         break;
    case RIGHT: right = pos + mazeWidth; break;
    }
}

// Changes heading by a quarter turn to the walker's right.
void TurnRight(Direction& heading)
{
    switch (heading)
    {
    case DOWN:  heading = LEFT;  break;
    case LEFT:  heading = UP;    break;
    case UP:    heading = RIGHT; break;
    case RIGHT: heading = DOWN;  break;
    }
}

// Changes heading by a quarter turn to the walker's left.
void TurnLeft(Direction& heading)
{
    switch (heading)
    {
    case DOWN:  heading = RIGHT; break;
    case LEFT:  heading = DOWN;  break;
    case UP:    heading = LEFT;  break;
    case RIGHT: heading = UP;    break;
    }
}

// Sets ahead to the position in front of the walker.
void WheresAhead(int pos, Direction heading, int& ahead)
{
    switch (heading)
    {
    case DOWN:  ahead = pos + mazeWidth; break;
    case LEFT:  ahead = pos - 1;         break;
    case UP:    ahead = pos - mazeWidth; break;
    case RIGHT: ahead = pos + 1;         break;
    }
}

// Changes pos by one step in the direction of heading.
void MoveForward(int& pos, Direction heading)
{
    WheresAhead(pos, heading, pos);
}
