#pragma once

// Frames to and from the kernel, and the driver's role.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>

#include <r2/abi.hpp>
#include <r2/clock.hpp>
#include <r2/net/address.hpp>

namespace r2::net::kernel {

/// The kernel moves frames only on its ticks, so looking more often finds nothing.
inline constexpr std::chrono::milliseconds poll_interval{1};

/// Repeats a call while the kernel says that its settings are locked, but not for ever.
template <typename Call>
auto retry_while_busy(Call call) {
    constexpr int tries = 10;
    auto result = call();
    for (int done = 1; done < tries && !result && result.error() == abi::Error::busy; ++done) {
        Clock::block_for(poll_interval);
        result = call();
    }
    return result;
}

/// All zero if the kernel does not say.
[[nodiscard]] abi::NetStatus status() noexcept;

/// Becomes the driver if there is none. Gives whether this program is the driver.
[[nodiscard]] Result<bool> take_driver_role() noexcept;

/// The next queued frame, or an empty one. Every frame starts at the same address.
[[nodiscard]] std::span<const std::byte> receive() noexcept;

/// Errors go unreported, as any other loss of a frame does.
void send_ethernet(std::span<const std::byte> frame) noexcept;
void send_slip(std::span<const std::byte> packet) noexcept;

/// Has the kernel queue a frame that no stack accepts: for the owner of a TCP `port`, or for 0, the driver.
void send_marker(std::uint16_t port) noexcept;

} // namespace r2::net::kernel
