// From the kernel's jump to `main`, and from `exit` to `_exit`.

#include "arguments.hpp"

#include <r2/detail/exit_hook.hpp>
#include <r2/detail/stack.hpp>
#include <r2/panic.hpp>

#include <alloca.h>
#include <cstdlib>
#include <reent.h>
#include <span>
#include <unistd.h>

using Routine = void (*)();

extern "C" {
extern const Routine __init_array_start[], __init_array_end[], __fini_array_start[], __fini_array_end[];

// Weak, so that only a program that uses thread_local destructors, atexit or stdio links them.
[[gnu::weak]] void __r2_destroy_thread_locals();
[[gnu::weak]] void __call_exitprocs(int status, void* library);
[[gnu::weak]] extern _reent* const _global_impure_ptr;

void* __dso_handle = nullptr;
}

// C++ forbids calling `main` by its name.
int program_main(int argc, char** argv) asm("main");

// The kernel's stack is shared with other programs and misaligned, and on levels 1 and 2 the floating-point
// state is whatever the last program left.
asm(R"(
    .pushsection .text._start, "ax"
    .globl _start
    .type _start, @function
_start:
    .cfi_startproc
    .cfi_undefined rip
    mov %rsp, %rdi
    mov $__r2_stack_top, %esp
    xor %ebp, %ebp
    fninit
    push $0x1f80
    ldmxcsr (%rsp)
    pop %rax
    call __r2_start
    ud2
    .cfi_endproc
    .size _start, . - _start
    .popsection
)");

namespace r2::detail {
namespace {

void paint_canary() {
    __r2_stack_canary.fill(canary_word);
}

void check_whole_canary() {
    for (const std::uint64_t word : __r2_stack_canary) {
        if (word != canary_word) {
            report_stack_overflow();
        }
    }
}

constinit ExitHook canary_hook{check_whole_canary};

} // namespace

void report_stack_overflow() noexcept {
    paint_canary();
    panic("stack overflow; for a larger stack link with -Wl,--defsym=__r2_stack_size=BYTES");
}

extern "C" [[noreturn, gnu::used]] void __r2_start(const std::byte* kernel_stack) {
    paint_canary();
    canary_hook.arm();

    const std::span frame = kernel_frame(kernel_stack);
    char* nameless[] = {const_cast<char*>(""), nullptr};
    std::span<char*> arguments = copy_arguments(frame, static_cast<char**>(alloca(frame.size())));
    if (arguments.empty()) {
        arguments = {nameless, 1};
    }

    for (const Routine* construct = __init_array_start; construct != __init_array_end; ++construct) {
        (*construct)();
    }
    std::exit(program_main(static_cast<int>(arguments.size()), arguments.data()));
}

} // namespace r2::detail

extern "C" void exit(int status) {
    if (__r2_destroy_thread_locals != nullptr) {
        __r2_destroy_thread_locals();
    }
    if (__call_exitprocs != nullptr) {
        __call_exitprocs(status, nullptr);
    }
    for (const Routine* destroy = __fini_array_end; destroy != __fini_array_start;) {
        (*--destroy)();
    }
    if (&_global_impure_ptr != nullptr && _global_impure_ptr->__cleanup != nullptr) {
        _global_impure_ptr->__cleanup(_global_impure_ptr);
    }
    _exit(status);
}
