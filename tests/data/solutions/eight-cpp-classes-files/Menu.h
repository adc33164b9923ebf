#pragma once
#include <string>
#include "Maze.h"

class Menu {
public:
    void run();

private:
    int ask(const std::string& prompt, int most);  // 0 at the end of the input
    void report(const Maze& maze);
};
