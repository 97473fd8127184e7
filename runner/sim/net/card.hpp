#pragma once

#include <cstddef>
#include <optional>

#include "posix.hpp"
#include "sim/abi.hpp"
#include "sim/net/frame.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// An RTL8139 as QEMU emulates it: frames that its ring has no room for wait on the cable.
class Card {
public:
    /// The cable is a datagram socket that outlives the card.
    Card(const Profile& profile, int cable) : has_short_ring_(profile.has_short_ring), cable_(cable) {}

    /// Until then the card neither sends nor receives.
    void start();
    [[nodiscard]] bool is_started() const { return started_; }

    void send(Frame frame);

    /// The next frame, padded and followed by its check sequence.
    [[nodiscard]] std::optional<Bytes> receive();

    /// Without the timestamp.
    [[nodiscard]] const abi::NetStats& totals() const { return totals_; }

private:
    /// Whether the kernel's copy of the ring holds all of the next frame.
    bool fits_in_ring(std::size_t size);

    bool has_short_ring_;
    int cable_;
    bool started_ = false;
    std::size_t ring_offset_ = 0;
    abi::NetStats totals_{};
};

} // namespace r2run::sim
