#include <fstream>
#include <iostream>

#include "maze.h"

char** read_maze(const char* filename, int* rows, int* cols)
{
    std::ifstream in(filename);
    if (!(in >> *rows >> *cols))
        return nullptr;
    char** maze = new char*[*rows];
    for (int r = 0; r < *rows; r++) {
        maze[r] = new char[*cols];
        for (int c = 0; c < *cols; c++)
            in >> maze[r][c];
    }
    return maze;
}

void print_maze(char** maze, int rows, int cols)
{
    std::cout << rows << " " << cols << "\n";
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++)
            std::cout << maze[r][c];
        std::cout << "\n";
    }
}

void free_maze(char** maze, int rows)
{
    for (int r = 0; r < rows; r++)
        delete[] maze[r];
    delete[] maze;
}
