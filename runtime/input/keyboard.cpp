#include <r2/input/keyboard.hpp>

namespace r2::input {

Result<Keyboard> Keyboard::open() {
    auto keys = detail::KeySubscription::open();
    if (!keys) {
        return fail(keys.error());
    }
    return Keyboard(std::move(*keys));
}

KeyEvent Keyboard::read() {
    return run(next()).value_or(KeyEvent());
}

} // namespace r2::input
