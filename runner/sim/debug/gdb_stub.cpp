#include "sim/debug/gdb_stub.hpp"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <utility>
#include <vector>

#include "text.hpp"

namespace r2run::sim {
namespace {

constexpr std::uint64_t trap_flag = 0x100;

std::uint64_t hex_number(std::string_view digits) {
    std::uint64_t value = 0;
    std::from_chars(digits.begin(), digits.end(), value, 16);
    return value;
}

std::string to_hex(std::span<const std::byte> bytes) {
    std::string digits;
    for (const std::byte byte : bytes) {
        digits += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
    }
    return digits;
}

void take_hex(std::string_view& digits, std::span<std::byte> bytes) {
    for (std::byte& byte : bytes.first(std::min(bytes.size(), digits.size() / 2))) {
        byte = static_cast<std::byte>(hex_number(digits.substr(0, 2)));
        digits.remove_prefix(2);
    }
}

/// gdb numbers signals as BSD does.
int gdb_signal(int signal) {
    return signal == SIGBUS ? 10 : signal == SIGSYS ? 12 : signal;
}

/// The registers in the order of gdb's `g` packet. Segment and x87 control registers are shown as `unused`.
std::vector<std::span<std::byte>> register_file(Context& context, std::span<std::byte, 32> unused) {
    const auto bytes = [](auto& value) { return std::as_writable_bytes(std::span(&value, 1)); };
    Registers& r = context.registers;
    std::vector<std::span<std::byte>> file;
    for (auto* general : {&r.rax, &r.rbx, &r.rcx, &r.rdx, &r.rsi, &r.rdi, &r.rbp, &r.rsp, &r.r8, &r.r9,
                          &r.r10, &r.r11, &r.r12, &r.r13, &r.r14, &r.r15, &r.rip}) {
        file.push_back(bytes(*general));
    }
    file.insert(file.end(), {bytes(r.flags).first(4), unused.first(24)});
    for (auto& x87 : context.fpu.x87) {
        file.push_back(bytes(x87).first(10));
    }
    file.insert(file.end(), {unused, bytes(context.fpu.xmm), bytes(context.fpu.mxcsr)});
    return file;
}

} // namespace

bool GdbStub::is_stepping(const Process& process) {
    return (process.context.registers.flags & trap_flag) != 0;
}

GdbStub::Verdict GdbStub::stop(Process& process, int signal) {
    std::uint64_t& flags = process.context.registers.flags;
    flags &= ~trap_flag;
    memory_->activate(process.view);
    const std::string reason = fmt::format("S{:02x}", gdb_signal(signal));
    if (std::exchange(is_running_, false)) {
        link_.send(reason);
    }

    for (auto packet = link_.receive(); packet && *packet != "k"; packet = link_.receive()) {
        const char command = (*packet)[0];
        if (std::string_view("csCS").contains(command)) {
            is_running_ = true;
            flags |= command == 's' || command == 'S' ? trap_flag : 0;
            return command == 'c' || command == 's' ? Verdict::go_on : Verdict::take_signal;
        }
        if (command == 'D') {
            link_.send("OK");
            attached_ = false;
            return Verdict::go_on;
        }
        link_.send(command == '?' ? reason : answer(command, packet->erase(0, 1), process));
    }
    attached_ = false;
    return Verdict::kill;
}

void GdbStub::report_exit(int code) {
    if (attached_) {
        link_.send(fmt::format("W{:02x}", static_cast<std::uint8_t>(code)));
    }
}

std::string GdbStub::answer(char command, std::string_view arguments, Process& process) {
    std::array<std::byte, 32> unused{};
    std::string reply;
    switch (command) {
    case 'g':
        for (const auto bytes : register_file(process.context, unused)) {
            reply += to_hex(bytes);
        }
        return reply;
    case 'G':
        for (const auto bytes : register_file(process.context, unused)) {
            take_hex(arguments, bytes);
        }
        return "OK";
    case 'm': reply = to_hex(take_range(arguments)); return reply.empty() ? "E01" : reply;
    case 'M': take_hex(arguments, take_range(arguments)); return arguments.empty() ? "OK" : "E01";
    default: return ""; // Not supported, which gdb works around.
    }
}

std::span<std::byte> GdbStub::take_range(std::string_view& arguments) {
    const std::uint64_t address = hex_number(take_until(arguments, ","));
    const std::uint64_t length = hex_number(take_until(arguments, ":"));
    return memory_->reach(address, std::min(length, memory_->mapped_from(address)));
}

} // namespace r2run::sim
