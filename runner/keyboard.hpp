#pragma once

#include <string_view>
#include <vector>

#include "input_script.hpp"

/// A US keyboard in scancode set 1. Each function refuses what that keyboard does not have.
namespace r2run::keyboard {

/// The press of the key with this name ("left", "F1") or unshifted character ("a", "/").
[[nodiscard]] KeyEvent key_named(std::string_view name);

/// The keys to hold, in order, for a character.
[[nodiscard]] std::vector<KeyEvent> chord_for(char character);

} // namespace r2run::keyboard
