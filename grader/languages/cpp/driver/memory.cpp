// Follows a job's memory: how much it holds, what it leaves unfreed, and what lies in the part that it never set.
#include <algorithm>
#include <csignal>
#include <cstring>

#include "internal.h"

int64_t grader::liveBytes;
bool grader::memoryIsDamaged, grader::heapWasUsed;

#ifndef GRADER_SANITIZED
void grader::watchMemory() {
    for (int fatal : {SIGSEGV, SIGABRT, SIGFPE, SIGILL})
        signal(fatal, [](int number) {
            fprintf(stderr, "\ngrader: signal %s\n", number == SIGABRT ? "ABRT" : number == SIGFPE ? "FPE" : "SEGV");
            stop();
        });
}
void grader::beginCounting() {}
void grader::reportMemory() {}
void grader_release(const void*) {}
size_t grader_room(void*) { return 0; }
void* grader_trimmed(void* block, size_t) { return block; }
void grader_unset(void* variable, size_t size, int isPlainData, int) {
    if (isPlainData) memset(variable, 0, size);
}
#else

#ifdef GRADER_SERVED
#include <dlfcn.h>
#endif

using Block = const volatile void*;
extern "C" {  // g++ does not install the header that declares these
int __sanitizer_install_malloc_and_free_hooks(void (*)(Block, size_t), void (*)(Block));
int __sanitizer_get_ownership(Block);
size_t __sanitizer_get_allocated_size(Block);
}

namespace {
const int MOST_BLOCKS = 1 << 16, MOST_LEAK_SITES = 16, MOST_UNSET_SITES = 1024;
const size_t MOST_RUBBISH_BYTES = 1 << 16;  // calloc trusts that a larger block comes zeroed
const int RUBBISH = 1;                      // the only other byte that is a valid bool

bool counting;
int64_t peakBytes, largestStackArray;
// LeakSanitizer takes what a global points to as still in use, so blocks are followed here instead.
Block blocks[MOST_BLOCKS];
int blockCount;
void* unsetSites[MOST_UNSET_SITES];
int unsetSiteCount;

void tell(const char* what, size_t bytes, void* site) {
    char place[600] = "";
#ifdef GRADER_SERVED  // the same words as the sanitizer's, which would take longer than the whole run
    Dl_info module;
    if (dladdr(site, &module))
        snprintf(place, sizeof place, "(%s+0x%zx)", module.dli_fname, (char*)site - (char*)module.dli_fbase);
#else
    __sanitizer_symbolize_pc(site, "%L", place, sizeof place);
#endif
    fprintf(stderr, "\ngrader: %s %zu %s\n", what, bytes, place);
}

// An address within the instruction that allocated the block.
void* siteOf(Block block) {
    void* stack[2];
    int thread;
    return __asan_get_alloc_stack((void*)block, stack, 2, &thread) == 2 ? stack[1] : nullptr;
}

// The job says how many sites, in the order in which they are reached, leave rubbish in place of zeros.
bool leavesRubbish(const char* what, size_t bytes, void* site) {
    if (std::count(unsetSites, unsetSites + unsetSiteCount, site)) return true;
    if (unsetSiteCount >= std::min<int64_t>(grader::job.rubbishSites, MOST_UNSET_SITES)) return false;
    unsetSites[unsetSiteCount++] = site;
    counting = false;  // finding a line may allocate
    tell(what, bytes, site);
    counting = true;
    return true;
}

void allocated(Block block, size_t size) {
    if (!counting) return;
    if (blockCount < MOST_BLOCKS) blocks[blockCount++] = block;
    peakBytes = std::max(peakBytes, grader::liveBytes += size);
    if (peakBytes > grader::job.memoryBytes) {
        counting = false;
        tell("out-of-memory", peakBytes, siteOf(block));
        grader::stop();
    }
    if (grader::job.rubbishSites && size <= MOST_RUBBISH_BYTES && leavesRubbish("unset-memory", size, siteOf(block)))
        memset((void*)block, RUBBISH, size);
}

void freed(Block block) {
    if (!counting || !__sanitizer_get_ownership(block)) return;
    grader::liveBytes -= __sanitizer_get_allocated_size(block);
    if (blockCount && blocks[blockCount - 1] == block) blockCount--;
}

void reportLeaks() {
    void* sites[MOST_LEAK_SITES];
    size_t bytes[MOST_LEAK_SITES] = {};
    int siteCount = 0;
    Block* end = std::partition(blocks, blocks + blockCount, __sanitizer_get_ownership);
    std::sort(blocks, end);
    end = std::unique(blocks, end);  // an address may have been given out twice
    for (Block* block = blocks; block < end; block++) {
        int site = std::find(sites, sites + siteCount, siteOf(*block)) - sites;
        if (site == MOST_LEAK_SITES) continue;
        if (site == siteCount) sites[siteCount++] = siteOf(*block);
        bytes[site] += __sanitizer_get_allocated_size(*block);
    }
    for (int site = 0; site < siteCount; site++) tell("memory-not-freed", bytes[site], sites[site]);
}

void afterReport(const char* report) {
    if (!strstr(report, "-mismatch")) grader::memoryIsDamaged = true;  // a wrong delete still frees its block
    // What comes next may depend on what earlier jobs left in memory, so the job is run again in a new process.
    if (grader::memoryIsDamaged && grader::heapWasUsed) grader::stop();
    bool overflows = strstr(report, "-overflow on") || strstr(report, "-underflow on");
    if (overflows && grader::job.haltOnOverflow) grader::stop();
}
}

void grader::watchMemory() {
    __sanitizer_install_malloc_and_free_hooks(allocated, freed);
    __sanitizer_set_death_callback([] { fflush(nullptr); });
    __asan_set_error_report_callback(afterReport);
}

void grader::beginCounting() {
    liveBytes = peakBytes = largestStackArray = blockCount = unsetSiteCount = 0;
    counting = true;
}

void grader::reportMemory() {
    counting = false;
    if (liveBytes) reportLeaks();
    fprintf(stderr, "\ngrader: peak %lld\n", (long long)(peakBytes + largestStackArray));
}

void grader_release(const void* block) { std::replace(blocks, blocks + blockCount, (Block)block, (Block) nullptr); }

void grader_unset(void* variable, size_t size, int isPlainData, int hasFixedSize) {
    if (!hasFixedSize) largestStackArray = std::max<int64_t>(largestStackArray, size);
    if (!isPlainData) return;
    void* site = (char*)__builtin_return_address(0) - 1;
    bool rubbish = grader::job.rubbishSites && leavesRubbish("unset-variable", size, site);
    memset(variable, rubbish ? RUBBISH : 0, size);
}

size_t grader_room(void* block) { return __sanitizer_get_ownership(block) ? __sanitizer_get_allocated_size(block) : 0; }

// The first bytes past the size asked for are guarded, so that an overflow still shows.
void* grader_trimmed(void* block, size_t size) {
    if (!block) return block;
    __asan_unpoison_memory_region(block, size);
    __asan_poison_memory_region((char*)block + size, std::min<size_t>(grader_room(block) - size, 64));
    return block;
}
#endif
