#include "sim/harness.hpp"

#include <bit>
#include <utility>

#include <r2/detail/harness_protocol.hpp>

#include "standard_streams.hpp"

namespace r2run::sim::harness {
namespace {

using r2::detail::HarnessRecord;

HarnessRecord* record_of(const Process& process, AddressSpace& memory) {
    return process.harness
               ? std::bit_cast<HarnessRecord*>(memory.reach(*process.harness, sizeof(HarnessRecord)).data())
               : nullptr;
}

} // namespace

std::optional<std::string_view> take_original_text(const Process& process, AddressSpace& memory) {
    HarnessRecord* record = record_of(process, memory);
    if (record == nullptr || record->text_size == 0) {
        return std::nullopt;
    }
    return as_text(
        memory.reach(std::bit_cast<std::uint64_t>(record->text), std::exchange(record->text_size, 0)));
}

void offer_input(const Process& process, AddressSpace& memory) {
    if (HarnessRecord* record = record_of(process, memory)) {
        record->has_input = 1;
    }
}

bool deliver_input(const Process& process, AddressSpace& memory) {
    HarnessRecord* record = record_of(process, memory);
    if (record == nullptr || record->input == nullptr) {
        return false;
    }
    const auto count =
        read_standard_input(memory.reach(std::bit_cast<std::uint64_t>(record->input), record->input_size));
    if (count) {
        record->input = nullptr;
        record->input_size = *count;
    }
    return count.has_value();
}

} // namespace r2run::sim::harness
