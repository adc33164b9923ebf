// The wall-follower lab.
//   Step 1: write the four movement functions at the end of this file.
//   Step 2: make SolveMaze print the direct route, without the backtracking.
//   Step 3: handle a maze of any size, and free all that you allocate.

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "Maze.h"

using namespace std;

enum Direction {DOWN, LEFT, UP, RIGHT};

const int MAX_POSITIONS = 400;

// A position is row * mazeWidth + column, counted from 0.
char maze[17 * 17];
int mazeWidth, mazeHeight;
int positions[MAX_POSITIONS];
int positionCount = 0;

void FindEntrance(int&);
bool AtExit(int);
bool Wall(int);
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
        if (!Wall(other))
        {
            TurnRight(heading);
            MoveForward(pos, heading);
        }
        else
        {
            WheresAhead(pos, heading, other);
            if (!Wall(other))
                MoveForward(pos, heading);
            else
                TurnLeft(heading);
        }
    }
    Record(pos);

    for (int i = 0; i < positionCount; i++)
        cout << "Current position: (" << positions[i] / mazeWidth << ',' << positions[i] % mazeWidth << ')' << endl;
    cout << "total steps:" << positionCount << endl;
    cout << "Maze solved" << endl;
}

void Record(int pos)
{
    if (positionCount >= MAX_POSITIONS)
    {
        cout << "The array of positions is too small." << endl;
        abort();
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
    // Your code here.
}

// Changes heading by a quarter turn to the walker's left.
void TurnLeft(Direction& heading)
{
    // Your code here.
}

// Sets ahead to the position in front of the walker.
void WheresAhead(int pos, Direction heading, int& ahead)
{
    // Your code here.
}

// Changes pos by one step in the direction of heading.
void MoveForward(int& pos, Direction heading)
{
    // Your code here.
}
