#include <r2/abi.hpp>
#include <r2/detail/harness.hpp>
#include <r2/detail/harness_protocol.hpp>
#include <utility>

namespace r2::detail {
namespace {

// Volatile, because r2run reads and writes it from outside.
[[gnu::section(".r2.harness")]] volatile HarnessRecord record{};

[[gnu::noinline]] void put(HarnessPort port, std::uint8_t value) {
    if (record.use_ports != 0) {
        static_cast<void>(abi::port_write(std::to_underlying(port), value));
    }
}

[[gnu::noinline]] void announce(HarnessEvent event, std::uint8_t value = 0) {
    put(HarnessPort::event, std::to_underlying(event));
    put(HarnessPort::event, value);
    put(HarnessPort::pause, 1);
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

void harness_keep_picture() noexcept {
    announce(HarnessEvent::keep_picture);
}

void harness_exit(int code) noexcept {
    announce(HarnessEvent::exited, static_cast<std::uint8_t>(code));
}

} // namespace r2::detail
