#include "scenarios.hpp"

#include <cstdlib>
#include <cstring>

namespace sim_test {
namespace {

[[gnu::always_inline]] inline void inlined_store(volatile int* pointer) {
    *pointer = 1; // The line that crashes.
}

[[gnu::noinline]] void faulty(Word address) {
    inlined_store(reinterpret_cast<int*>(address));
    show("survived", 1);
}

template <std::size_t FrameSize>
[[gnu::noinline]] Word recurse(Word depth) {
    std::array<volatile char, FrameSize> frame;
    frame[0] = 1;
    return depth == 0 ? 0 : recurse<FrameSize>(depth - 1) + static_cast<Word>(frame[0]);
}

/// Runs machine code from data, which the linker's check for such instructions does not look at.
void execute(Arguments arguments) {
    static std::array<unsigned char, 64> code;
    for (std::size_t i = 0; arguments[0][2 * i] != '\0'; ++i) {
        const std::array<char, 3> digits{arguments[0][2 * i], arguments[0][(2 * i) + 1]};
        code.at(i) = static_cast<unsigned char>(std::strtoul(digits.data(), nullptr, 16));
    }
    reinterpret_cast<void (*)()>(reinterpret_cast<Word>(code.data()))();
    show("survived", 1);
}

void crash(Arguments arguments) {
    std::array<char, 16> path{"BEFORE"};
    call(number::chdir, path.data());
    path = {"AFTER"};
    faulty(std::strtoul(arguments[0], nullptr, 0));
    call(number::chdir, path.data());
}

void delete_and_crash(Arguments arguments) {
    show("deleted", call(number::delete_file, arguments[0], 0) == ok ? 1 : 0);
    faulty(abi::ticks() % 8);
}

/// A call by number. Each argument is a number, @ for a buffer of #, or else a string.
void raw_call(Arguments arguments) {
    static std::array<char, 8192> buffer;
    buffer.fill('#');
    std::array<Word, 3> words{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        char* end = nullptr;
        words.at(i) = std::strtoul(arguments[i], &end, 0);
        if (*end != '\0') {
            words.at(i) = abi::raw::word(*arguments[i] == '@' ? buffer.data() : arguments[i]);
        }
    }
    show("result", call(words[0], words[1], words[2]));
    show("written", std::string_view(buffer.data(), buffer.size()).find_last_not_of('#') + 1);
}

void list(Arguments arguments) {
    std::array<abi::VfsDirEntry, 64> entries{};
    const Word count = call(number::list_dir, arguments[0], entries.data());
    for (const auto& entry : std::span(entries).first(count == all_ones ? 0 : count)) {
        show(entry.name.data(), entry.size);
    }
}

void read_clock(Arguments /*arguments*/) {
    for (int i = 0; i < 3; ++i) {
        const auto time = abi::rtc_read();
        if (time) {
            std::printf("%04d-%02d-%02dT%02d:%02d:%02d\n", time->year.get(), time->month, time->day,
                        time->hours, time->minutes, time->seconds);
        } else {
            std::puts(abi::name_of(time.error()).data());
        }
    }
}

void idle(Arguments /*arguments*/) {
    const Word end = abi::ticks() + 1000;
    for (Word now = 0; (now = abi::ticks()) < end;) {
        abi::sleep(end - now);
    }
}

constexpr auto scenarios = std::to_array<Scenario>({
    {"abort", [](Arguments) { std::abort(); }},
    {"call", raw_call},
    {"clock", read_clock},
    {"crash", crash},
    {"delete_and_crash", delete_and_crash},
    {"execute", execute},
    {"idle", idle},
    {"list", list},
    {"recurse", [](Arguments) { show("depth", recurse<64>(abi::ticks() << 20)); }},
    {"recurse_widely", [](Arguments) { show("depth", recurse<20'000>(abi::ticks() << 20)); }},
});

} // namespace
} // namespace sim_test

int main(int argc, char** argv) {
    using namespace sim_test;
    const Arguments arguments(argv, static_cast<std::size_t>(argc));
    if (arguments.size() < 2) {
        return 2;
    }
    for (const auto group : {std::span<const Scenario>(scenarios), process_scenarios(), device_scenarios(),
                             network_scenarios()}) {
        for (const Scenario& scenario : group) {
            if (scenario.name == arguments[1]) {
                scenario.run(arguments.subspan(2));
                return 0;
            }
        }
    }
    return 2;
}
