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
    // Your code here.
    return Grid();
}

// Prints the digits, and then the maze in ■ and □ inside a frame of ▲, with the entrance and the exit marked.
// For a live maze, prints a shortest route and its picture with ☆, and writes the route to route.txt.
// For a dead maze, prints 此迷宫无解.
void Solve(const Grid& grid)
{
    // Your code here.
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
