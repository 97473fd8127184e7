#include "../core/try.hpp"

#include <r2/input/keyboard.hpp>

namespace r2::input {

Result<Keyboard> Keyboard::open() {
    auto keys = R2_TRY(detail::KeySubscription::open());
    return Keyboard(std::move(keys));
}

KeyEvent Keyboard::read() {
    return run(next()).value_or(KeyEvent());
}

} // namespace r2::input
