#include "../core/try.hpp"

#include <r2/input/mouse.hpp>

#include <utility>

namespace r2::input {
namespace {

using abi::MouseFlags;

constinit detail::Device mouse{[] { (void)abi::mouse_unsubscribe(); }};

/// The low bits mean nothing after an overflow, so that counts as the largest movement.
int movement(std::uint8_t low_bits, bool negative, bool overflow) noexcept {
    if (overflow) {
        return negative ? -256 : 255;
    }
    return negative ? low_bits - 256 : low_bits;
}

MouseButtons only_in(MouseButtons these, MouseButtons others) noexcept {
    return {these.left && !others.left, these.right && !others.right, these.middle && !others.middle};
}

} // namespace

MouseEvent decode(const abi::MousePacket& packet, MouseButtons before) noexcept {
    const auto has = [&packet](MouseFlags flag) { return (packet.flags & flag) == flag; };
    const MouseButtons held{has(MouseFlags::left), has(MouseFlags::right), has(MouseFlags::middle)};
    return {
        .dx = movement(packet.dx, has(MouseFlags::x_negative), has(MouseFlags::x_overflow)),
        .dy = -movement(packet.dy, has(MouseFlags::y_negative), has(MouseFlags::y_overflow)),
        .held = held,
        .pressed = only_in(held, before),
        .released = only_in(before, held),
    };
}

Result<Mouse> Mouse::open() {
    if (mouse.in_use()) {
        return fail(std::errc::device_or_resource_busy);
    }
    R2_TRY(abi::mouse_subscribe());
    return Mouse(Subscription(detail::Lease(mouse)));
}

MouseEvent Mouse::read() {
    return run(next()).value_or(MouseEvent());
}

std::optional<MouseEvent> Mouse::Subscription::poll() noexcept {
    if (next_ == count_) {
        const auto packets = abi::mouse_read(packets_);
        count_ = packets ? packets->size() : 0;
        next_ = 0;
    }
    if (next_ == count_) {
        return std::nullopt;
    }
    const MouseEvent event = decode(packets_[next_++], held_);
    held_ = event.held;
    return event;
}

} // namespace r2::input
