// The process that holds a student's code. It runs job after job, each from the state that a new one would
// have, and ends as soon as it cannot be sure of that state.
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <csetjmp>
#include <cstring>
#include <ctime>

#include "internal.h"

using Constructor = void (*)();
using Destructor = void (*)(void*);

namespace {
const int CONSOLE_COPIES = grader::RECEIPTS + 1, FIRST_OWN_FILE = 4;  // after the console and the answers
const long CLOSE_RANGE = 436;
const int64_t MOST_ABANDONED_BYTES = 16 << 20;
const int MOST_CONSTRUCTORS = 1024;
Constructor constructors[MOST_CONSTRUCTORS];
struct { Destructor function; void* object; } destructors[MOST_CONSTRUCTORS];
int constructorCount, destructorCount;
bool loaded, mayReuse;
int64_t abandonedBytes;
jmp_buf nextJob;

void send(char receipt) {
    // While this runs on another core, the clock that the server reads is stale, unless we look at our own.
    timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    if (write(grader::RECEIPTS, &receipt, 1) != 1) grader::fail("answering the server");
}

bool restoreFiles() {
    for (int file = 0; file < 3; file++)
        if (dup2(CONSOLE_COPIES + file, file) < 0) return false;
    return !lseek(0, 0, SEEK_SET) && !syscall(CLOSE_RANGE, FIRST_OWN_FILE, grader::ORDERS - 1, 0);
}

void load() {
    if (dlopen("./grader-program", RTLD_LAZY)) return;
    const char* error = dlerror();
    if (strstr(error, "zero-fill"))  // its arrays are larger than any memory
        fputs("\ngrader: out-of-memory 0 \n", stderr);
    else if (strstr(error, "undefined symbol"))
        fprintf(stderr, "%s\n", error);
    else
        grader::fail(error);
    grader::stop();
}
}

// Takes the student's constructors from the loader, so that they can be run for each job.
extern "C" void grader_loading(Constructor* first) {
    Dl_info ignored;
    link_map* module;
    if (!dladdr1(first - 1, &ignored, (void**)&module, RTLD_DL_LINKMAP)) grader::fail("finding the program");
    uintptr_t end = module->l_addr;
    for (ElfW(Dyn)* tag = module->l_ld; tag->d_tag; tag++)
        if (tag->d_tag == DT_INIT_ARRAY || tag->d_tag == DT_INIT_ARRAYSZ) end += tag->d_un.d_val;
    for (Constructor* each = first; (uintptr_t)each < end && constructorCount < MOST_CONSTRUCTORS; each++) {
        constructors[constructorCount++] = *each;
        *each = [] {};
    }
    loaded = true;
}

extern "C" int grader_at_exit(Destructor function, void* object) {
    if (destructorCount == MOST_CONSTRUCTORS) return -1;
    destructors[destructorCount++] = {function, object};
    return 0;
}

// Takes the place of the library's: every job that does not crash ends here.
extern "C" void exit(int status) noexcept {
    if (!loaded) _exit(status);
    while (destructorCount) {
        auto last = destructors[--destructorCount];
        last.function(last.object);
    }
    grader::reportEnd();
    abandonedBytes += grader::liveBytes;
    bool worthKeeping = mayReuse && !grader::memoryIsDamaged && abandonedBytes < MOST_ABANDONED_BYTES;
    if (worthKeeping && grader::restoreSnapshot() && restoreFiles()) longjmp(nextJob, 1);
    send(grader::RETIRING);
    _exit(0);
}

void grader::work(bool reusable) {
    openConsole();  // which closes the pipes to the judge
    for (int file = 0; file < 3; file++)
        if (dup2(file, CONSOLE_COPIES + file) < 0) fail("copying the console");
    openAnswers();
    watchMemory();
    load();
#if defined GRADER_SANITIZED && defined __GLIBC__  // any other allocator keeps its state in the C library
    mayReuse = reusable;
#endif
    if (mayReuse) takeSnapshot();

    if (setjmp(nextJob)) heapWasUsed = true;
    char order;
    send(READY);
    ssize_t orders = read(ORDERS, &order, 1);
    if (orders < 0) fail("reading an order");
    if (!orders) _exit(0);
    beginJob();
    for (int i = 0; i < constructorCount; i++) constructors[i]();
    runSteps();
}
