#ifndef MAZE_H
#define MAZE_H

struct Location {
    int row, col;
};

char** read_maze(const char* filename, int* rows, int* cols);
void print_maze(char** maze, int rows, int cols);
void free_maze(char** maze, int rows);
bool mark_route(char** maze, int rows, int cols);

#endif
