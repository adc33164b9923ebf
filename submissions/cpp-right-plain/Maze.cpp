#include <iostream>
#include <fstream>
#include "Maze.h"
using namespace std;

enum Direction {DOWN, LEFT, UP, RIGHT};

char *maze;
int mazeWidth, mazeHeight;
int *posi;
int n = 0;

void FindEntrance(int&);
bool AtExit(int);
bool Wall(int);
void WheresRight(int, Direction, int&);
void TurnRight(Direction&);
void TurnLeft(Direction&);
void WheresAhead(int, Direction, int&);
void MoveForward(int&, Direction);

bool LoadMaze(const char fname[])
{
    ifstream ifs(fname);
    if (!ifs.good())
        return false;
    ifs >> mazeWidth >> mazeHeight;
    maze = new char[mazeWidth * mazeHeight];
    for (int i = 0; i < mazeWidth * mazeHeight; i++)
        ifs >> maze[i];
    return true;
}

void Print(int count)
{
    for (int j = 0; j < count; j++)
        cout << "Current position: (" << posi[j] / mazeWidth << ',' << posi[j] % mazeWidth << ')' << endl;
}

int Shorten()
{
    int kept = 0;
    for (int j = 0; j < n; j++)
    {
        if (kept > 0 && posi[j] == posi[kept - 1])
            continue;
        if (kept > 1 && posi[j] == posi[kept - 2])
            kept--;
        else
            posi[kept++] = posi[j];
    }
    return kept;
}

void SolveMaze()
{
    int pos, other;
    Direction heading = DOWN;
    posi = new int[4 * mazeWidth * mazeHeight];

    FindEntrance(pos);
    while (!AtExit(pos))
    {
        posi[n++] = pos;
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
    posi[n++] = pos;

    int length = Shorten();
    Print(length);
    cout << "total steps:" << n << endl;
    cout << "directory steps:" << length << endl;
    cout << "Maze solved" << endl;
    delete[] posi;
    delete[] maze;
}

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

void WheresRight(int pos, Direction heading, int& right)
{
    switch (heading)
    {
    case DOWN: right = pos - 1; break;
    case LEFT: right = pos - mazeWidth; break;
    case UP: right = pos + 1; break;
    case RIGHT: right = pos + mazeWidth; break;
    }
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
    switch (heading)
    {
    case DOWN: ahead = pos + mazeWidth; break;
    case LEFT: ahead = pos - 1; break;
    case UP: ahead = pos - mazeWidth; break;
    case RIGHT: ahead = pos + 1; break;
    }
}

void MoveForward(int& pos, Direction heading)
{
    WheresAhead(pos, heading, pos);
}
