#pragma once

#include <concepts>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <string_view>
#include <system_error>
#include <type_traits>

#include <fmt/core.h>

#include <r2/console.hpp>
#include <r2/result.hpp>

namespace r2 {
namespace detail {

/// {fmt} leaves hexadecimal floats to the C library, whose printf would nearly double a small program.
using HexFloatPrinter = int (*)(char*, std::size_t, const char*, std::va_list);

void vprint(fmt::string_view format, fmt::format_args arguments, HexFloatPrinter hex_floats);

/// A format string that was checked against `Args` at compile time, or one from `fmt::runtime`.
template <typename... Args>
struct CheckedFormat {
    template <std::convertible_to<std::string_view> Text>
    consteval CheckedFormat(const Text& literal) : text(std::string_view(literal)) {
        const std::string_view view = literal;
        static_cast<void>(fmt::format_string<Args...>(view));
        if (!view.contains("a}") && !view.contains("A}")) {
            hex_floats = nullptr;
        }
    }

    CheckedFormat(fmt::format_string<Args...> checked) : text(checked) {}
    CheckedFormat(decltype(fmt::runtime("")) unchecked) : text(unchecked.str) {}

    fmt::string_view text;
    HexFloatPrinter hex_floats = std::vsnprintf;
};

} // namespace detail

/// Formats with {fmt} and writes to the console.
///
/// A mistake in a literal format does not compile. One that shows only at run time ends the program.
template <typename... Args>
void print(detail::CheckedFormat<std::type_identity_t<Args>...> format, Args&&... arguments) {
    detail::vprint(format.text, fmt::make_format_args(arguments...), format.hex_floats);
}

/// Like `print`, and ends the line.
template <typename... Args>
void println(detail::CheckedFormat<std::type_identity_t<Args>...> format, Args&&... arguments) {
    detail::vprint(format.text, fmt::make_format_args(arguments...), format.hex_floats);
    console::write_line();
}

inline void println() {
    console::write_line();
}

} // namespace r2

/// Formats an error as its message. It takes the place of the formatter in <fmt/os.h>, which gives a number.
template <>
struct fmt::formatter<std::error_code> : formatter<string_view> {
    auto format(const std::error_code& code, format_context& context) const -> format_context::iterator;
};

/// So does an error enum, such as `r2::abi::Error`.
template <typename Enum>
struct fmt::formatter<Enum, char, std::enable_if_t<std::is_error_code_enum_v<Enum>>>
    : formatter<std::error_code> {};
