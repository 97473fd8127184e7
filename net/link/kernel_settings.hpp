#pragma once

// The machine's addresses, as the kernel stores them for all programs.

#include <r2/net/link.hpp>

namespace r2::net::kernel {

/// Before level 3 there is only the address.
[[nodiscard]] Link::Stored read_settings() noexcept;

/// For the driver only. What was there before comes back on `withdraw_settings`, or when the program ends.
void publish_settings(const Settings& settings, bool leased) noexcept;

void withdraw_settings() noexcept;

} // namespace r2::net::kernel
