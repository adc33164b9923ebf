#ifndef MAZE_H
#define MAZE_H
#include <iostream>
#include <vector>

struct Cell {
    int row, col;
    bool operator==(const Cell& o) const { return row == o.row && col == o.col; }
};
typedef std::vector<Cell> Route;

class Maze {
public:
    Maze(int rows, int cols) : rows_(rows), cols_(cols), walls_(rows * cols, false) {}
    int size() const { return rows_ * cols_; }
    int index(Cell c) const { return c.row * cols_ + c.col; }
    Cell entrance() const { return {0, 0}; }
    Cell exit() const { return {rows_ - 1, cols_ - 1}; }
    bool isOpen(Cell c) const;
    void read(std::istream& in);
    void randomize();
    void printDigits(std::ostream& out) const;
    void draw(std::ostream& out, const Route& route = Route()) const;

private:
    int rows_, cols_;
    std::vector<bool> walls_;
};
#endif
