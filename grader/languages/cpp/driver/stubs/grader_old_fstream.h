// In place of fstream.h, which older textbooks still use.
#include <iostream>
#include <fstream>
using namespace std;
