#include <unistd.h>

#include <csignal>

#include <r2/abi.hpp>
#include <r2/console.hpp>
#include <r2/detail/exit_hook.hpp>
#include <r2/detail/harness.hpp>
#include <r2/panic.hpp>

#include "../heap/kernel_heap.hpp"

namespace {

// What a shell reports for a program that aborted.
constexpr int aborted = 128 + SIGABRT;

[[noreturn]] void leave(int status) {
    r2::console::flush();
    r2::detail::KernelHeap::free_all();
    r2::detail::harness_exit(status);
    r2::abi::exit(status);
}

} // namespace

void r2::panic(std::initializer_list<std::string_view> pieces) noexcept {
    detail::ExitHook::run_all();
    for (const std::string_view piece : pieces) {
        console::write(piece);
    }
    console::write("\n");
    leave(aborted);
}

extern "C" void _exit(int status) {
    r2::detail::ExitHook::run_all();
    leave(status);
}
