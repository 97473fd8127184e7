#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <r2/result.hpp>
#include <string>
#include <string_view>

/// The machine as a whole.
namespace r2::system {

/// An IPv4 address, in the order in which it is written.
using Address = std::array<std::uint8_t, 4>;

struct Info {
    std::string host_name;
    std::string user;
    /// The working directory that the shell and the loader use. This program's own is in `<r2/fs.hpp>`.
    std::string directory;
    /// Kernels of different ABI levels report the same version.
    std::string kernel_version;
    int abi_level = 0;
    std::chrono::seconds uptime{};
    Address address{};
};

/// Asks again while the kernel is busy, as do the setters.
[[nodiscard]] Result<Info> info();

/// Sets the address that the kernel reports. It does not configure a network stack.
[[nodiscard]] Result<> set_address(Address address);

/// The name is one word of 1 to 31 printable ASCII characters. Needs ABI level 3.
[[nodiscard]] Result<> set_user(std::string_view name);

/// Flushes output and turns the machine off. It returns only if it cannot, as below ABI level 3.
[[nodiscard]] std::error_code power_off();

/// Flushes output and restarts the machine. It returns only if it cannot, as below ABI level 3.
[[nodiscard]] std::error_code restart();

} // namespace r2::system
