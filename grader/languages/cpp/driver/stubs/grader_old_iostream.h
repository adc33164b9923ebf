// In place of iostream.h, which older textbooks still use.
#include <iostream>
using namespace std;
