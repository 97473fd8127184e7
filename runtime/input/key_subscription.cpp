#include <r2/input/keys.hpp>

#include <array>
#include <span>

#include <r2/detail/harness.hpp>

namespace r2::detail {
namespace {

/// The kernel stores scancodes in a subscriber's mailbox, and level 1 does so in whichever program is
/// running. This byte is the same in every program and lies in no program's stack, so that harms nobody.
std::uint8_t& mailbox() noexcept {
    return *reinterpret_cast<std::uint8_t*>(abi::regions::stacks.end - 1);
}

struct Stream {
    input::KeyDecoder decoder;
    std::array<std::uint8_t, 16> buffer{};
    std::span<const std::uint8_t> unread;
};

constinit Stream stream;
constinit Device keyboard{[] { (void)abi::keyboard_unsubscribe(mailbox()); }};

} // namespace

abi::Result<KeySubscription> KeySubscription::open() noexcept {
    if (!keyboard.in_use()) {
        if (const auto subscribed = abi::unsafe_keyboard_subscribe(mailbox()); !subscribed) {
            return std::unexpected(subscribed.error());
        }
        stream = {};
        harness_take_keys();
    }
    return KeySubscription(Lease(keyboard));
}

std::optional<input::KeyEvent> KeySubscription::poll() noexcept {
    while (true) {
        if (stream.unread.empty()) {
            stream.unread = abi::keyboard_read(stream.buffer).value_or(std::span<std::uint8_t>());
        }
        if (stream.unread.empty()) {
            return std::nullopt;
        }
        const std::uint8_t scancode = stream.unread.front();
        stream.unread = stream.unread.subspan(1);
        if (auto event = stream.decoder.feed(scancode)) {
            return event;
        }
    }
}

bool KeySubscription::is_down(input::Key key) const noexcept {
    return stream.decoder.is_down(key);
}

} // namespace r2::detail
