#include <algorithm>
#include <cstdlib>

#include "scenarios.hpp"

namespace sim_test {
namespace {

/// What parent and child tell each other, in memory that all programs share.
struct Board {
    volatile Word counter;
    volatile Word value;
};

Board& board() {
    return *reinterpret_cast<Board*>(abi::regions::low_stacks.start);
}

volatile Word private_word = 1;

Word spawn(const char* command_line) {
    return call(number::run_elf, "sim_scen", command_line);
}

/// -1 once the process is gone.
int status_of(Word pid) {
    std::array<abi::TaskInfo, 32> tasks{};
    const auto listed = abi::list_tasks(tasks).value();
    const auto task = std::ranges::find(listed, pid, &abi::TaskInfo::id);
    return task == listed.end() ? -1 : static_cast<int>(task->status);
}

bool has_ended(Word pid) {
    return eventually([&] { return status_of(pid) == -1; });
}

void count_for_ever(Arguments /*arguments*/) {
    private_word = 2;
    __asm__ volatile("pcmpeqd %%xmm15, %%xmm15" : : : "xmm15");
    for (;;) {
        board().counter = board().counter + 1;
    }
}

void run_beside(Arguments /*arguments*/) {
    __asm__ volatile("pxor %%xmm15, %%xmm15" : : : "xmm15");
    const Word pid = spawn("child count");
    // Neither makes a call, so only the timer can let both go on.
    while (board().counter == 0) {
    }
    Word xmm15 = 0;
    __asm__ volatile("movq %%xmm15, %0" : "=r"(xmm15));
    show("pid", pid);
    show("private", private_word);
    show("xmm_changed", xmm15 != 0 ? 1 : 0);
    if (abi::level() >= 2) {
        show("kill", call(number::kill, pid));
        show("kill_again", call(number::kill, pid));
    }
}

void hold_resources(Arguments /*arguments*/) {
    board().value = call(number::malloc, 64);
    call(number::net_register, 0);
    call(number::net_bind_port, 80, 0);
}

void outlive(Arguments /*arguments*/) {
    show("ended", has_ended(spawn("child hold")) ? 1 : 0);
    show("block_freed", call(number::malloc, 64) == board().value ? 1 : 0);
    show("driver", abi::net_status()->drv_active);
    show("ports", abi::net_status()->n_ports);
}

void serve_port(Arguments /*arguments*/) {
    call(number::net_bind_port, 80, 0);
    board().counter = 1;
    std::array<std::byte, 2048> frame{};
    while (board().value == 0) {
        board().value = call(number::receive_wait, 7, frame.data());
    }
}

void route(Arguments /*arguments*/) {
    call(number::net_register, 0);
    spawn("child serve");
    eventually([] { return board().counter != 0; });

    // From 0.0.0.0 to itself, so that it loops back.
    std::array<std::uint8_t, 2048> frame{};
    frame[12] = 0x08;
    frame[14] = 0x45;
    frame[17] = 40;
    frame[23] = 6;
    frame[37] = 81;
    call(number::send_ethernet, 4, frame.data());
    show("driver_got", call(number::receive_poll, 0, frame.data()));
    if (abi::level() == 3) {
        show("bind", call(number::net_bind_port, 80, 0));
    }
    frame[37] = 80;
    call(number::send_ethernet, 4, frame.data());
    eventually([] { return board().value != 0; });
    show("owner_got", board().value);
    show("driver_got_too", call(number::receive_poll, 0, frame.data()));
}

void watch_staging(Arguments /*arguments*/) {
    spawn("child");
    show("overwritten", std::string_view(reinterpret_cast<const char*>(0x680000), 4) == "\177ELF" ? 1 : 0);
}

void watch_crash(Arguments /*arguments*/) {
    const Word pid = spawn("child crash 0");
    show("listed_as_crashed", eventually([&] { return status_of(pid) == 4; }) ? 1 : 0);
}

void fill_slots(Arguments /*arguments*/) {
    Word started = 0;
    while (spawn("child wait") != 0) {
        ++started;
    }
    call(number::exit, 0, started); // The loader has overwritten the heap that printing would use.
}

void wait_for_ever(Arguments /*arguments*/) {
    for (;;) {
        abi::sleep(1000);
    }
}

constexpr auto scenarios = std::to_array<Scenario>({
    {"beside", run_beside},
    {"count", count_for_ever},
    {"fill", fill_slots},
    {"hold", hold_resources},
    {"outlive", outlive},
    {"route", route},
    {"serve", serve_port},
    {"staging", watch_staging},
    {"wait", wait_for_ever},
    {"watch_crash", watch_crash},
});

} // namespace

std::span<const Scenario> process_scenarios() {
    return scenarios;
}

} // namespace sim_test
