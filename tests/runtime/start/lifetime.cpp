// Shows what happens before and after main. Its argument chooses what happens in between.

#include <r2/detail/stack.hpp>
#include <r2/task.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>
#include <string_view>

namespace {

struct Announced {
    explicit Announced(const char* text) : name(text) { std::printf("+%s ", name); }
    ~Announced() { std::printf("-%s ", name); }
    const char* name;
};

const Announced global("global");

[[gnu::constructor(200)]] void early() {
    std::printf("early ");
}

[[gnu::constructor(101)]] void earliest() {
    std::printf("earliest ");
}

[[gnu::destructor]] void last() {
    std::printf("last");
}

/// Recurses until the stack reaches `limit`, in frames that it leaves mostly unwritten.
[[gnu::noinline]] int descend_to(const void* limit) {
    volatile char frame[200];
    frame[0] = 1;
    return (__builtin_frame_address(0) > limit ? descend_to(limit) : 0) + frame[0];
}

[[gnu::noinline]] void fill_stack_to(const void* limit) {
    const auto size = static_cast<std::size_t>(static_cast<const char*>(__builtin_frame_address(0)) -
                                               static_cast<const char*>(limit));
    auto* const bytes = static_cast<volatile char*>(__builtin_alloca(size));
    for (std::size_t i = 0; i < size; ++i) {
        bytes[i] = 0;
    }
}

r2::task<void> overflow_then_yield() {
    fill_stack_to(&__r2_stack_canary[256]);
    co_await r2::yield();
    std::puts("unnoticed");
}

void exhaust_heap() {
    try {
        for (;;) {
            [[maybe_unused]] void* const volatile block = operator new(64);
        }
    } catch (const std::bad_alloc&) {
        std::printf("bad_alloc ");
    }
}

} // namespace

int main(int argc, char** argv) {
    thread_local const Announced per_thread("thread");
    static const Announced local("local");
    std::atexit([] { std::printf("atexit "); });

    const std::string_view action = argc > 1 ? argv[1] : "";
    if (action == "exit") {
        std::exit(4);
    } else if (action == "quick") {
        std::at_quick_exit([] { std::puts("quick"); });
        std::quick_exit(5);
    } else if (action == "alignment") {
        std::printf("misaligned by %d ",
                    static_cast<int>(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) % 16));
    } else if (action == "deep") {
        descend_to(__r2_stack_canary.end() + 64);
    } else if (action == "overflow") {
        descend_to(&__r2_stack_canary[256]);
    } else if (action == "overflow-task") {
        r2::run(overflow_then_yield());
    } else if (action == "full") {
        exhaust_heap();
    } else if (action == "wide") {
        std::wcout << L"wíde " << 12 << L' ';
    }
    return 3;
}
