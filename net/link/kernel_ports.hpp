#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <r2/net/error.hpp>

namespace r2::net::kernel {

/// This program's share of the kernel's table of TCP ports, which has 16 entries for the whole machine.
///
/// The driver gets every port that is not in the table. Before level 3 an entry is never removed, the last
/// program to bind a port gets it, and binding in a full table evicts another port.
class Ports {
public:
    explicit Ports(bool is_driver) noexcept : is_driver_(is_driver) {}
    Ports(const Ports&) = delete;
    Ports& operator=(const Ports&) = delete;
    ~Ports();

    [[nodiscard]] Result<> bind(std::uint16_t port);
    [[nodiscard]] Result<std::uint16_t> bind_any(std::uint64_t random);
    void unbind(std::uint16_t port);

    /// Whether the kernel means segments for this port to come here.
    [[nodiscard]] bool is_ours(std::uint16_t port) const;

    [[nodiscard]] std::span<const std::uint16_t> bound() const noexcept { return bound_; }

private:
    bool is_driver_;
    std::vector<std::uint16_t> bound_;
};

} // namespace r2::net::kernel
