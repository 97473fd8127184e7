#include "keyboard.hpp"

#include <array>

#include "text.hpp"

namespace r2run::keyboard {
namespace {

/// Keys with consecutive make codes.
struct Row {
    std::uint8_t first_code;
    std::string_view plain;
    std::string_view shifted;
};

constexpr auto rows = std::to_array<Row>({
    {0x02, "1234567890-=", "!@#$%^&*()_+"},
    {0x0f, "\tqwertyuiop[]\n", "\tQWERTYUIOP{}"},
    {0x1e, "asdfghjkl;'`", "ASDFGHJKL:\"~"},
    {0x2b, "\\zxcvbnm,./", "|ZXCVBNM<>?"},
    {0x39, " ", ""},
});

struct NamedKey {
    std::string_view name;
    std::uint8_t code;
    bool extended = false;
};

constexpr auto named_keys = std::to_array<NamedKey>({
    {"ESC", 0x01},
    {"ESCAPE", 0x01},
    {"BACKSPACE", 0x0e},
    {"TAB", 0x0f},
    {"ENTER", 0x1c},
    {"CTRL", 0x1d},
    {"SHIFT", 0x2a},
    {"RSHIFT", 0x36},
    {"ALT", 0x38},
    {"SPACE", 0x39},
    {"CAPSLOCK", 0x3a},
    {"F1", 0x3b},
    {"F2", 0x3c},
    {"F3", 0x3d},
    {"F4", 0x3e},
    {"F5", 0x3f},
    {"F6", 0x40},
    {"F7", 0x41},
    {"F8", 0x42},
    {"F9", 0x43},
    {"F10", 0x44},
    {"NUMLOCK", 0x45},
    {"SCROLLLOCK", 0x46},
    {"F11", 0x57},
    {"F12", 0x58},
    {"RCTRL", 0x1d, true},
    {"RALT", 0x38, true},
    {"HOME", 0x47, true},
    {"UP", 0x48, true},
    {"PAGEUP", 0x49, true},
    {"LEFT", 0x4b, true},
    {"RIGHT", 0x4d, true},
    {"END", 0x4f, true},
    {"DOWN", 0x50, true},
    {"PAGEDOWN", 0x51, true},
    {"INSERT", 0x52, true},
    {"DELETE", 0x53, true},
});

std::optional<KeyEvent> find_in_rows(std::string_view Row::* layer, char character) {
    for (const Row& row : rows) {
        if (const std::size_t column = (row.*layer).find(character); column != std::string_view::npos) {
            const auto code = static_cast<std::uint8_t>(row.first_code + column);
            return KeyEvent{.code = code, .extended = false, .pressed = true};
        }
    }
    return std::nullopt;
}

} // namespace

KeyEvent key_named(std::string_view name) {
    const auto* named = std::ranges::find(named_keys, upper_case(name), &NamedKey::name);
    if (named != named_keys.end()) {
        return {.code = named->code, .extended = named->extended, .pressed = true};
    }
    if (name.size() == 1) {
        const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(name.front())));
        if (const auto key = find_in_rows(&Row::plain, lower)) {
            return *key;
        }
    }
    refuse("there is no key '{}'", name);
}

std::vector<KeyEvent> chord_for(char character) {
    if (const auto key = find_in_rows(&Row::plain, character)) {
        return {*key};
    }
    if (const auto key = find_in_rows(&Row::shifted, character)) {
        return {key_named("shift"), *key};
    }
    refuse("a US keyboard cannot type the byte {:#04x}", static_cast<unsigned char>(character));
}

} // namespace r2run::keyboard
