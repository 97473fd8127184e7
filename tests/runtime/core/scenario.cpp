// Does what its first argument names, for tests of what a program prints and how it ends.

#include <cassert>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <cwchar>
#include <iostream>
#include <map>
#include <stdexcept>
#include <vector>

#include <r2/clock.hpp>
#include <r2/detail/exit_hook.hpp>
#include <r2/memory.hpp>
#include <r2/print.hpp>
#include <r2/random.hpp>

using namespace std::literals;

namespace {

constinit r2::detail::ExitHook hook{[] { r2::console::write("[hook]"); }};

void print_everything() {
    r2::console::write("nul\0tab\tcr\rcrlf\r\né日本\x1b[1m\xff\n"sv);

    std::printf("1");
    r2::print("2");
    std::cout << 3;
    std::cerr << 4;
    std::fputs("5", stdout);
    r2::console::write("6");
    std::wcout << L"7" << std::endl;

    r2::println("{} {:.3f} {:e} {:a} {}", 0.1, 2.0 / 3, 1e100, 1.5, 1e-4000L);
    r2::println("{:*^7} {:#x} {} {{}} {}", "é", 255, true, std::make_error_code(std::errc::is_a_directory));
    r2::println(fmt::runtime("{1} {0:A}"), 0.5, "runtime");
    r2::println("{:.400f}", 1e-300);

    // More than the frame holds, so the text lies where level 1 would refuse it.
    const std::string large(3 << 20, 'x');
    r2::println("{}", std::string_view(large).substr(0, 1000));
    std::printf("no newline");
}

void read_lines() {
    // The script answers the prompt before anything has read the keyboard.
    std::cout << "name? " << std::flush;
    r2::Clock::block_for(100ms);
    std::string name;
    std::getline(std::cin, name);
    std::cout << "numbers? ";
    int sum = 0;
    for (int number = 0; std::cin >> number;) {
        sum += number;
    }
    std::cout << "<" << name << "> " << sum << "\n";
}

void free_twice() {
    void* volatile block = std::malloc(10);
    void (*const volatile release)(void*) = std::free;
    release(block);
    release(block);
}

const std::map<std::string_view, void (*)()> scenarios = {
    {"print", print_everything},
    {"read", read_lines},
    {"wide", [] { std::wprintf(L"%ls %d %s\n", L"€", 3, "é"); }},
    {"clock",
     [] {
         const std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>> own(std::clock());
         r2::println("{}", own + 100ms < r2::Clock::now().time_since_epoch());
     }},
    {"seed", [] { r2::println("{}", r2::random_seed()); }},
    {"exit", [] { std::exit(7); }},
    {"_Exit", [] { std::_Exit(8); }},
    {"abort", [] { std::abort(); }},
    {"handler",
     [] {
         std::signal(SIGABRT, [](int) { r2::print("[handler]"); });
         std::abort();
     }},
    {"raise", [] { std::raise(SIGTERM); }},
    {"throw", [] { throw std::runtime_error("out of cheese"); }},
    {"throw_int", [] { throw 42; }},
    {"value", [] { r2::Result<>(r2::fail(std::errc::is_a_directory)).value(); }},
    {"abi_value", [] { std::expected<void, r2::abi::Error>(std::unexpect, r2::abi::Error::busy).value(); }},
    {"terminate", [] { std::terminate(); }},
    {"assert", [] { assert(1 + 1 == 3); }},
    {"format", [] { r2::print("{:{}}", 1, -1); }},
    {"free", free_twice},
    {"exhaust", [] { r2::println("{}", std::vector<char>(1 << 30).size() + std::rand()); }},
    {"borrow",
     [] {
         static const auto* const kept = new std::vector<char>(2 << 20);
         const auto block = r2::memory::KernelBlock::allocate(1 << 20);
         std::exit(kept->empty() || !block ? 1 : 0);
     }},
};

} // namespace

int main(int argc, char** argv) {
    if (argc > 2) {
        hook.arm();
        std::printf("[before]");
    }
    scenarios.at(argv[1])();
}
