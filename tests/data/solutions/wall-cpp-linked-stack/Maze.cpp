#include <iostream>
#include <fstream>
#include "Maze.h"
#include "Stack.h"

using namespace std;

enum Direction {DOWN, LEFT, UP, RIGHT};

struct Cell
{
  bool wall;
  bool onStack;
};

int mazeWidth;
int mazeHeight;
Cell *cells = nullptr;

void TurnRight(Direction &heading)
{
  if (heading == RIGHT)
    heading = DOWN;
  else
    heading = static_cast<Direction>(heading + 1);
}

void TurnLeft(Direction &heading)
{
  if (heading == DOWN)
    heading = RIGHT;
  else
    heading = static_cast<Direction>(heading - 1);
}

void MoveForward(int &pos, Direction heading)
{
  if (heading == DOWN) pos += mazeWidth;
  if (heading == LEFT) pos--;
  if (heading == UP) pos -= mazeWidth;
  if (heading == RIGHT) pos++;
}

void WheresAhead(int pos, Direction heading, int &ahead)
{
  ahead = pos;
  MoveForward(ahead, heading);
}

bool Blocked(int pos, Direction heading)
{
  int next;
  WheresAhead(pos, heading, next);
  if (next < 0 || next >= mazeWidth * mazeHeight)
    return true;
  if ((heading == LEFT || heading == RIGHT) && next / mazeWidth != pos / mazeWidth)
    return true; // went off the side
  return cells[next].wall;
}

bool LoadMaze(const char fileName[])
{
  ifstream fin;
  fin.open(fileName);
  if (fin.fail())
  {
    cerr << "File not found." << endl;
    return false;
  }
  fin >> mazeWidth >> mazeHeight;
  if (cells != nullptr)
    delete [] cells;
  cells = new Cell[mazeWidth * mazeHeight];
  for (int i = 0; i < mazeWidth * mazeHeight; i++)
  {
    char c = '#';
    fin >> c;
    cells[i].wall = (c == '#');
    cells[i].onStack = false;
  }
  fin.close();
  return true;
}

// The walk is never stored, I only count it. The stack is the route so far.
void SolveMaze()
{
  Node *route = nullptr;
  Direction heading = DOWN;
  int pos = 0, total = 1;

  while (cells[pos].wall)
    pos++;
  push(route, pos);
  cells[pos].onStack = true;

  while (pos < mazeWidth * (mazeHeight - 1))
  {
    Direction hand = heading;
    TurnRight(hand);
    if (!Blocked(pos, hand))
      heading = hand;

    if (Blocked(pos, heading))
      TurnLeft(heading);
    else
      MoveForward(pos, heading);
    total++;

    if (cells[pos].onStack)
    {
      while (route->data != pos)
        cells[pop(route)].onStack = false;
    }
    else
    {
      push(route, pos);
      cells[pos].onStack = true;
    }
  }

  // the exit is on top so flip it over
  Node *flipped = nullptr;
  int direct = 0;
  while (route != nullptr)
  {
    push(flipped, pop(route));
    direct++;
  }
  while (flipped != nullptr)
  {
    int p = pop(flipped);
    cout << "Current position: (" << p / mazeWidth << "," << p % mazeWidth << ")" << endl;
  }
  cout << "total steps:" << total << endl;
  cout << "directory steps:" << direct << endl;
  cout << "Maze solved" << endl;

  delete [] cells;
  cells = nullptr;
}
