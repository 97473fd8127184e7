#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <r2/net/interface.hpp>

#include "dhcp/message.hpp"

namespace r2::net::dhcp {

/// Gets a lease and keeps it (RFC 2131, section 4.4). It does no I/O and reads no clock.
///
/// Call `poll` at first, after every `receive`, and at `deadline`. Apply `settings` before sending.
class Client {
public:
    struct Datagram {
        Endpoint to;
        RequestBytes payload;
    };

    /// `random` must differ from run to run.
    Client(MacAddress mac, std::uint32_t random) noexcept : mac_(mac), transaction_(random) {}

    /// The datagram to send now, if one is due.
    [[nodiscard]] std::optional<Datagram> poll(Time now) noexcept;

    void receive(std::span<const std::byte> message, Time now) noexcept;

    /// Gives the lease back, if there is one. The client does nothing more after that.
    [[nodiscard]] std::optional<Datagram> release() noexcept;

    [[nodiscard]] Time deadline() const noexcept { return deadline_; }

    /// All zero while there is no lease.
    [[nodiscard]] const Settings& settings() const noexcept { return settings_; }

private:
    enum class State : std::uint8_t { selecting, requesting, bound, renewing, rebinding, stopped };

    void advance(Time now) noexcept;
    void enter(State state, Time deadline) noexcept;
    void bind(const Reply& ack) noexcept;
    [[nodiscard]] Time next_try(Time now) const noexcept;

    MacAddress mac_;
    std::uint32_t transaction_;
    State state_ = State::selecting;
    unsigned tries_ = 0;
    Time first_try_{};
    Time deadline_{};

    Ipv4Address server_;
    Ipv4Address offered_;
    Settings settings_;
    Time rebind_at_{};
    Time expiry_{};
};

} // namespace r2::net::dhcp
