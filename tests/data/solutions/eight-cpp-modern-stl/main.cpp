#include <algorithm>
#include <deque>
#include <fstream>
#include <iostream>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace {
using Grid = std::vector<std::string>;
using Pos = std::pair<int, int>;
using Route = std::vector<Pos>;
struct EndOfInput {};

void drop_line() { std::cin.ignore(std::numeric_limits<std::streamsize>::max(), '\n'); }

template <class T, class Check>
T read(const std::string& prompt, Check ok) {
    for (T value{};;) {
        std::cout << prompt << std::flush;
        if (std::cin >> value && ok(value)) return value;
        if (std::cin.eof()) throw EndOfInput{};
        if (std::cin.fail()) { std::cin.clear(); drop_line(); }
        std::cout << "try again\n";
    }
}

auto up_to(int most) { return [most](int v) { return 1 <= v && v <= most; }; }
auto text(Pos p) { return "(" + std::to_string(p.first + 1) + "," + std::to_string(p.second + 1) + ")"; }

void scatter(Grid& g) {
    static std::mt19937 rng{std::random_device{}()};
    std::bernoulli_distribution wall{0.45};
    for (auto& row : g) std::generate(row.begin(), row.end(), [&] { return wall(rng) ? '1' : '0'; });
    auto moves = std::string(g.size() - 1, 'd') + std::string(g[0].size() - 1, 'r');
    std::shuffle(moves.begin(), moves.end(), rng);
    int r = 0, c = 0;
    g[0][0] = '0';
    for (char m : moves) { ++(m == 'd' ? r : c); g[r][c] = '0'; }
}

// The route comes back exit first.
std::optional<Route> shortest(Grid g) {
    const int h = g.size(), w = g[0].size();
    if (g[0][0] == '1') return std::nullopt;
    std::vector parent(h, std::vector<std::optional<Pos>>(w));
    g[0][0] = '1';
    for (std::deque<Pos> todo{{0, 0}}; !todo.empty(); todo.pop_front()) {
        const auto [r, c] = todo.front();
        if (r == h - 1 && c == w - 1) {
            Route route;
            for (std::optional p = todo.front(); p; p = parent[p->first][p->second]) route.push_back(*p);
            return route;
        }
        for (int y : {r + 1, r, r - 1})
            for (int x : {c + 1, c, c - 1})
                if (0 <= y && y < h && 0 <= x && x < w && std::exchange(g[y][x], '1') == '0') {
                    parent[y][x] = Pos{r, c};
                    todo.emplace_back(y, x);
                }
    }
    return std::nullopt;
}

// S and E stand in the frame, beside the entrance and the exit.
void picture(Grid g, const Route& route = {}) {
    for (auto [r, c] : route) g[r][c] = '*';
    std::string edge;
    for (auto n = g[0].size() + 2; n--;) edge += "▲";
    std::cout << '\n' << edge << '\n';
    for (const auto& row : g) {
        std::cout << (&row == &g.front() ? "S" : "▲");
        for (char ch : row) std::cout << (ch == '*' ? "☆" : ch == '1' ? "■" : "□");
        std::cout << (&row == &g.back() ? "E" : "▲") << '\n';
    }
    std::cout << edge << "\n\n";
}
}  // namespace

int main() try {
    for (int choice; (choice = read<int>("1) type  2) generate  3) quit\n> ", up_to(3))) != 3;) {
        const auto rows = read<int>("rows> ", up_to(49));
        const auto cols = read<int>("cols> ", up_to(49));
        Grid grid(rows, std::string(cols, '0'));
        if (choice == 1) {
            std::cout << "digits>\n";
            for (auto& row : grid)
                for (auto& ch : row) ch = read<char>("", [](char d) { return d == '0' || d == '1'; });
        } else {
            scatter(grid);
        }
        drop_line();
        std::cout << '\n';
        for (const auto& row : grid) std::cout << row << '\n';
        picture(grid);
        if (const auto route = shortest(grid)) {
            std::cout << "shortest:";
            for (auto p : *route) std::cout << ' ' << text(p);
            std::cout << '\n';
            picture(grid, *route);
            std::ofstream file{"shortest_route.txt"};
            std::for_each(route->rbegin(), route->rend(), [&](Pos p) { file << text(p) << '\n'; });
        } else {
            std::cout << "此迷宫无解\n";
        }
        std::cout << "[enter]" << std::endl;
        drop_line();
    }
} catch (EndOfInput) {
    return 0;
}
