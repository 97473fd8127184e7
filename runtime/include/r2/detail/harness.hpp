#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

/// How a program on the real kernel reports to `r2run --kernel`, which cannot see its system calls.
///
/// Each function does nothing unless r2run has set a flag in its own copy of the executable, so a program
/// that was started in any other way never touches an I/O port.
namespace r2::detail {

/// Passes console output on, byte for byte.
void harness_write(std::string_view text) noexcept;

/// Waits for some of r2run's standard input, and gives the count: 0 at its end. Gives nothing if input is to
/// come from the keyboard. The buffer must not be empty.
std::optional<std::size_t> harness_read(std::span<char> buffer) noexcept;

/// Lets an `--input` script's keys come. Call it once the keyboard is subscribed to.
void harness_take_keys() noexcept;

/// Lets `--screenshot` keep the picture. Call it just before leaving a graphics mode.
void harness_keep_picture() noexcept;

/// Reports the exit code, which the kernel discards.
void harness_exit(int code) noexcept;

} // namespace r2::detail
