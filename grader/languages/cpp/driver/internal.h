// What the driver's files share. All their state is plain data: a student's globals may be constructed first.
#pragma once
#include <cstddef>
#include <cstdint>

#include "driver.h"

#ifdef GRADER_SANITIZED
#include <sanitizer/asan_interface.h>
#endif

namespace grader {
// The start of the file grader-job, as protocol.py writes it. Its arguments and steps follow.
struct Job {
    int64_t seed, haltOnOverflow, memoryBytes, rubbishSites, arguments, steps;
};
extern Job job;

// job.cpp
void openAnswers();
void beginJob();
[[noreturn]] void runSteps();
void reportEnd();
[[noreturn]] void stop();                  // the run cannot go on, by the student's doing
[[noreturn]] void fail(const char* what);  // by the machine's

// console.cpp
void openConsole();
void resetConsole();

// memory.cpp
void watchMemory();
void beginCounting();
void reportMemory();
extern int64_t liveBytes;  // allocated in this job, and not freed
extern bool memoryIsDamaged, heapWasUsed;  // the second: by an earlier job

// confine.cpp
bool confine();

// snapshot.cpp
void takeSnapshot();
bool restoreSnapshot();

// worker.cpp
const int ORDERS = 200, RECEIPTS = 201;  // descriptors above any that a student's program will get
const char READY = 'r', RETIRING = 'x';  // how a job that came to its end left the worker
[[noreturn]] void work(bool reusable);
}
