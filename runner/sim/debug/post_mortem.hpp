#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "sim/debug/call_record.hpp"
#include "sim/machine/address_space.hpp"
#include "sim/machine/context.hpp"
#include "sim/machine/process.hpp"

namespace r2run::sim {

/// Says what a program was doing when it came to a bad end.
class PostMortem {
public:
    PostMortem(int level, AddressSpace& memory) : level_(level), memory_(&memory) {}

    /// Where to record the next call. It takes the place of the oldest.
    [[nodiscard]] CallRecord& next_call() { return calls_.at(call_count_++ % calls_.size()); }

    /// Prints what has happened to the process, its backtrace and its last calls.
    void print(const Process& process, std::string_view event) const;

private:
    int level_;
    AddressSpace* memory_;
    std::array<CallRecord, 8> calls_;
    std::size_t call_count_ = 0;
};

/// The fault in a programmer's words.
[[nodiscard]] std::string cause_of(const Fault& fault, const Process& process);

} // namespace r2run::sim
