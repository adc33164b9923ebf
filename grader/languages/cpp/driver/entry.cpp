// Linked into each student's shared object, in place of the system's start-up files.
using Constructor = void (*)();
extern "C" {
void grader_loading(Constructor* first, void* handle);
int __cxa_atexit(void (*)(), void*, void*);

__attribute__((visibility("hidden"))) void* __dso_handle = &__dso_handle;
__attribute__((visibility("hidden"), weak)) int atexit(void (*function)()) {
    return __cxa_atexit(function, nullptr, &__dso_handle);
}
}

static void load();
// The loader calls this after the sanitizer's constructors, and before all the student's.
__attribute__((section(".init_array.00100"), used)) static Constructor entry = load;
static void load() { grader_loading(&entry + 1, &__dso_handle); }
