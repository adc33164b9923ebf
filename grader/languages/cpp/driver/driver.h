/* What a student's file sees of the driver. It is valid C and C++98, and takes no name that they might use. */
#ifndef GRADER_DRIVER_H
#define GRADER_DRIVER_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One step of a job. A zero byte follows its input. */
typedef void grader_step(const unsigned char* input, size_t size);
void grader_offer(const char* name, grader_step* step);
#define GRADER_STEP(name) \
    static grader_step grader_step_##name; \
    __attribute__((constructor)) static void grader_offer_##name(void) { grader_offer(#name, grader_step_##name); } \
    static void grader_step_##name(const unsigned char* grader_input, size_t grader_input_size)

void grader_answer(const void* bytes, size_t size);
extern int grader_argc;
extern char** grader_argv;

/* Ends the run at a function that could not be built, or that no file defines. */
void grader_broken(int which) __attribute__((noreturn));
void grader_undefined(const char* symbol) __attribute__((noreturn));

/* A block that a function has returned is its caller's to free, and so no leak. */
void grader_release(const void* block);

/* Follows the declaration of a local variable that is given no value. */
void grader_unset(void* variable, size_t size, int is_plain_data, int has_fixed_size);
#ifdef __cplusplus
#define GRADER_UNSET(x) \
    grader_unset((void*)__builtin_addressof(x), sizeof(x), __is_pod(__typeof__(x)), __builtin_constant_p(sizeof(x)))
#else
#define GRADER_UNSET(x) grader_unset((void*)&(x), sizeof(x), 1, __builtin_constant_p(sizeof(x)))
#endif

/* Console input that ends the run, as closing the window would, once nothing more is typed. */
int grader_scanf(const char* format, ...);
int grader_getchar(void);
char* grader_fgets(char* line, int size, FILE* file);
char* grader_get_line(char* line, int size, ...);
#define grader_gets(...) grader_get_line(__VA_ARGS__, 1 << 20)
FILE* grader_freopen(const char* name, const char* mode, FILE* file);
int grader_discard_line(void);
#define grader_discard(...) grader_discard_line()
#define grader_skip(...) 0

/* The same seed must give the same marks, so the job's seed stands in for the clock and for entropy. */
long grader_time(void* now);
unsigned grader_entropy(void);

char* grader_itoa(int value, char* text, int base);

/* The sanitizer's realloc always copies, which would make growing by one element look quadratic. */
size_t grader_room(void* block);
void* grader_trimmed(void* block, size_t size);
#define grader_realloc(block, size) ({ void* block_ = (block); size_t size_ = (size); \
    grader_trimmed(size_ && size_ <= grader_room(block_) ? block_ : __builtin_realloc(block_, size_ + size_ / 2), size_); })

#ifndef _WIN32
/* What Visual C++ asks for in place of the standard functions. */
#define __int64 long long
#define fscanf_s fscanf
#define sscanf_s sscanf
#define printf_s printf
#define fprintf_s fprintf
#define fopen_s(file, name, mode) (!(*(file) = fopen(name, mode)))
typedef int errno_t;
#ifndef __cplusplus
#define strcpy_s(to, size, from) (!__builtin_strcpy(to, from))
#define sprintf_s snprintf
#endif
#endif

#ifdef __cplusplus
}

struct grader_random_device {
    typedef unsigned result_type;
    unsigned operator()() { return grader_entropy(); }
#if __cplusplus >= 201103L
    static constexpr unsigned(min)() { return 0; }
    static constexpr unsigned(max)() { return ~0u; }
#endif
};

#ifndef _WIN32
/* In C++ these may leave out the size. */
#define strcpy_s(...) grader_copy(__VA_ARGS__)
#define sprintf_s(...) grader_print(__VA_ARGS__)
int grader_copy(char* to, const char* from);
int grader_copy(char* to, size_t size, const char* from);
int grader_print(char* to, const char* format, ...);
int grader_print(char* to, size_t size, const char* format, ...);
#endif
#endif

#endif
