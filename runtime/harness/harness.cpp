#include <algorithm>
#include <limits>
#include <r2/abi.hpp>
#include <r2/console.hpp>
#include <r2/detail/harness.hpp>
#include <r2/detail/harness_protocol.hpp>
#include <utility>

namespace r2::detail {
namespace {

// Volatile, because r2run reads and writes it from outside.
[[gnu::section(".r2.harness")]] volatile HarnessRecord record{};

[[gnu::noinline]] void put(HarnessPort port, std::uint8_t value) {
    if (record.use_ports != 0) {
        record.port_value = value;
        abi::raw::trap(abi::raw::number::port_write, abi::raw::word(&port),
                       abi::raw::word(&record.port_value));
    }
}

[[gnu::noinline]] void announce(HarnessEvent event, std::uint8_t value = 0) {
    put(HarnessPort::event, std::to_underlying(event));
    put(HarnessPort::event, value);
    put(HarnessPort::pause, 1);
}

std::uint8_t receive() {
    // The kernel reads four registers at once, so the line status comes as the second of the upper four.
    constexpr std::uint16_t data = std::to_underlying(HarnessPort::input);
    constexpr std::uint16_t upper_registers = data + 4;
    constexpr std::uint32_t data_ready = 0x100;
    while ((abi::port_read(upper_registers).value_or(0) & data_ready) == 0) {
    }
    return static_cast<std::uint8_t>(abi::port_read(data).value_or(0));
}

std::size_t read_from_port(std::span<char> buffer) {
    constexpr std::size_t most = std::numeric_limits<std::uint8_t>::max();
    announce(HarnessEvent::wants_input, static_cast<std::uint8_t>(std::min(buffer.size(), most)));
    const std::size_t count = receive();
    std::ranges::generate(buffer.first(count), [] { return static_cast<char>(receive()); });
    return count;
}

std::size_t read_from_simulator(std::span<char> buffer) {
    constexpr std::uint64_t poll_interval_ms = 10;
    record.input_size = buffer.size();
    record.input = buffer.data();
    while (record.input != nullptr) {
        abi::sleep(poll_interval_ms);
    }
    return record.input_size;
}

// Before any other constructor: r2run now replaces the boot floppy with the user's.
[[gnu::constructor(101)]] void announce_start() {
    announce(HarnessEvent::started);
}

} // namespace

void harness_write(std::string_view text) noexcept {
    record.text = text.data();
    record.text_size = text.size();
    if (record.use_ports == 0) {
        return;
    }
    for (const char character : text) {
        put(HarnessPort::output, static_cast<std::uint8_t>(character));
    }
}

std::optional<std::size_t> harness_read(std::span<char> buffer) noexcept {
    if (record.has_input == 0) {
        return std::nullopt;
    }
    console::flush(); // The prompt.
    return record.use_ports != 0 ? read_from_port(buffer) : read_from_simulator(buffer);
}

void harness_take_keys() noexcept {
    announce(HarnessEvent::takes_keys);
}

void harness_keep_picture() noexcept {
    announce(HarnessEvent::keep_picture);
}

void harness_exit(int code) noexcept {
    announce(HarnessEvent::exited, static_cast<std::uint8_t>(code));
}

} // namespace r2::detail
