#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/line.hpp"

namespace r2run::net {

/// Room for any frame that a guest's card can take.
inline constexpr std::size_t frame_buffer_size = 2048;

/// The host's end of the link.
class Uplink {
public:
    /// Takes each frame that is meant for the guest.
    using Sink = std::function<void(Frame)>;

    Uplink() = default;
    Uplink(const Uplink&) = delete;
    Uplink(Uplink&&) = delete;
    Uplink& operator=(const Uplink&) = delete;
    Uplink& operator=(Uplink&&) = delete;
    virtual ~Uplink() = default;

    /// Takes a frame from the guest.
    virtual void send(Frame frame) = 0;

    /// Appends the descriptors to wait for, and returns when service() is due in any case.
    virtual Clock::time_point watch(std::vector<pollfd>& fds) = 0;

    /// Acts on the list that watch() added to, after it has been polled.
    virtual void service(std::span<const pollfd> fds) = 0;
};

/// User-mode networking with QEMU's addresses: guest 10.0.2.15, host 10.0.2.2, DNS 10.0.2.3.
[[nodiscard]] std::unique_ptr<Uplink> make_slirp(std::span<const Forward> forwards, Uplink::Sink sink);

/// Attaches to an existing TAP interface.
[[nodiscard]] std::unique_ptr<Uplink> make_tap(const std::string& name, Uplink::Sink sink);

} // namespace r2run::net
