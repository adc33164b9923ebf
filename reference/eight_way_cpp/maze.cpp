// The eight-way lab: a menu program that reads or generates a maze and shows a shortest route through it.

#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <queue>
#include <random>
#include <vector>

using namespace std;

const int LARGEST_SIDE = 49;
const int OPEN = 0, WALL = 1, ON_ROUTE = 2;

struct Cell
{
    int row, column;
};

typedef vector<vector<int>> Grid;
typedef vector<Cell> Route;

// N, NE, E, SE, S, SW, W, NW
const Cell STEPS[] = {{-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}};

void SkipLine()
{
    cin.clear();
    cin.ignore(numeric_limits<streamsize>::max(), '\n');
}

// Asks until it gets a number from 1 to most. Gives most at the end of the input.
int Ask(const char* question, int most)
{
    while (true)
    {
        int number;
        cout << question;
        if (cin >> number && number >= 1 && number <= most)
            return number;
        if (cin.eof())
            return most;
        cout << "Please type a number from 1 to " << most << ".\n";
        SkipLine();
    }
}

Grid TypeMaze(int rows, int columns)
{
    Grid grid(rows, vector<int>(columns, WALL));
    cout << "Type the digits, 0 for open and 1 for a wall:\n";
    for (auto& row : grid)
        for (int& cell : row)
        {
            char digit = '1';
            while (cin >> digit && digit != '0' && digit != '1') {}
            cell = digit == '0' ? OPEN : WALL;
        }
    return grid;
}

// Scatters walls, and then clears a random way from the entrance to the exit.
Grid GenerateMaze(int rows, int columns)
{
    static mt19937 dice(time(nullptr));
    Grid grid(rows, vector<int>(columns));
    for (auto& row : grid)
        for (int& cell : row)
            cell = dice() % 100 < 45 ? WALL : OPEN;
    Cell at = {0, 0};
    grid[0][0] = OPEN;
    while (at.row < rows - 1 || at.column < columns - 1)
    {
        if (at.row < rows - 1 && dice() % 2)
            at.row++;
        if (at.column < columns - 1 && dice() % 2)
            at.column++;
        grid[at.row][at.column] = OPEN;
    }
    return grid;
}

// Breadth first. The route comes exit first, and is empty if the maze is dead.
Route ShortestRoute(const Grid& grid)
{
    int rows = grid.size(), columns = grid[0].size();
    const Cell NOWHERE = {-1, -1};
    vector<Route> cameFrom(rows, Route(columns, NOWHERE));
    queue<Cell> waiting;
    if (grid[0][0] == OPEN)
    {
        cameFrom[0][0] = {0, 0};
        waiting.push({0, 0});
    }
    for (; !waiting.empty(); waiting.pop())
        for (Cell step : STEPS)
        {
            Cell here = waiting.front(), to = {here.row + step.row, here.column + step.column};
            bool inside = to.row >= 0 && to.row < rows && to.column >= 0 && to.column < columns;
            if (inside && grid[to.row][to.column] == OPEN && cameFrom[to.row][to.column].row < 0)
            {
                cameFrom[to.row][to.column] = here;
                waiting.push(to);
            }
        }

    Route route;
    if (cameFrom[rows - 1][columns - 1].row < 0)
        return route;
    route.push_back({rows - 1, columns - 1});
    while (route.back().row > 0 || route.back().column > 0)
        route.push_back(cameFrom[route.back().row][route.back().column]);
    return route;
}

void PrintDigits(const Grid& grid)
{
    cout << '\n';
    for (const auto& row : grid)
    {
        for (int cell : row)
            cout << cell << ' ';
        cout << '\n';
    }
}

// The arrows in the frame mark the entrance and the exit.
void PrintPicture(Grid grid, const Route& route)
{
    const char* SYMBOLS[] = {"□", "■", "☆"};
    for (Cell cell : route)
        grid[cell.row][cell.column] = ON_ROUTE;
    string edge;
    for (size_t column = 0; column < grid[0].size() + 2; column++)
        edge += "▲";
    cout << edge << '\n';
    for (size_t row = 0; row < grid.size(); row++)
    {
        cout << (row == 0 ? "→" : "▲");
        for (int cell : grid[row])
            cout << SYMBOLS[cell];
        cout << (row == grid.size() - 1 ? "→" : "▲") << '\n';
    }
    cout << edge << '\n';
}

void WriteRoute(ostream& out, const Route& route)
{
    for (Cell cell : route)
        out << '(' << cell.row + 1 << ',' << cell.column + 1 << ")\n";
}

void Solve(const Grid& grid)
{
    PrintDigits(grid);
    PrintPicture(grid, Route());
    Route route = ShortestRoute(grid);
    if (route.empty())
    {
        cout << "此迷宫无解\n";
        return;
    }
    WriteRoute(cout, route);
    PrintPicture(grid, route);
    ofstream file("route.txt");
    WriteRoute(file, route);
}

int main()
{
    while (true)
    {
        int choice = Ask("1 Type a maze\n2 Generate a maze\n3 Quit\nYour choice: ", 3);
        if (choice == 3)
            return 0;
        int rows = Ask("Rows: ", LARGEST_SIDE);
        int columns = Ask("Columns: ", LARGEST_SIDE);
        Solve(choice == 1 ? TypeMaze(rows, columns) : GenerateMaze(rows, columns));
        SkipLine();
        cout << "Press Enter to go on.\n";
        SkipLine();
    }
}
