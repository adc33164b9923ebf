// no raw new/delete anywhere, unique_ptr does the freeing
#include "Maze.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <utility>

enum Direction { DOWN, LEFT, UP, RIGHT };

int mazeWidth{0}, mazeHeight{0};

namespace {
std::unique_ptr<char[]> loaded;

constexpr Direction rotated(Direction d, int quarters) {
  return static_cast<Direction>((d + quarters) & 3);
}
}  // namespace

void TurnRight(Direction& heading) { heading = rotated(heading, 1); }
void TurnLeft(Direction& heading) { heading = rotated(heading, 3); }

void WheresAhead(int pos, Direction heading, int& ahead) {
  const int stride = (heading == UP || heading == DOWN) ? mazeWidth : 1;
  ahead = (heading == DOWN || heading == RIGHT) ? pos + stride : pos - stride;
}

void MoveForward(int& pos, Direction heading) { WheresAhead(pos, heading, pos); }

bool LoadMaze(const char fileName[]) {
  std::ifstream file{fileName};
  if (!file) {
    std::cerr << "File not found.\n";
    return false;
  }
  file >> mazeWidth >> mazeHeight;
  loaded = std::make_unique<char[]>(mazeWidth * mazeHeight);
  std::copy_n(std::istream_iterator<char>{file}, mazeWidth * mazeHeight, loaded.get());
  return true;
}

// Idea: each cell remembers where we went the LAST time we left it.
// Following those arrows from the entrance never goes into a dead end.
void SolveMaze() {
  const auto cells = std::move(loaded);  // freed when we return
  if (!cells) return;
  auto arrow = std::make_unique<Direction[]>(mazeWidth * mazeHeight);

  auto passable = [&](int from, Direction d) {
    if (d == UP && from < mazeWidth) return false;
    if (d == LEFT && from % mazeWidth == 0) return false;
    if (d == RIGHT && (from + 1) % mazeWidth == 0) return false;
    MoveForward(from, d);
    return cells[from] != '#';
  };
  auto finished = [](int p) { return p / mazeWidth + 1 == mazeHeight; };

  const int start =
      std::find_if(cells.get(), cells.get() + mazeWidth, [](char c) { return c != '#'; }) - cells.get();

  long long total{1};
  auto heading = DOWN;
  for (int pos = start; !finished(pos); ++total) {
    if (passable(pos, rotated(heading, 1))) {
      TurnRight(heading);
    } else if (!passable(pos, heading)) {
      TurnLeft(heading);
      continue;
    }
    arrow[pos] = heading;
    MoveForward(pos, heading);
  }

  int direct{0};
  for (int pos = start;; MoveForward(pos, arrow[pos])) {
    std::cout << "Current position: (" << pos / mazeWidth << ',' << pos % mazeWidth << ")\n";
    ++direct;
    if (finished(pos)) break;
  }
  std::cout << "total steps:" << total << "\ndirectory steps:" << direct << "\nMaze solved\n";
}
