#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "elf_image.hpp"
#include "posix.hpp"
#include "sim/abi.hpp"
#include "sim/machine/address_space.hpp"
#include "sim/machine/context.hpp"
#include "sim/machine/ticker.hpp"

namespace r2run::sim {

/// A frame, or what send_message() makes of its payload.
struct Message {
    Bytes bytes;
    bool is_frame = true;
};

/// An entry of the scheduler's table: a program, or one of the kernel's own tasks.
struct Process {
    std::uint64_t pid = 0;
    std::size_t slot = 0;
    std::string name; ///< Padded as the task list shows it.
    std::string command_line;

    abi::TaskStatus status = abi::TaskStatus::ready;
    std::optional<Tick> wake_at; ///< Ends the blocked state.
    Tick busy_until = 0;         ///< It spends its turns inside a call until then.
    std::deque<Message> inbox;

    std::shared_ptr<const ElfImage> image; ///< Null for a kernel task.
    std::optional<std::uint64_t> harness;  ///< The address of its HarnessRecord, if this SDK built it.
    AddressSpace::View view;
    Context context;

    [[nodiscard]] bool is_program() const { return image != nullptr; }
    [[nodiscard]] bool is_runnable() const {
        return status == abi::TaskStatus::ready || status == abi::TaskStatus::running;
    }
};

} // namespace r2run::sim
