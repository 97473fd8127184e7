#pragma once

#include <initializer_list>
#include <string_view>

namespace r2 {

/// Prints the pieces as one line and ends the program as `abort` does, with status 134.
///
/// Needs no heap. The exit hooks run first, so the message lands on a restored text screen.
[[noreturn]] void panic(std::initializer_list<std::string_view> pieces) noexcept;

[[noreturn]] inline void panic(std::string_view message) noexcept {
    panic(std::initializer_list<std::string_view>{message});
}

} // namespace r2
