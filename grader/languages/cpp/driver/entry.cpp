// Linked into each student's shared object, in place of the system's start-up files.
#define HIDDEN __attribute__((visibility("hidden"), weak))
using Constructor = void (*)();
using Destructor = void (*)(void*);

extern "C" {
void grader_loading(Constructor* first);
int grader_at_exit(Destructor function, void* object);

HIDDEN void* __dso_handle;
HIDDEN int __cxa_atexit(Destructor function, void* object, void*) { return grader_at_exit(function, object); }
HIDDEN int atexit(void (*function)()) { return grader_at_exit((Destructor)function, nullptr); }
}

static void load();
// The loader calls this after the sanitizer's constructors, and before all the student's.
__attribute__((section(".init_array.00100"), used)) static Constructor entry = load;
static void load() { grader_loading(&entry + 1); }
