#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "net/settings.hpp"

namespace r2run::net {

/// The address of the guest's card in both back ends; it is QEMU's default.
inline constexpr std::array<std::uint8_t, 6> guest_mac{0x52, 0x54, 0x00, 0x12, 0x34, 0x56};

/// Everything beyond the guest's Ethernet card: the link with its faults, the capture, and slirp or a TAP.
///
/// It runs on a thread of its own that takes no signals, so the guest's pace does not distort it.
class HostNetwork {
public:
    /// Throws std::runtime_error if a port, the TAP or the capture file cannot be opened.
    HostNetwork(const Settings& settings, std::uint64_t seed);
    HostNetwork(const HostNetwork&) = delete;
    HostNetwork(HostNetwork&&) = delete;
    HostNetwork& operator=(const HostNetwork&) = delete;
    HostNetwork& operator=(HostNetwork&&) = delete;

    /// Delivers what the guest has already sent, then stops.
    ~HostNetwork();

    /// The cable: a datagram socket, one frame (unpadded, no FCS) per datagram. Receive with MSG_DONTWAIT;
    /// unread frames wait. A send blocks only for as long as the thread needs to catch up.
    [[nodiscard]] int cable() const;

private:
    class Switchboard;
    std::unique_ptr<Switchboard> switchboard_;
};

} // namespace r2run::net
