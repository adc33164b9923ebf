#include "Solver.h"
#include <queue>

// Searches from the exit, so that each cell knows its next step.
Route Solver::shortest() const {
    if (!maze_.isOpen(maze_.exit())) return Route();
    std::vector<Cell> next(maze_.size(), Cell{-1, -1});
    std::queue<Cell> waiting;
    waiting.push(maze_.exit());
    next.back() = maze_.exit();
    for (; !waiting.empty(); waiting.pop()) {
        Cell here = waiting.front();
        for (int dr = -1; dr <= 1; ++dr)
            for (int dc = -1; dc <= 1; ++dc) {
                Cell c{here.row + dr, here.col + dc};
                if (maze_.isOpen(c) && next[maze_.index(c)].row < 0) {
                    next[maze_.index(c)] = here;
                    waiting.push(c);
                }
            }
    }
    if (next[0].row < 0) return Route();
    Route route(1, maze_.entrance());
    while (!(route.back() == maze_.exit())) route.push_back(next[maze_.index(route.back())]);
    return route;
}
