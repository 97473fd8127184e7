#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <r2/net/interface.hpp>
#include <r2/net/settings.hpp>

namespace r2::net {

/// The lowest of the ports that are handed out at random (RFC 6335, section 6).
inline constexpr std::uint16_t first_dynamic_port = 49152;

/// What a `Stack` runs on. Ethernet and SLIP are built in; derive from this for a tunnel or a test.
class Link : public FrameSink {
public:
    /// What the machine knows before the stack opens.
    struct Stored {
        Settings settings{};
        MacAddress gateway_mac{};
        bool leased = false; ///< The settings last only as long as some program renews them.
    };

    Link() = default;
    Link(const Link&) = delete;
    Link(Link&&) = delete;
    Link& operator=(const Link&) = delete;
    Link& operator=(Link&&) = delete;
    virtual ~Link() = default;

    /// The medium and its limits. The stack fills in the addresses and the seed.
    [[nodiscard]] virtual InterfaceOptions describe() const = 0;

    /// The next frame that has arrived, or an empty one. It stays valid until the next call.
    [[nodiscard]] virtual std::span<const std::byte> receive(Time now) = 0;

    /// When `receive` should next be called, or `never` if no frame can come.
    [[nodiscard]] virtual Time next_poll(Time now) const = 0;

    // The rest matters only to a link that other programs use too.

    [[nodiscard]] virtual Stored stored() const { return {}; }

    /// Tells other programs the settings in use.
    virtual void publish(const Settings& /*settings*/, bool /*leased*/) {}

    /// Has the segments for a TCP port delivered here.
    [[nodiscard]] virtual Result<> bind_port(std::uint16_t /*port*/) { return {}; }

    /// The same for a port that the link picks. On a guest link it stays bound until `unbind_port`.
    [[nodiscard]] virtual Result<std::uint16_t> bind_any_port(std::uint64_t random) {
        return static_cast<std::uint16_t>(random | first_dynamic_port);
    }

    virtual void unbind_port(std::uint16_t /*port*/) {}
};

} // namespace r2::net
