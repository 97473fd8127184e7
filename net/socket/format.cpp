#include <r2/net/format.hpp>

// Here and not in the header, which would take much longer to compile.
#include <fmt/format.h>

namespace r2::net::detail {

fmt::appender AddressFormatter::write(std::string_view text, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(text, context);
}

} // namespace r2::net::detail
