#include <r2/input/keys.hpp>

#include <string_view>
#include <utility>

namespace r2::input {
namespace {

using namespace std::string_view_literals;

constexpr std::uint8_t extended_prefix = 0xe0;
constexpr std::uint8_t pause_prefix = 0xe1;
constexpr std::uint8_t release_bit = 0x80;
constexpr std::uint8_t extended_bit = 0x80;

// Indexed by `Key`.
constexpr auto plain = "\0\0331234567890-=\b\tqwertyuiop[]\n\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 "sv;
constexpr auto shifted = "\0\033!@#$%^&*()_+\b\tQWERTYUIOP{}\n\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 "sv;
constexpr auto keypad = "789-456+1230."sv;
static_assert(plain.size() == std::to_underlying(Key::space) + 1 && shifted.size() == plain.size());

char keypad_character(Key key, const Modifiers& modifiers) noexcept {
    if (key == Key::keypad_enter) {
        return '\n';
    }
    if (key == Key::keypad_divide) {
        return '/';
    }
    const bool is_sign = key == Key::keypad_minus || key == Key::keypad_plus;
    if (key >= Key::keypad_7 && key <= Key::keypad_period && (modifiers.num_lock || is_sign)) {
        return keypad[std::to_underlying(key) - std::to_underlying(Key::keypad_7)];
    }
    return 0;
}

char character_of(Key key, const Modifiers& modifiers) noexcept {
    if (modifiers.alt || modifiers.meta) {
        return 0;
    }
    const std::size_t index = std::to_underlying(key);
    const bool is_letter = index < plain.size() && plain[index] >= 'a' && plain[index] <= 'z';
    if (modifiers.ctrl) {
        return is_letter ? static_cast<char>(plain[index] - 'a' + 1) : '\0';
    }
    if (index >= plain.size()) {
        return keypad_character(key, modifiers);
    }
    const bool upper = modifiers.shift != (is_letter && modifiers.caps_lock);
    return (upper ? shifted : plain)[index];
}

} // namespace

std::optional<KeyEvent> KeyDecoder::feed(std::uint8_t scancode) noexcept {
    if (scancode == extended_prefix || scancode == pause_prefix) {
        prefix_ = scancode;
        return std::nullopt;
    }
    const auto base = static_cast<Key>(scancode & ~release_bit);
    // Pause sends its prefix, a false Ctrl, and then the code of Num Lock.
    if (prefix_ == pause_prefix && base == Key::left_ctrl) {
        return std::nullopt;
    }
    const bool extended = std::exchange(prefix_, 0) != 0;
    // Keyboards wrap some extended keys in a false Shift, and send 0 when they overflow.
    if ((extended && (base == Key::left_shift || base == Key::right_shift)) || base == Key{}) {
        return std::nullopt;
    }
    const Key key = extended ? static_cast<Key>(std::to_underlying(base) | extended_bit) : base;
    return change(key, (scancode & release_bit) == 0);
}

std::optional<KeyEvent> KeyDecoder::change(Key key, bool pressed) noexcept {
    const bool was_down = is_down(key);
    if (!pressed && !was_down) {
        return std::nullopt;
    }
    down_[std::to_underlying(key)] = pressed;

    modifiers_.shift = is_down(Key::left_shift) || is_down(Key::right_shift);
    modifiers_.ctrl = is_down(Key::left_ctrl) || is_down(Key::right_ctrl);
    modifiers_.alt = is_down(Key::left_alt) || is_down(Key::right_alt);
    modifiers_.meta = is_down(Key::left_meta) || is_down(Key::right_meta);
    if (!was_down) {
        modifiers_.caps_lock = modifiers_.caps_lock != (key == Key::caps_lock);
        modifiers_.num_lock = modifiers_.num_lock != (key == Key::num_lock);
    }
    return KeyEvent{
        .key = key,
        .pressed = pressed,
        .repeat = pressed && was_down,
        .character = pressed ? character_of(key, modifiers_) : '\0',
        .modifiers = modifiers_,
    };
}

} // namespace r2::input
