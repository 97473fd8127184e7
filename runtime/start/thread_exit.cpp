// Destructors of thread_local variables. `exit` runs them before those of static ones.

#include <cstdlib>
#include <cxxabi.h>

namespace {

struct Destructor {
    void (*destroy)(void*);
    void* object;
    Destructor* older;
};

Destructor* newest = nullptr;

} // namespace

extern "C" int __cxxabiv1::__cxa_thread_atexit(void (*destroy)(void*), void* object,
                                               void* /*library*/) noexcept {
    auto* const entry = static_cast<Destructor*>(std::malloc(sizeof(Destructor)));
    if (entry == nullptr) {
        return -1;
    }
    *entry = {destroy, object, newest};
    newest = entry;
    return 0;
}

extern "C" void __r2_destroy_thread_locals() {
    while (const Destructor* const entry = newest) {
        newest = entry->older;
        entry->destroy(entry->object);
    }
}
