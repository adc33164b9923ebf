// Where there is no server (Windows, macOS), the student's code is linked with this, and started for each job.
#include <cstdlib>
#include <unistd.h>

#include "internal.h"

// Before any of the student's globals is constructed.
__attribute__((constructor(101))) static void start() {
    grader::openConsole();
    grader::openAnswers();
    grader::watchMemory();
    atexit([] {
        grader::reportEnd();
        _exit(0);
    });
    grader::beginJob();
}

int main() { grader::runSteps(); }
