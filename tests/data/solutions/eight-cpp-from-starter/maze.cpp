// The eight-way lab. The menu and the typing of a maze are given; write the two functions above main.

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <vector>

using namespace std;

const int LARGEST_SIDE = 49;
const int OPEN = 0, WALL = 1;

typedef vector<vector<int>> Grid;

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

// Gives a random maze that has real walls, and always a route.
Grid GenerateMaze(int rows, int columns)
{
    Grid grid(rows, vector<int>(columns, OPEN));
    for (auto& row : grid)
        for (int& cell : row)
            if (rand() % 10 < 4)
                cell = WALL;
    int r = 0, c = 0;
    grid[r][c] = OPEN;
    while (r < rows - 1 || c < columns - 1)
    {
        if (c == columns - 1 || (r < rows - 1 && rand() % 2 == 0))
            r++;
        else
            c++;
        grid[r][c] = OPEN;
    }
    return grid;
}

const int STAR = 2;

void Draw(const Grid& grid)
{
    const char* symbols[] = {"□", "■", "☆"};
    int rows = grid.size(), columns = grid[0].size();
    cout << "Entrance: (1,1)\n";
    for (int r = -1; r <= rows; r++)
    {
        cout << (r == 0 ? "→" : " ");
        for (int c = -1; c <= columns; c++)
            cout << (r < 0 || c < 0 || r == rows || c == columns ? "▲" : symbols[grid[r][c]]);
        cout << (r == rows - 1 ? "→\n" : "\n");
    }
    cout << "Exit: (" << rows << "," << columns << ")\n\n";
}

// Gives the cells as row * columns + column, exit first. Empty if the maze is dead.
vector<int> ShortestRoute(const Grid& grid)
{
    int rows = grid.size(), columns = grid[0].size();
    vector<int> before(rows * columns, -2), line, route;
    if (grid[0][0] == WALL)
        return route;
    before[0] = -1;
    line.push_back(0);
    for (size_t i = 0; i < line.size(); i++)
    {
        int row = line[i] / columns, column = line[i] % columns;
        for (int r = row - 1; r <= row + 1; r++)
            for (int c = column - 1; c <= column + 1; c++)
                if (r >= 0 && r < rows && c >= 0 && c < columns && grid[r][c] == OPEN && before[r * columns + c] == -2)
                {
                    before[r * columns + c] = line[i];
                    line.push_back(r * columns + c);
                }
    }
    if (before.back() != -2)
        for (int cell = rows * columns - 1; cell != -1; cell = before[cell])
            route.push_back(cell);
    return route;
}

// Prints the digits, and then the maze in ■ and □ inside a frame of ▲, with the entrance and the exit marked.
// For a live maze, prints a shortest route and its picture with ☆, and writes the route to route.txt.
// For a dead maze, prints 此迷宫无解.
void Solve(const Grid& grid)
{
    cout << "\nThe digits:\n";
    for (auto& row : grid)
    {
        for (int cell : row)
            cout << cell << " ";
        cout << "\n";
    }
    Draw(grid);
    vector<int> route = ShortestRoute(grid);
    if (route.empty())
    {
        cout << "此迷宫无解\n";
        return;
    }
    int columns = grid[0].size();
    Grid marked = grid;
    cout << "A shortest route, exit first:\n";
    for (int cell : route)
    {
        cout << "(" << cell / columns + 1 << "," << cell % columns + 1 << ") ";
        marked[cell / columns][cell % columns] = STAR;
    }
    cout << "\n\n";
    Draw(marked);
    ofstream file("route.txt");
    for (int i = route.size() - 1; i >= 0; i--)
        file << "(" << route[i] / columns + 1 << "," << route[i] % columns + 1 << ")\n";
}

int main()
{
    srand(time(0));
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
