#pragma once
#include "Maze.h"

class Solver {
public:
    explicit Solver(const Maze& maze) : maze_(maze) {}
    Route shortest() const;  // entrance first; empty for a dead maze

private:
    const Maze& maze_;
};
