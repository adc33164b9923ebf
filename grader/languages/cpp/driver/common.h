// Precompiled. Each further header would slow every build, and take more names from students' globals.
#define GRADER_PRECOMPILED
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "driver.h"
