/**
 * @file Maze.cpp
 * @brief Right-hand rule maze solver. Prints the full walk, then the direct route.
 */
#include "Maze.h"
#include "Path.h"

#include <fstream>
#include <iostream>
#include <string>

enum Direction {DOWN, LEFT, UP, RIGHT};

int mazeWidth, mazeHeight;

void TurnRight(Direction& heading)
{
    static const Direction next[] = {LEFT, UP, RIGHT, DOWN};
    heading = next[heading];
}

void TurnLeft(Direction& heading)
{
    static const Direction next[] = {RIGHT, DOWN, LEFT, UP};
    heading = next[heading];
}

void WheresAhead(int pos, Direction heading, int& ahead)
{
    const int offset[] = {mazeWidth, -1, -mazeWidth, 1};
    ahead = pos + offset[heading];
}

void MoveForward(int& pos, Direction heading)
{
    WheresAhead(pos, heading, pos);
}

/** Somebody standing in a maze. */
class Walker
{
public:
    explicit Walker(std::istream& in) : m_pos(0), m_heading(DOWN)
    {
        char cell;
        while (in >> cell)
        {
            m_cells.push_back(cell);
        }
        m_pos = static_cast<int>(m_cells.find_first_not_of('#'));
    }

    int position() const { return m_pos; }
    bool isOut() const { return m_pos / mazeWidth == mazeHeight - 1; }

    void act()
    {
        Direction right = m_heading;
        TurnRight(right);
        if (sees(right))
        {
            m_heading = right;
            MoveForward(m_pos, m_heading);
        }
        else if (sees(m_heading))
        {
            MoveForward(m_pos, m_heading);
        }
        else
        {
            TurnLeft(m_heading);
        }
    }

private:
    /** @return true if the next cell in that direction is open */
    bool sees(Direction dir) const
    {
        const int col = m_pos % mazeWidth;
        if ((dir == LEFT && col == 0) || (dir == RIGHT && col + 1 == mazeWidth))
        {
            return false;
        }
        int target;
        WheresAhead(m_pos, dir, target);
        return target >= 0 && m_cells.at(target) != '#';
    }

    std::string m_cells;
    int m_pos;
    Direction m_heading;
};

static Walker* g_walker = nullptr;

bool LoadMaze(const char fileName[])
{
    std::ifstream file(fileName);
    if (!(file >> mazeWidth >> mazeHeight))
    {
        std::cerr << "Error: cannot read " << fileName << std::endl;
        return false;
    }
    delete g_walker;
    g_walker = new Walker(file);
    return true;
}

void SolveMaze()
{
    if (g_walker == nullptr)
    {
        return;
    }

    Path walk(mazeWidth);
    walk.add(g_walker->position());
    while (!g_walker->isOut())
    {
        g_walker->act();
        walk.add(g_walker->position());
    }
    delete g_walker;
    g_walker = nullptr;

    const Path route = walk.direct();

    std::cout << "\n--- Full walk ---\n";
    walk.print(std::cout);
    std::cout << "\n--- Direct route ---\n";
    route.print(std::cout);
    std::cout << "total steps:" << walk.length() << '\n'
              << "directory steps:" << route.length() << '\n'
              << "Maze solved" << std::endl;
}
