#include <r2/console.hpp>

#include <array>

#include <r2/abi.hpp>
#include <r2/detail/harness.hpp>

#include "console_state.hpp"
#include "screen_text.hpp"

namespace r2::console {
namespace {

constexpr std::size_t capacity = 256;

// Static, because the kernel may refuse the caller's memory and the stack may be what has gone wrong.
constinit std::array<char, capacity> pending{};
constinit std::size_t pending_size = 0;
constinit std::array<char, detail::ScreenText::room_for(capacity)> translated{};
constinit detail::ScreenText screen;

void show_pending() {
    const std::string_view text(pending.data(), pending_size);
    if (text.empty()) {
        return;
    }
    pending_size = 0;
    const char* end = screen.translate(text, translated.data(), abi::has_level_3());
    detail::harness_write(text);
    // The wrapper would search for a NUL, which a translation cannot hold. Nor can the call fail.
    abi::raw::trap(abi::raw::number::print, abi::raw::word(translated.data()),
                   abi::raw::word(end - translated.data()));
}

} // namespace

void write(std::string_view text) noexcept {
    if (detail::flush_stdout != nullptr) {
        detail::flush_stdout();
    }
    bool ends_a_line = false;
    for (const char character : text) {
        pending[pending_size++] = character;
        ends_a_line |= character == '\n';
        if (pending_size == capacity) {
            show_pending();
        }
    }
    if (ends_a_line) {
        show_pending();
    }
}

void write_line(std::string_view text) noexcept {
    write(text);
    write("\n");
}

void flush() noexcept {
    write({});
    show_pending();
}

void clear() noexcept {
    flush();
    static_cast<void>(abi::clear_screen());
    screen = {};
}

} // namespace r2::console
