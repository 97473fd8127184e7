#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <r2/net/interface.hpp>
#include <r2/net/settings.hpp>

#include "dns/message.hpp"

namespace r2::net::dns {

enum class Transport : std::uint8_t { udp, tcp };

/// The search for one name's addresses. It does no I/O and reads no clock.
///
/// Call `poll` at first, after every `receive` and `give_up_server`, and at `deadline`, until there is an
/// `outcome`.
class Lookup {
public:
    struct Query {
        Ipv4Address server;
        Transport transport;
        std::span<const std::byte> message; ///< Valid until the next `poll`.
    };

    /// The query ids come from `random`, which must be unpredictable.
    Lookup(const Name& name, const NameServers& servers, Transport transport, std::uint64_t random) noexcept;

    /// The query to send now, if one is due.
    [[nodiscard]] std::optional<Query> poll(Time now) noexcept;

    /// Takes a datagram, or a message from a TCP stream without its length.
    void receive(Endpoint from, std::span<const std::byte> message) noexcept;

    /// The latest query cannot reach its server.
    void give_up_server(std::error_code reason) noexcept { drop_server(current_, reason); }

    [[nodiscard]] Time deadline() const noexcept { return deadline_; }
    [[nodiscard]] const std::optional<Result<Answer>>& outcome() const noexcept { return outcome_; }

private:
    struct Server {
        Ipv4Address address; ///< Unspecified once it is given up.
        std::size_t tries = 0;
    };

    void drop_server(std::size_t index, std::error_code reason) noexcept;
    void start_over(std::size_t first_server) noexcept;

    Question question_;
    std::uint64_t random_;
    std::array<Server, NameServers{}.size()> servers_{};
    std::size_t current_ = 0;
    Transport transport_;
    Time deadline_{};
    std::chrono::seconds time_to_live_ = std::chrono::seconds::max();
    std::error_code error_ = Error::no_name_server;
    std::optional<Result<Answer>> outcome_;
    std::array<std::byte, max_query_size> query_{};
};

} // namespace r2::net::dns
