#pragma once

#include <r2/detail/lease.hpp>
#include <r2/result.hpp>
#include <r2/task/task.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

/// I/O ports and the serial line. docs/devices.md is the manual.
namespace r2::io {

/// The address of an I/O port. It has its own type so that it cannot be swapped with a value.
enum class Port : std::uint16_t {};

/// Writes a byte. The kernel protects no port, and cannot write more at once.
void write_port(Port port, std::uint8_t value) noexcept;

/// Reads 32 bits, the only width that the kernel has: of byte-wide registers, four at once, lowest first.
/// A port that is no multiple of 4 is refused, since such a read can crash the emulator.
[[nodiscard]] Result<std::uint32_t> read_port(Port port) noexcept;

/// COM1, at 38400 baud, 8N1. The kernel buffers nothing: a real UART overflows 4 ms after the last read.
class SerialPort {
public:
    /// Discards what has arrived so far. A program can have one at a time.
    [[nodiscard]] static Result<SerialPort> open() noexcept;

    /// Takes the bytes that are waiting, and gives their number.
    [[nodiscard]] std::size_t read_available(std::span<std::byte> buffer) noexcept;

    /// Waits for at least one byte, unless `buffer` is empty. Nothing is lost if the wait is cancelled.
    task<std::size_t> read(std::span<std::byte> buffer);

    /// Blocks until the UART has taken every byte.
    [[nodiscard]] Result<> write(std::span<const std::byte> data) noexcept;
    [[nodiscard]] Result<> write(std::string_view text) noexcept {
        return write(std::as_bytes(std::span(text)));
    }

private:
    explicit SerialPort(detail::Lease lease) noexcept : lease_(std::move(lease)) {}

    detail::Lease lease_;
};

} // namespace r2::io
