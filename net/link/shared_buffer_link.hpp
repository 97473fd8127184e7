#pragma once

#include "link/card_link.hpp"
#include "link/kernel.hpp"
#include "link/pacer.hpp"

namespace r2::net::detail {

/// The card on ABI level 1, whose kernel keeps one frame for the whole machine and queues only lengths.
///
/// Each queued length yields the newest frame, whoever it is for, so only one frame a turn gets through.
class SharedBufferLink final : public CardLink {
public:
    using CardLink::CardLink;

    [[nodiscard]] InterfaceOptions describe() const override;
    [[nodiscard]] std::span<const std::byte> receive(Time now) override;
    void transmit(std::span<const std::byte> frame) override;

private:
    void await_arp_reply();

    Pacer pacer_{kernel::send_ethernet};
    Time pause_until_{};
};

} // namespace r2::net::detail
