#include <iostream>

#include "maze.h"

int main(int argc, char* argv[])
{
    int rows, cols;
    char** maze = argc > 1 ? read_maze(argv[1], &rows, &cols) : nullptr;
    if (!maze) {
        std::cout << "Please provide a maze file\n";
        return 1;
    }
    if (mark_route(maze, rows, cols))
        print_maze(maze, rows, cols);
    else
        std::cout << "No path could be found!\n";
    free_maze(maze, rows);
    return 0;
}
