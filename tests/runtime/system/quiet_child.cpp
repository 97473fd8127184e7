// A second program that uses no SSE or x87 register, and so no runtime: levels 1 and 2 do not save them.
// Its argument is "exit", "crash" or "stay".

#include <r2/abi.hpp>

extern "C" [[noreturn, gnu::used, gnu::flatten]] void child_main(const char* const* frame) {
    const char wish = frame[2][0];
    if (wish == 'c') {
        __builtin_trap();
    }
    for (const auto start = r2::abi::ticks(); wish == 's' || r2::abi::ticks() < start + 50;) {
        r2::abi::sleep(10);
    }
    r2::abi::exit(0);
}

asm(".text; .globl _start; _start: mov %rsp, %rdi; and $-16, %rsp; call child_main");
