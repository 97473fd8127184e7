#include "link/card_link.hpp"

#include "link/kernel.hpp"
#include "link/kernel_settings.hpp"

namespace r2::net::detail {

CardLink::CardLink(bool is_driver) noexcept
    : is_driver_(is_driver), mac_{kernel::status().mac}, ports_(is_driver) {
    exists_ = true;
}

CardLink::~CardLink() {
    kernel::withdraw_settings();
    exists_ = false;
}

InterfaceOptions CardLink::describe() const {
    return {.mac = mac_, .guest = !is_driver_, .link_reaches_local_ports = true};
}

std::span<const std::byte> CardLink::receive(Time /*now*/) {
    return kernel::receive();
}

Time CardLink::next_poll(Time now) const {
    return now + kernel::poll_interval;
}

void CardLink::transmit(std::span<const std::byte> frame) {
    kernel::send_ethernet(frame);
}

Link::Stored CardLink::stored() const {
    return kernel::read_settings();
}

void CardLink::publish(const Settings& settings, bool leased) {
    if (is_driver_) {
        kernel::publish_settings(settings, leased);
    }
}

} // namespace r2::net::detail
