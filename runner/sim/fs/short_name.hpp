#pragma once

#include <array>
#include <string>
#include <string_view>

namespace r2run::sim {

/// A FAT name as the directory stores it: upper case, and padded with spaces.
struct ShortName {
    std::array<char, 8> base;
    std::array<char, 3> extension;

    /// Converts as the kernel does: splits at the first dot, cuts silently and checks nothing.
    [[nodiscard]] static ShortName from(std::string_view name);
    [[nodiscard]] static ShortName self();
    [[nodiscard]] static ShortName parent();

    [[nodiscard]] bool is_dot_entry() const { return base[0] == '.'; }

    /// As a listing shows the base, which is without any of its spaces.
    [[nodiscard]] std::string listed_base() const;
    [[nodiscard]] std::string listed() const;

    /// A name that is safe on the host: a byte that FAT forbids becomes %XX.
    [[nodiscard]] std::string on_host() const;

    bool operator==(const ShortName&) const = default;
};

[[nodiscard]] std::string to_lower(std::string_view text);

} // namespace r2run::sim
