// Runs one job in the student's own process. The job and all that comes of it are files in the working
// folder. Nothing written here is trusted: the judge treats it as the student's own output.
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

#include "internal.h"

int grader_argc;
char** grader_argv;

namespace {
const int MACHINE_FAULT_STATUS = 71, MOST_OFFERS = 64;
const uint32_t END_OF_STEP = ~0u;
struct { const char* name; grader_step* step; } offers[MOST_OFFERS];
int offerCount;
FILE* answers;
char *jobText, *unread;

// Each field is a length, that many bytes, and a zero.
char* nextField(uint32_t& size) {
    memcpy(&size, unread, sizeof size);
    char* field = unread + sizeof size;
    unread = field + size + 1;
    return field;
}

void readJob() {
    FILE* file = fopen("grader-job", "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
    if (size < (long)sizeof grader::job || fseek(file, 0, SEEK_SET)) grader::fail("opening the job");
    jobText = (char*)realloc(jobText, size);
    if (!jobText || fread(jobText, size, 1, file) != 1) grader::fail("reading the job");
    fclose(file);
    memcpy(&grader::job, jobText, sizeof grader::job);
    unread = jobText + sizeof grader::job;

    grader_argc = grader::job.arguments;
    grader_argv = (char**)realloc(grader_argv, (grader_argc + 2) * sizeof(char*));
    uint32_t length;
    for (int i = 0; i < grader_argc; i++) grader_argv[i] = nextField(length);
    grader_argv[grader_argc] = grader_argv[grader_argc + 1] = nullptr;  // the second is an empty environment
}

void flush() {
    bool failed = fflush(nullptr) || ferror(stdin) || ferror(stdout) || ferror(answers);
    if (failed && (errno == ENOSPC || errno == EIO)) grader::fail("reading or writing");
}
}

namespace grader {
Job job;

void openAnswers() {
    static char buffer[1 << 12];
    if (!(answers = fopen("grader-answers", "ab"))) fail("opening the answers");
    setvbuf(answers, buffer, _IOFBF, sizeof buffer);
}

void beginJob() {
    readJob();
    offerCount = 0;
    resetConsole();
    beginCounting();
    errno = 0;
}

void runSteps() {
    for (int64_t left = job.steps; left; left--) {
        uint32_t size;
        const char* name = nextField(size);
        const char* input = nextField(size);
        int found = 0;
        while (found < offerCount && strcmp(offers[found].name, name)) found++;
        if (found < offerCount) offers[found].step((const unsigned char*)input, size);
        fwrite(&END_OF_STEP, sizeof END_OF_STEP, 1, answers);
        fflush(answers);
    }
    exit(0);
}

// After the destructors of the student's globals, so a global vector is no leak.
void reportEnd() {
    flush();
    reportMemory();
}

void stop() {
    flush();
    _exit(1);
}

void fail(const char* what) {
    fprintf(stderr, "\n%s failed: %s\n", what, strerror(errno));
    _exit(MACHINE_FAULT_STATUS);
}
}

void grader_offer(const char* name, grader_step* step) {
    if (offerCount < MOST_OFFERS) offers[offerCount++] = {name, step};
}

void grader_answer(const void* bytes, size_t size) {
    uint32_t length = size;
    fwrite(&length, sizeof length, 1, answers);
    fwrite(bytes, 1, length, answers);
}

void grader_broken(int which) {
    fprintf(stderr, "\ngrader: broken %d\n", which);
    grader::stop();
}

// Says and does what the loader does, where there is a server.
void grader_undefined(const char* symbol) {
    fprintf(stderr, "\nundefined symbol: %s\n", symbol);
    _exit(1);
}
