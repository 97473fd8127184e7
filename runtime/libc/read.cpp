#include <unistd.h>

#include <csignal>
#include <optional>

#include <r2/abi.hpp>
#include <r2/console.hpp>
#include <r2/input/keys.hpp>

#include "descriptor.hpp"
#include "line_editor.hpp"

namespace {

constexpr char control_c = 3;
constexpr std::uint64_t poll_interval_ms = 10;

constinit r2::libc::LineEditor editor;

// Never destroyed: keys typed between two reads must not be lost, and a static's destructor may still read.
// The subscription's own exit hook ends it.
union Keyboard {
    constexpr Keyboard() : keys(std::nullopt) {}
    constexpr ~Keyboard() {}

    std::optional<r2::detail::KeySubscription> keys;
};
constinit Keyboard keyboard;

ssize_t read_line(std::span<char> buffer) {
    if (!keyboard.keys) {
        auto opened = r2::detail::KeySubscription::open();
        if (!opened) {
            return r2::libc::fail_with(EIO);
        }
        keyboard.keys.emplace(*std::move(opened));
    }
    r2::console::flush();
    while (!editor.is_ready()) {
        const auto key = keyboard.keys->poll();
        if (!key) {
            r2::console::flush();
            r2::abi::sleep(poll_interval_ms);
        } else if (key->pressed && key->character == control_c) {
            r2::console::write_line("^C");
            static_cast<void>(std::raise(SIGINT));
        } else if (key->pressed) {
            r2::console::write(editor.type(key->character));
        }
    }
    return static_cast<ssize_t>(editor.take(buffer));
}

ssize_t read_any(int number, void* buffer, std::size_t size) {
    if (r2::libc::is_console(number)) {
        return size != 0 ? read_line({static_cast<char*>(buffer), size}) : 0;
    }
    r2::libc::Descriptor* file = r2::libc::find_file(number);
    return file != nullptr ? file->read({static_cast<std::byte*>(buffer), size}) : -1;
}

} // namespace

extern "C" _READ_WRITE_RETURN_TYPE read(int number, void* buffer, std::size_t size) {
    return static_cast<_READ_WRITE_RETURN_TYPE>(read_any(number, buffer, size));
}
