#include <fmt/format.h>

#include <r2/print.hpp>

auto fmt::formatter<std::error_code>::format(const std::error_code& code, format_context& context) const
    -> format_context::iterator {
    return formatter<string_view>::format(code.message(), context);
}
