#include "sim/calls/calls.hpp"

#include "sim/calls/device_calls.hpp"
#include "sim/calls/file_calls.hpp"
#include "sim/calls/network_calls.hpp"
#include "sim/calls/process_calls.hpp"
#include "sim/calls/system_calls.hpp"
#include "sim/calls/video_calls.hpp"

namespace r2run::sim {
namespace {

namespace number = abi::raw::number;

class AllCalls final : public DeviceCalls,
                       public FileCalls,
                       public NetworkCalls,
                       public ProcessCalls,
                       public SystemCalls,
                       public VideoCalls {
public:
    explicit AllCalls(System& system)
        : DeviceCalls(system),
          FileCalls(system),
          NetworkCalls(system),
          ProcessCalls(system),
          SystemCalls(system),
          VideoCalls(system),
          memory_(&system.caller_memory) {}

    Word unknown_operation(const abi::kernel::Registers& registers) override {
        switch (registers.number) {
        case number::sysinfo_read:
        case number::rtc_read:
        case number::keyboard_read:
        case number::new_packet_ipv4:
        case number::send_ethernet:
            if (memory_->accepts(registers.args[1])) {
                return 0; // These check their pointer, then succeed in doing nothing.
            }
            [[fallthrough]];
        default: return static_cast<Word>(Error::invalid_input);
        }
    }

private:
    const CallerMemory* memory_;
};

} // namespace

std::unique_ptr<abi::kernel::Handlers> make_handlers(System& system) {
    return std::make_unique<AllCalls>(system);
}

abi::kernel::Registers as_kernel_reads(abi::kernel::Registers registers, const System& system) {
    const Profile& profile = system.profile;
    Word& first = registers.args[0];
    Word& second = registers.args[1];
    switch (registers.number) {
    case number::receive_wait: first = first != 0 ? 1 : 0; break;
    case number::mem_info: second = profile.reads_call_variants && second != 1 ? second : 0; break;
    case number::net_register:
        first = static_cast<std::uint16_t>(first);
        second = profile.reads_call_variants ? second : 0;
        break;
    case number::print: // It stops at a NUL, so an overlong length is harmless where it is not checked.
        second = profile.checks_whole_range ? second : std::min(second, system.memory.mapped_from(first));
        break;
    case number::write_vga:
    case number::run_elf: // A bad optional pointer counts as none.
        second = profile.checks_whole_range || system.caller_memory.accepts(second) ? second : 0;
        break;
    default: break;
    }
    return registers;
}

} // namespace r2run::sim
