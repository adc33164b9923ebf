// `file >> maze[i]` writes from inside the C++ library, where the sanitizer does not look. The linker sends
// a student's calls here instead; probing.py reads the symbols from this file.
#include <istream>

#include "internal.h"

#define CHECKED(symbol, Type, read)                                                                     \
    extern "C" std::istream& __wrap_##symbol(std::istream& in, Type& to) {                              \
        if (read && __asan_region_is_poisoned(&to, sizeof to))                                          \
            __asan_report_error(__builtin_return_address(0), __builtin_frame_address(0), &in, &to, true, sizeof to); \
        return in;                                                                                      \
    }

// libstdc++
CHECKED(_ZStrsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_RS3_, char, in >> to)
CHECKED(_ZNSi3getERc, char, in.get(to))
CHECKED(_ZNSirsERb, bool, in >> to)
CHECKED(_ZNSirsERs, short, in >> to)
CHECKED(_ZNSirsERi, int, in >> to)
CHECKED(_ZNSirsERj, unsigned, in >> to)
CHECKED(_ZNSirsERl, long, in >> to)
CHECKED(_ZNSirsERx, long long, in >> to)
// libc++
CHECKED(_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsERb, bool, in >> to)
CHECKED(_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsERs, short, in >> to)
CHECKED(_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsERi, int, in >> to)
CHECKED(_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsERj, unsigned, in >> to)
CHECKED(_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsERl, long, in >> to)
CHECKED(_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsERx, long long, in >> to)
