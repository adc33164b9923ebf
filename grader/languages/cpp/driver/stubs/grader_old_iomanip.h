// In place of iomanip.h, which older textbooks still use.
#include <iostream>
#include <iomanip>
using namespace std;
