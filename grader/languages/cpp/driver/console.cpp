// The keyboard, the screen, the clock and the dice, as a student's program finds them.
#include <charconv>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>

#include "internal.h"

#ifdef _WIN32
#define putc_unlocked putc
#endif

namespace {
bool keyboardReplaced;
int lastKey;
long now;
uint64_t entropy;

template <class T> T typed(T result) {
    if (feof(stdin) && !keyboardReplaced) {
        fputs("\ngrader: no more keys\n", stderr);
        exit(0);
    }
    return result;
}

int valuesAskedBy(const char* format) {
    int count = 0;
    for (; (format = strchr(format, '%')) && format[1]; format += 2)
        if (format[1] != '%' && format[1] != '*') count++;
    return count;
}

// Keeps cin and cout in step with stdio, without the system call that each endl would cost.
struct Console : std::streambuf {
    int overflow(int c) override { return c == EOF ? 0 : putc_unlocked(c, stdout); }
    std::streamsize xsputn(const char* text, std::streamsize size) override {
        for (std::streamsize i = 0; i < size; i++) putc_unlocked(text[i], stdout);
        return size;
    }
    int underflow() override { return ungetc(uflow(), stdin); }
    int uflow() override { return lastKey = typed(getc(stdin)); }
    int pbackfail(int c) override { return ungetc(c == EOF ? lastKey : c, stdin); }
};
}

namespace grader {
void openConsole() {
    static char output[1 << 16], input[1 << 12];
    static std::ios_base::Init streams;
    if (!freopen("grader-keys", "rb", stdin) || !freopen("grader-output", "ab", stdout) ||
        !freopen("grader-errors", "ab", stderr))
        fail("opening the console");
    setvbuf(stdout, output, _IOFBF, sizeof output);
    setvbuf(stdin, input, _IOFBF, sizeof input);
    setvbuf(stderr, nullptr, _IONBF, 0);
    Console* console = new Console;
    std::cout.rdbuf(console);
    std::cin.rdbuf(console);
}

void resetConsole() {
    keyboardReplaced = false;
    lastKey = EOF;
    entropy = now = job.seed;
    srand(job.seed);
}
}

#define GRADER_FORWARD(last, call) \
    va_list rest;                  \
    va_start(rest, last);          \
    int result = call;             \
    va_end(rest);

int grader_scanf(const char* format, ...) {
    GRADER_FORWARD(format, vscanf(format, rest))
    return result < valuesAskedBy(format) || result == EOF ? typed(result) : result;
}

int grader_getchar() { return typed(getc(stdin)); }

char* grader_fgets(char* line, int size, FILE* file) {
    char* result = fgets(line, size, file);
    return file == stdin ? typed(result) : result;
}

char* grader_get_line(char* line, int size, ...) {
    int length = 0;
    for (int c; length < size - 1 && (c = grader_getchar()) != '\n' && c != EOF;) line[length++] = c;
    line[length] = 0;
    return line;
}

FILE* grader_freopen(const char* name, const char* mode, FILE* file) {
    if (file == stdin) keyboardReplaced = true;
    return freopen(name, mode, file);
}

// What fflush(stdin) does at a Windows console.
int grader_discard_line() {
    if (ftell(stdin) > 0 && !fseek(stdin, -1, SEEK_CUR))
        for (int c = 0; c != '\n' && c != EOF;) c = getc(stdin);
    return 0;
}

long grader_time(void* result) {
    now++;  // a loop that seeds again until it is lucky must see the clock move
    if (result) *(time_t*)result = now;
    return now;
}

// A linear congruential generator, with the constants of Knuth's MMIX.
unsigned grader_entropy() {
    entropy = entropy * 6364136223846793005u + 1442695040888963407u;
    return entropy >> 32;
}

char* grader_itoa(int value, char* text, int base) {
    *std::to_chars(text, text + 33, value, base).ptr = 0;
    return text;
}

int grader_copy(char* to, const char* from) { return !strcpy(to, from); }
int grader_copy(char* to, size_t, const char* from) { return grader_copy(to, from); }

int grader_print(char* to, const char* format, ...) {
    GRADER_FORWARD(format, vsprintf(to, format, rest))
    return result;
}

int grader_print(char* to, size_t size, const char* format, ...) {
    GRADER_FORWARD(format, vsnprintf(to, size, format, rest))
    return result;
}
