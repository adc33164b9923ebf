#include "Maze.h"
#include <cstdlib>
#include <string>

bool Maze::isOpen(Cell c) const {
    return c.row >= 0 && c.row < rows_ && c.col >= 0 && c.col < cols_ && !walls_[index(c)];
}

void Maze::read(std::istream& in) {
    for (int i = 0; i < size(); ++i) {
        char digit = '1';
        in >> digit;
        walls_[i] = digit != '0';
    }
}

void Maze::randomize() {
    for (int i = 0; i < size(); ++i) walls_[i] = std::rand() % 5 < 2;
    Cell c = exit();
    while (!(c == entrance())) {
        walls_[index(c)] = false;
        if (std::rand() % (c.row + c.col) < c.row) --c.row;
        else --c.col;
    }
    walls_[0] = false;
}

void Maze::printDigits(std::ostream& out) const {
    for (int i = 0; i < size(); ++i) out << walls_[i] << ((i + 1) % cols_ ? ' ' : '\n');
}

void Maze::draw(std::ostream& out, const Route& route) const {
    std::vector<std::string> symbols;
    for (bool wall : walls_) symbols.push_back(wall ? "■" : "□");
    for (Cell c : route) symbols[index(c)] = "☆";
    out << "  ↓ Entrance\n";
    for (int r = -1; r <= rows_; ++r) {
        for (int c = -1; c <= cols_; ++c) {
            bool frame = r < 0 || c < 0 || r == rows_ || c == cols_;
            out << (frame ? "▲" : symbols[index({r, c})]) << ' ';
        }
        out << '\n';
    }
    out << std::string(2 * cols_, ' ') << "↑ Exit\n";
}
