#pragma once

#include <string_view>

/// How a program on the real kernel reports to `r2run --kernel`, which cannot see its system calls.
///
/// Each function does nothing unless r2run has set a flag in its own copy of the executable, so a program
/// that was started in any other way never touches an I/O port.
namespace r2::detail {

/// Passes console output on, byte for byte.
void harness_write(std::string_view text) noexcept;

/// Lets `--screenshot` keep the picture. Call it just before leaving a graphics mode.
void harness_keep_picture() noexcept;

/// Reports the exit code, which the kernel discards.
void harness_exit(int code) noexcept;

} // namespace r2::detail
