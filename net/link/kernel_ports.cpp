#include "link/kernel_ports.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <r2/net/link.hpp>

#include "link/kernel.hpp"

namespace r2::net::kernel {
namespace {

// Before level 3 a guest connects from these ports alone, so that a later run knows the entries that it left.
// They cannot be a running program's, since two programs of this SDK cannot run together on those levels.
constexpr std::uint16_t first_recycled_port = 0xf000;

// That many are left behind before any is used again: the rest of the table is for servers.
constexpr std::size_t max_leftovers = 6;

/// A copy of the kernel's table.
class Table {
public:
    Table() {
        const abi::NetStatus current = status();
        size_ = std::min<std::size_t>(current.n_ports, ports_.size());
        std::ranges::copy(current.ports, ports_.begin());
    }

    [[nodiscard]] std::span<const std::uint16_t> ports() const { return std::span(ports_).first(size_); }
    [[nodiscard]] bool is_full() const { return size_ == ports_.size(); }

private:
    std::array<std::uint16_t, abi::max_port_bindings> ports_{};
    std::size_t size_;
};

bool contains(std::span<const std::uint16_t> ports, std::uint16_t port) {
    return std::ranges::find(ports, port) != ports.end();
}

/// `first` has its high bits set and the others clear.
std::uint16_t unlisted_port(const Table& table, std::uint16_t first, std::uint64_t random) {
    while (contains(table.ports(), static_cast<std::uint16_t>(random | first))) {
        ++random;
    }
    return static_cast<std::uint16_t>(random | first);
}

std::uint16_t recycled_port(const Table& table, std::span<const std::uint16_t> in_use, std::uint64_t random) {
    std::array<std::uint16_t, abi::max_port_bindings> leftovers{};
    const auto* const end = std::ranges::copy_if(table.ports(), leftovers.begin(), [&](std::uint16_t port) {
                                return port >= first_recycled_port && !contains(in_use, port);
                            }).out;
    const auto count = static_cast<std::size_t>(end - leftovers.data());
    if (count > 0 && (table.is_full() || count + in_use.size() >= max_leftovers)) {
        return leftovers[random % count];
    }
    return unlisted_port(table, first_recycled_port, random);
}

} // namespace

Ports::~Ports() {
    while (!bound_.empty()) {
        unbind(bound_.back());
    }
}

Result<> Ports::bind(std::uint16_t port) {
    if (contains(bound_, port)) {
        return {};
    }
    if (const Table table; !contains(table.ports(), port)) {
        if (is_driver_) {
            return {};
        }
        if (table.is_full()) {
            return fail(Error::no_free_port);
        }
    }
    if (!abi::net_bind_port(port)) {
        return fail(Error::address_in_use);
    }
    bound_.push_back(port);
    return {};
}

Result<std::uint16_t> Ports::bind_any(std::uint64_t random) {
    const Table table;
    const std::uint16_t port = is_driver_ || abi::has_level_3()
                                   ? unlisted_port(table, first_dynamic_port, random)
                                   : recycled_port(table, bound_, random);
    if (const auto bound = bind(port); !bound) {
        return fail(bound.error());
    }
    return port;
}

void Ports::unbind(std::uint16_t port) {
    if (std::erase(bound_, port) > 0 && abi::has_level_3()) {
        std::ignore = abi::net_unbind_port(port); // It fails only if the port is no longer ours.
    }
}

bool Ports::is_ours(std::uint16_t port) const {
    return contains(bound_, port) || (is_driver_ && !contains(Table().ports(), port));
}

} // namespace r2::net::kernel
