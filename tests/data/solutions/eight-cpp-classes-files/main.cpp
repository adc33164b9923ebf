#include <cstdlib>
#include <ctime>
#include "Menu.h"

int main() {
    std::srand(static_cast<unsigned>(std::time(nullptr)));
    Menu().run();
}
