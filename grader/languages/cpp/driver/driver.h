// What a student's file sees of the driver. It is valid C++98, and takes no name that a student might use.
#ifndef GRADER_DRIVER_H
#define GRADER_DRIVER_H

#include <stdio.h>

namespace grader_ {
// One step of a job, with the word and the numbers that follow its name.
typedef void Step(char* word, const long* numbers);
struct Offer { Offer(const char* name, Step* step); };
void answer(long value);

// Constructed before any of the student's globals.
static struct Start { Start(); } start;

// Ends the run at a function that could not be built.
void broken(int which) __attribute__((noreturn));
extern long width;  // of the maze in this job, for stand-ins

template <class T> void set(T& variable, long value) { variable = (T)value; }
template <class T> void set(const T&, long) {}

// Console input that ends the run, as closing the window would, once nothing more is typed.
int scanf(const char* format, ...);
int getchar();
char* fgets(char* line, int size, FILE* file);
char* gets(char* line, int size = 1 << 20);
FILE* freopen(const char* name, const char* mode, FILE* file);
int discard_line();

char* itoa(int value, char* text, int base);
size_t room(void* block);
void* trimmed(void* block, size_t size);

// The same seed must give the same marks, so the job's seed stands in for the clock and for entropy.
long time(void* now);
unsigned entropy();
struct random_device {
    typedef unsigned result_type;
    unsigned operator()() { return entropy(); }
#if __cplusplus >= 201103L
    static constexpr unsigned(min)() { return 0; }
    static constexpr unsigned(max)() { return ~0u; }
#endif
};
}

// The sanitizer's realloc always copies, which would make growing by one element look quadratic.
#define grader_realloc(block, size) ({ void* block_ = (block); size_t size_ = (size); \
    grader_::trimmed(size_ && size_ <= grader_::room(block_) ? block_ : realloc(block_, size_ + size_ / 2), size_); })
#define grader_skip(...) 0
#define grader_discard(...) grader_::discard_line()

#ifndef _WIN32
// What Visual C++ asks for in place of the standard functions.
#define __int64 long long
#define fscanf_s fscanf
#define sscanf_s sscanf
#define printf_s printf
#define fprintf_s fprintf
#define fopen_s(file, name, mode) (!(*(file) = fopen(name, mode)))
#define strcpy_s(...) grader_::copy(__VA_ARGS__)
#define sprintf_s(...) grader_::print(__VA_ARGS__)
typedef int errno_t;
namespace grader_ {
int copy(char* to, const char* from);
int copy(char* to, size_t size, const char* from);
int print(char* to, const char* format, ...);
int print(char* to, size_t size, const char* format, ...);
}
#endif

#endif
