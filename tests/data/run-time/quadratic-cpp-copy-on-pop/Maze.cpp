#include <fstream>
#include <iostream>
#include <vector>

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

vector<int> Shorten(vector<int> walk)
{
    vector<int> route;
    for (int pos : walk)
    {
        if (route.size() > 1 && route[route.size() - 2] == pos)
            route = vector<int>(route.begin(), route.end() - 1);
        else if (route.empty() || route.back() != pos)
            route.push_back(pos);
    }
    return route;
}

void SolveMaze()
{
    int pos;
    Direction heading = DOWN;
    FindEntrance(pos);
    vector<int> walk(1, pos);
    while (!AtExit(pos))
    {
        Step(pos, heading);
        walk.push_back(pos);
    }
    vector<int> route = Shorten(walk);
    for (int cell : route)
        cout << "Current position: (" << cell / mazeWidth << ',' << cell % mazeWidth << ")\n";
    cout << "total steps:" << walk.size() << "\ndirectory steps:" << route.size() << "\nMaze solved\n";
    delete[] maze;
    maze = nullptr;
}
