#include "Menu.h"
#include <cstdlib>
#include <fstream>
#include "Solver.h"
using namespace std;

static ostream& operator<<(ostream& out, Cell c) {
    return out << '(' << c.row + 1 << ',' << c.col + 1 << ')';
}

int Menu::ask(const string& prompt, int most) {
    string word;
    while (cout << prompt << ": " && cin >> word) {
        int value = atoi(word.c_str());
        if (value >= 1 && value <= most) return value;
        cout << "'" << word << "' is not allowed.\n";
    }
    return 0;
}

void Menu::report(const Maze& maze) {
    cout << "\n--- Digits ---\n";
    maze.printDigits(cout);
    cout << "--- Maze ---\n";
    maze.draw(cout);
    Route route = Solver(maze).shortest();
    if (route.empty()) {
        cout << "Result: 此迷宫无解\n";
        return;
    }
    cout << "--- Shortest route, " << route.size() << " cells ---\n";
    for (size_t i = route.size(); i-- > 0;) cout << route[i] << (i ? " <- " : "\n");
    maze.draw(cout, route);
    ofstream file("route.txt");
    for (Cell c : route) file << c << '\n';
    cout << "Saved to route.txt\n";
}

void Menu::run() {
    while (true) {
        int choice = ask("[1] Enter a maze\n[2] Random maze\n[3] Quit\nOption", 3);
        if (choice == 0 || choice == 3) return;
        int rows = ask("Number of rows", 49);
        int cols = ask("Number of columns", 49);
        if (!rows || !cols) return;
        Maze maze(rows, cols);
        if (choice == 1) {
            cout << "Cells:\n";
            maze.read(cin);
        } else {
            maze.randomize();
        }
        report(maze);
        string rest;
        getline(cin, rest);
        cout << "<Enter> returns to the menu\n";
        getline(cin, rest);
    }
}
