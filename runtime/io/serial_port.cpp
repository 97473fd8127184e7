#include "../core/try.hpp"

#include <r2/abi.hpp>
#include <r2/io.hpp>
#include <r2/task/time.hpp>

namespace r2::io {
namespace {

constinit detail::Device com1{[] {}};

} // namespace

Result<SerialPort> SerialPort::open() noexcept {
    if (com1.in_use()) {
        return fail(std::errc::device_or_resource_busy);
    }
    R2_TRY(abi::serial_init());
    return SerialPort(detail::Lease(com1));
}

std::size_t SerialPort::read_available(std::span<std::byte> buffer) noexcept {
    std::size_t count = 0;
    while (count < buffer.size()) {
        const auto value = abi::serial_read();
        if (!value) {
            break;
        }
        buffer[count++] = static_cast<std::byte>(*value);
    }
    return count;
}

task<std::size_t> SerialPort::read(std::span<std::byte> buffer) {
    std::size_t count = read_available(buffer);
    while (count == 0 && !buffer.empty()) {
        co_await sleep_until(now() + Clock::duration(1));
        count = read_available(buffer);
    }
    co_return count;
}

Result<> SerialPort::write(std::span<const std::byte> data) noexcept {
    for (const std::byte byte : data) {
        R2_TRY(abi::serial_write(std::to_integer<std::uint32_t>(byte)));
    }
    return {};
}

} // namespace r2::io
