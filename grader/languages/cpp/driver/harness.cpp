// Runs one job in the student's own process. The job and all that comes of it are files in the working
// folder. Nothing written here is trusted: the judge treats it as the student's own output.
#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <random>
#include <unistd.h>

#ifdef GRADER_SERVED
#include <dlfcn.h>
#endif
#ifdef GRADER_SANITIZED
#include <sanitizer/asan_interface.h>
extern "C" {  // g++ does not install the header that declares these
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t), void (*)(const volatile void*));
int __sanitizer_get_ownership(const volatile void*);
size_t __sanitizer_get_allocated_size(const volatile void*);
}
#endif

#include "driver.h"

namespace {
// All plain data, since a student's globals may be constructed before this file's.
struct { const char* name; grader_::Step* step; } offers[32];
int offerCount;
FILE* answers;
bool started, haltOnOverflow, keyboardReplaced;
long seed;

void flush() { fflush(nullptr); }

template <class T> T typed(T result) {
    if (feof(stdin) && !keyboardReplaced) {
        fputs("\ngrader: no more keys\n", stderr);
        exit(0);
    }
    return result;
}

// Keeps cin and cout in step with stdio, without the system call that each endl would cost.
struct Console : std::streambuf {
    int overflow(int c) override { return c == EOF ? 0 : putc(c, stdout); }
    std::streamsize xsputn(const char* text, std::streamsize size) override {
        for (std::streamsize i = 0; i < size; i++) putc(text[i], stdout);
        return size;
    }
    int underflow() override { return ungetc(uflow(), stdin); }
    int uflow() override { return last = typed(getc(stdin)); }
    int pbackfail(int c) override { return ungetc(c == EOF ? last : c, stdin); }
    int last = EOF;
};

#ifdef GRADER_SANITIZED
// LeakSanitizer takes what a global points to as still in use, so blocks are followed here instead.
const int MOST_BLOCKS = 1 << 16, MOST_SITES = 16;
const volatile void* blocks[MOST_BLOCKS];
int blockCount;

void allocated(const volatile void* block, size_t) {
    if (started && blockCount < MOST_BLOCKS) blocks[blockCount++] = block;
}

void reportLeaks() {
    void* sites[MOST_SITES];
    size_t bytes[MOST_SITES] = {};
    int siteCount = 0;
    for (int i = 0, count = blockCount; i < count; i++) {
        void* stack[2];
        int thread, site = 0;
        if (!__sanitizer_get_ownership(blocks[i])) continue;
        if (__asan_get_alloc_stack((void*)blocks[i], stack, 2, &thread) < 2) continue;
        while (site < siteCount && sites[site] != stack[1]) site++;
        if (site == MOST_SITES) continue;
        if (site == siteCount) sites[siteCount++] = stack[1];
        bytes[site] += __sanitizer_get_allocated_size(blocks[i]);
    }
    for (int site = 0; site < siteCount; site++) {
        char place[600] = "";
#ifdef GRADER_SERVED  // the same words as the sanitizer's, which would take longer than the whole run
        Dl_info module;
        if (dladdr(sites[site], &module))
            snprintf(place, sizeof place, "(%s+0x%zx)", module.dli_fname, (char*)sites[site] - (char*)module.dli_fbase);
#else
        __sanitizer_symbolize_pc(sites[site], "%L", place, sizeof place);
#endif
        fprintf(stderr, "\ngrader: leak %zu %s\n", bytes[site], place);
    }
}

void watchMemory() {
    __sanitizer_install_malloc_and_free_hooks(allocated, [](const volatile void*) {});
    __sanitizer_set_death_callback(flush);
    __asan_set_error_report_callback([](const char* report) {
        if (haltOnOverflow && (strstr(report, "-overflow on") || strstr(report, "-underflow on"))) {
            flush();
            _exit(1);
        }
    });
}
#else
void reportLeaks() {}

void watchMemory() {
    for (int fatal : {SIGSEGV, SIGABRT, SIGFPE, SIGILL})
        signal(fatal, [](int number) {
            fprintf(stderr, "\ngrader: signal %s\n", number == SIGABRT ? "ABRT" : number == SIGFPE ? "FPE" : "SEGV");
            flush();
            _exit(1);
        });
}
#endif

// After the destructors of the student's globals, so a global vector is no leak.
void finish() {
    flush();
    reportLeaks();
    fputs("\ngrader: finished\n", stderr);
    flush();
    _exit(0);
}
}

