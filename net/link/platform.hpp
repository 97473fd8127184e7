#pragma once

// What the sockets need from the machine. On the host, which runs the tests, there are no links.

#include <cstdint>
#include <memory>

#include <r2/net/link.hpp>

namespace r2::net::platform {

[[nodiscard]] Result<std::unique_ptr<Link>> open_ethernet();
[[nodiscard]] Result<std::unique_ptr<Link>> open_slip();
[[nodiscard]] std::uint64_t random_seed();

} // namespace r2::net::platform
