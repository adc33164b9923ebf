// Puts back all that a job can change in memory: the writable data of the student's code, and of the C and C++
// libraries, which holds the streams, the open files, rand's state and the like. Nothing points to a block
// that the job allocated any more, so the heap needs no repair. The sanitizer and the driver keep their state.
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "internal.h"

namespace {
using Word = volatile uintptr_t;  // volatile, or a loop could become a memcpy, which the sanitizer would check
struct Region {
    Word *begin, *end;
    Word* saved;  // null if it held only zeros
};
const int MOST_REGIONS = 64;
const size_t MOST_WORDS = 1 << 17, MANY_ZEROS = 1 << 16;
Region regions[MOST_REGIONS];
Word store[MOST_WORDS];
size_t regionCount, storedWords;
bool complete = true;

void keep(uintptr_t from, uintptr_t to, bool zeros = false) {
    if (from >= to) return;
    Region region = {(Word*)(from & -sizeof(Word)), (Word*)((to + sizeof(Word) - 1) & -sizeof(Word)), nullptr};
    size_t words = zeros ? 0 : region.end - region.begin;
    if (regionCount == MOST_REGIONS || storedWords + words > MOST_WORDS) {
        complete = false;
        return;
    }
    if (!zeros) region.saved = store + storedWords;
    for (size_t i = 0; i < words; i++) store[storedWords++] = region.begin[i];
    regions[regionCount++] = region;
}

// Where the addresses of library functions end. Putting those back would have each looked up again.
uintptr_t endOfLinkTable(const dl_phdr_info& module, const ElfW(Phdr)& dynamic) {
    uintptr_t table = 0, entries = 0;
    for (auto* tag = (ElfW(Dyn)*)(module.dlpi_addr + dynamic.p_vaddr); tag->d_tag; tag++) {
        if (tag->d_tag == DT_PLTGOT) table = tag->d_un.d_ptr;
        if (tag->d_tag == DT_PLTRELSZ) entries = tag->d_un.d_val / sizeof(ElfW(Rela));
    }
    return table ? table + (3 + entries) * sizeof(Word) : 0;
}

void keepSegment(const dl_phdr_info& module, const ElfW(Phdr)& segment, uintptr_t tableEnd) {
    uintptr_t from = module.dlpi_addr + segment.p_vaddr, page = getpagesize();
    uintptr_t zeros = from + segment.p_filesz, to = from + segment.p_memsz;
    if (from < tableEnd && tableEnd <= zeros) from = tableEnd;
    // The student's code has not run yet, so its large arrays need no copy.
    if (strstr(module.dlpi_name, "grader-program") && to - zeros > MANY_ZEROS) {
        zeros = (zeros + page - 1) & -page;
        keep(zeros, to, true);
        to = zeros;
    }
    keep(from, to);
}

int keepModule(dl_phdr_info* module, size_t, void*) {
    const char* name = strrchr(module->dlpi_name, '/');
    if (!name || strstr(name, "asan") || !strncmp(name, "/ld-", 4)) return 0;
    const ElfW(Phdr) *first = module->dlpi_phdr, *last = first + module->dlpi_phnum;
    uintptr_t tableEnd = 0, local = (uintptr_t)module->dlpi_tls_data;
    for (auto* segment = first; segment < last; segment++)
        if (segment->p_type == PT_DYNAMIC) tableEnd = endOfLinkTable(*module, *segment);
    for (auto* segment = first; segment < last; segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) keepSegment(*module, *segment, tableEnd);
        if (segment->p_type == PT_TLS && local) keep(local, local + segment->p_memsz);
    }
    return 0;
}
}

void grader::takeSnapshot() { dl_iterate_phdr(keepModule, nullptr); }

bool grader::restoreSnapshot() {
    if (!complete) return false;
    for (Region* region = regions; region < regions + regionCount; region++) {
        size_t words = region->end - region->begin;
        if (!region->saved) {
            if (madvise((void*)region->begin, words * sizeof(Word), MADV_DONTNEED)) return false;
            continue;
        }
        for (size_t i = 0; i < words; i++)  // only what differs, since a part is read-only
            if (region->begin[i] != region->saved[i]) region->begin[i] = region->saved[i];
    }
    return true;
}
