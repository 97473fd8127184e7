#include <unistd.h>

#include <csignal>
#include <new>

#include <r2/abi.hpp>
#include <r2/console.hpp>
#include <r2/detail/harness.hpp>
#include <r2/input/keys.hpp>

#include "descriptor.hpp"
#include "line_editor.hpp"

using r2::detail::KeySubscription;

namespace {

constexpr char control_c = 3;
constexpr std::uint64_t poll_interval_ms = 10;

constinit r2::libc::LineEditor editor;

// Never destroyed: keys typed between two reads must not be lost, and a static's destructor may still read.
// The subscription's own exit hook ends it.
KeySubscription* keyboard() {
    alignas(KeySubscription) static constinit std::array<std::byte, sizeof(KeySubscription)> storage{};
    static constinit KeySubscription* keys = nullptr;
    if (keys == nullptr) {
        if (auto opened = KeySubscription::open()) {
            keys = new (storage.data()) KeySubscription(*std::move(opened));
        }
    }
    return keys;
}

ssize_t read_line(std::span<char> buffer) {
    if (buffer.empty()) {
        return 0;
    }
    if (const auto count = r2::detail::harness_read(buffer)) {
        return static_cast<ssize_t>(*count);
    }
    KeySubscription* keys = keyboard();
    if (keys == nullptr) {
        return r2::libc::fail_with(EIO);
    }
    r2::console::flush();
    while (!editor.is_ready()) {
        const auto key = keys->poll();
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
        return read_line({static_cast<char*>(buffer), size});
    }
    r2::libc::Descriptor* file = r2::libc::find_file(number);
    return file != nullptr ? file->read({static_cast<std::byte*>(buffer), size}) : -1;
}

} // namespace

extern "C" _READ_WRITE_RETURN_TYPE read(int number, void* buffer, std::size_t size) {
    return static_cast<_READ_WRITE_RETURN_TYPE>(read_any(number, buffer, size));
}
