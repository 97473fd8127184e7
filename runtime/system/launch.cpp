// Built without SSE, and with the calls inlined. Between the loader's call and the repair,
// most of this program's code and data may hold the child's file; and after it, the child owns the SSE
// registers.

#include "launch.hpp"

#include <array>

#include "task_table.hpp"

namespace r2::process::detail {
namespace {

void copy(std::span<const std::byte> from, std::byte* to) noexcept {
    const std::byte* source = from.data();
    std::size_t words = from.size() / sizeof(std::uint64_t);
    asm volatile("rep movsq" : "+S"(source), "+D"(to), "+c"(words) : : "memory");
}

abi::Result<Ending> wait_for(Id id) noexcept {
    constexpr std::uint64_t poll_interval_ms = 10;
    std::array<abi::TaskInfo, abi::max_tasks> buffer{};
    for (;;) {
        const auto table = abi::list_tasks(buffer);
        if (table) {
            if (const auto ending = ending_in(*table, id)) {
                return *ending;
            }
        } else if (table.error() != abi::Error::failed) { // That one means "locked".
            return std::unexpected(table.error());
        }
        // Level 1 returns from a sleep at once, and pauses the caller at the next tick.
        const std::uint64_t now = abi::ticks();
        abi::sleep(poll_interval_ms);
        while (abi::ticks() == now) {
        }
    }
}

} // namespace

[[gnu::section(".r2.low"), gnu::flatten]] void perform(Launch& launch) noexcept {
    copy(launch.endangered, launch.backup.data());
    const abi::Result<Id> id = abi::unsafe_run_elf(launch.name, launch.command_line);
    copy(launch.backup, launch.endangered.data());
    launch.id = id;
    if (id && launch.wait) {
        launch.ending = wait_for(*id);
    }
}

} // namespace r2::process::detail
