// Prints the input that test_input_programs.py sends. It names a scenario as the argument.

#include <r2/input.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

#include <cstdlib>
#include <string_view>
#include <utility>

using namespace std::chrono_literals;
using namespace r2::input;

namespace {

r2::task<> print_keys(Keyboard& keyboard) {
    const auto early = co_await r2::select(keyboard.next(), r2::sleep_for(30ms));
    r2::println("{}", early.index() == 1 ? "ready" : "a key from nowhere");
    while (const auto event = co_await keyboard.next()) {
        if (event->key == Key::escape) {
            co_return;
        }
        if (event->pressed) {
            r2::println("{:02x} {} shift={:d} ctrl={:d} down={:d}", std::to_underlying(event->key),
                        int{event->character}, event->modifiers.shift, event->modifiers.ctrl,
                        keyboard.is_down(event->key));
        }
    }
}

void keys() {
    // More than the machine's five subscriptions, so a leaked one would leave the last without keys.
    for (int round = 0; round < 8; ++round) {
        const auto brief = Keyboard::open().value();
    }
    auto keyboard = Keyboard::open().value();
    {
        const auto second = Keyboard::open().value();
    }
    r2::run(print_keys(keyboard));
}

void mouse() {
    auto device = Mouse::open();
    if (!device) {
        r2::println("unsupported={}", device.error() == std::errc::function_not_supported);
        return;
    }
    r2::println("ready second={}", Mouse::open().has_value());
    for (MouseEvent event; !event.released.right;) {
        event = device->read();
        r2::println("{} {} held={:d} pressed={:d} released={:d}", event.dx, event.dy, event.held.left,
                    event.pressed.left, event.released.left);
    }
}

void overflowing_packet() {
    using enum r2::abi::MouseFlags;
    const MouseEvent event = decode({always_set | x_overflow | x_negative | y_overflow | middle, 3, 4}, {});
    r2::println("{} {} {}", event.dx, event.dy, event.pressed.middle);
}

[[noreturn]] void abort_while_subscribed() {
    const auto keyboard = Keyboard::open();
    const auto device = Mouse::open();
    std::abort();
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view scenario = argc > 1 ? argv[1] : "";
    if (scenario == "keys") {
        keys();
    } else if (scenario == "mouse") {
        mouse();
    } else if (scenario == "overflow") {
        overflowing_packet();
    } else if (scenario == "abort") {
        abort_while_subscribed();
    } else {
        return 2;
    }
}