namespace grader_ {
long width;

void openConsole() {
    static char output[1 << 16], input[1 << 12];
    if (answers) return;
    static std::ios_base::Init streams;
    static Console* console = new Console;
    answers = fopen("grader-answers", "wb");
    if (!answers || !::freopen("grader-keys", "rb", stdin) || !::freopen("grader-output", "wb", stdout) ||
        !::freopen("grader-errors", "wb", stderr))
        _exit(1);
    setvbuf(stdout, output, _IOFBF, sizeof output);
    setvbuf(stdin, input, _IOFBF, sizeof input);
    setvbuf(stderr, nullptr, _IONBF, 0);
    setvbuf(answers, nullptr, _IONBF, 0);
    std::cout.rdbuf(console);
    std::cin.rdbuf(console);
    FILE* job = fopen("grader-job", "rb");
    int halt = 0;
    if (!job || fscanf(job, "%d %ld %ld", &halt, &width, &seed) != 3) _exit(1);
    fclose(job);
    haltOnOverflow = halt;
    srand(seed);
    watchMemory();
    atexit(finish);
}

Start::Start() {
#ifdef GRADER_SERVED
    if (this == &start) return;  // the server's own, which runs before there is any job
#endif
    openConsole();
    started = true;
}

Offer::Offer(const char* name, Step* step) {
    if (offerCount < 32) offers[offerCount++] = {name, step};
}

// Each line of the job after the first is a step: a name, a word and three numbers.
void runJob() {
    static char name[32], word[256];
    long numbers[3];
    FILE* job = fopen("grader-job", "rb");
    if (!job || fscanf(job, "%*d %*d %*d") == EOF) _exit(1);
    while (fscanf(job, "%31s %255s %ld %ld %ld", name, word, numbers, numbers + 1, numbers + 2) == 5) {
        for (int i = 0; i < offerCount; i++)
            if (!strcmp(offers[i].name, name)) {
                offers[i].step(word, numbers);
                break;
            }
        fputc('\n', answers);
    }
    fclose(job);
    exit(0);
}

void answer(long value) { fprintf(answers, "%ld ", value); }

void broken(int which) {
    fprintf(stderr, "\ngrader: broken %d\n", which);
    flush();
    _exit(1);
}

#define GRADER_FORWARD(last, call) \
    va_list rest;                  \
    va_start(rest, last);          \
    int result = call;             \
    va_end(rest);

int scanf(const char* format, ...) {
    GRADER_FORWARD(format, vscanf(format, rest))
    return result == EOF ? typed(result) : result;
}

int getchar() { return typed(getc(stdin)); }

char* fgets(char* line, int size, FILE* file) {
    char* result = ::fgets(line, size, file);
    return file == stdin ? typed(result) : result;
}

char* gets(char* line, int size) {
    int length = 0;
    for (int c; length < size - 1 && (c = getchar()) != '\n' && c != EOF;) line[length++] = c;
    line[length] = 0;
    return line;
}

FILE* freopen(const char* name, const char* mode, FILE* file) {
    keyboardReplaced |= file == stdin;
    return ::freopen(name, mode, file);
}

// What fflush(stdin) does at a Windows console.
int discard_line() {
    if (ftell(stdin) > 0 && !fseek(stdin, -1, SEEK_CUR))
        for (int c = 0; c != '\n' && c != EOF;) c = getc(stdin);
    return 0;
}

long time(void* now) {
    seed++;  // a loop that seeds again until it is lucky must see the clock move
    if (now) *(time_t*)now = seed;
    return seed;
}

unsigned entropy() {
    static std::mt19937 numbers(seed);
    return numbers();
}

char* itoa(int value, char* text, int base) {
    *std::to_chars(text, text + 33, value, base).ptr = 0;
    return text;
}

#ifdef GRADER_SANITIZED
size_t room(void* block) { return __sanitizer_get_ownership(block) ? __sanitizer_get_allocated_size(block) : 0; }

// The first bytes past the size asked for are guarded, so that an overflow still shows.
void* trimmed(void* block, size_t size) {
    if (!block) return block;
    __asan_unpoison_memory_region(block, size);
    __asan_poison_memory_region((char*)block + size, std::min<size_t>(room(block) - size, 64));
    return block;
}
#else
size_t room(void*) { return 0; }
void* trimmed(void* block, size_t) { return block; }
#endif

int copy(char* to, const char* from) { return !strcpy(to, from); }
int copy(char* to, size_t, const char* from) { return copy(to, from); }

int print(char* to, const char* format, ...) {
    GRADER_FORWARD(format, vsprintf(to, format, rest))
    return result;
}

int print(char* to, size_t size, const char* format, ...) {
    GRADER_FORWARD(format, vsnprintf(to, size, format, rest))
    return result;
}
}

#ifndef GRADER_SERVED
int main() { grader_::runJob(); }
#endif
