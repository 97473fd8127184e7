#pragma once

#include <r2/abi.hpp>
#include <r2/detail/lease.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace r2::input {

// clang-format off
/// A key by its place on a US keyboard. The value is its set 1 scancode, plus 0x80 for an extended key.
enum class Key : std::uint8_t {
    escape = 0x01, digit_1, digit_2, digit_3, digit_4, digit_5, digit_6, digit_7, digit_8, digit_9, digit_0,
    minus, equals, backspace,
    tab = 0x0f, q, w, e, r, t, y, u, i, o, p, left_bracket, right_bracket, enter,
    left_ctrl = 0x1d, a, s, d, f, g, h, j, k, l, semicolon, apostrophe, grave,
    left_shift = 0x2a, backslash, z, x, c, v, b, n, m, comma, period, slash, right_shift,
    keypad_multiply = 0x37, left_alt, space, caps_lock,
    f1 = 0x3b, f2, f3, f4, f5, f6, f7, f8, f9, f10, num_lock, scroll_lock,
    keypad_7 = 0x47, keypad_8, keypad_9, keypad_minus, keypad_4, keypad_5, keypad_6, keypad_plus,
    keypad_1, keypad_2, keypad_3, keypad_0, keypad_period,
    f11 = 0x57, f12,
    keypad_enter = 0x9c, right_ctrl, keypad_divide = 0xb5, print_screen = 0xb7, right_alt, pause = 0xc5,
    home = 0xc7, up, page_up, left = 0xcb, right = 0xcd, end = 0xcf, down, page_down, insert, del,
    left_meta = 0xdb, right_meta, menu,
};
// clang-format on

/// The left and the right key count alike. The locks start as caps lock off and num lock on.
struct Modifiers {
    bool shift = false;
    bool ctrl = false;
    bool alt = false;
    bool meta = false;
    bool caps_lock = false;
    bool num_lock = true;

    bool operator==(const Modifiers&) const = default;
};

struct KeyEvent {
    Key key{};
    /// False for a release.
    bool pressed = false;
    /// The key is being held, and this is not its first press.
    bool repeat = false;
    /// What a press types on a US layout, or 0. Enter is '\n', and Ctrl with a letter is 1 to 26.
    char character = 0;
    /// As they are after this event.
    Modifiers modifiers;

    bool operator==(const KeyEvent&) const = default;
};

/// Turns PS/2 set 1 scancodes into events.
class KeyDecoder {
public:
    /// The event that `scancode` completes, if any. The release of a key that was not seen going down,
    /// such as the Enter that started the program, is no event.
    std::optional<KeyEvent> feed(std::uint8_t scancode) noexcept;

    [[nodiscard]] bool is_down(Key key) const noexcept { return down_[static_cast<std::uint8_t>(key)]; }

private:
    std::optional<KeyEvent> change(Key key, bool pressed) noexcept;

    std::array<bool, 256> down_{};
    Modifiers modifiers_;
    std::uint8_t prefix_ = 0;
};

} // namespace r2::input

namespace r2::detail {

/// A share in the program's one keyboard subscription. Each event goes to whoever asks first.
/// It needs neither the scheduler nor the heap.
class KeySubscription {
public:
    [[nodiscard]] static abi::Result<KeySubscription> open() noexcept;

    /// The next event, if one is waiting.
    std::optional<input::KeyEvent> poll() noexcept;

    [[nodiscard]] bool is_down(input::Key key) const noexcept;

private:
    explicit KeySubscription(Lease lease) noexcept : lease_(std::move(lease)) {}

    Lease lease_;
};

} // namespace r2::detail
