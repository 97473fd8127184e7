#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "posix.hpp"

namespace r2run::qemu {

/// A fault, as the kernel words it.
struct Fault {
    std::string description;
    int signal; ///< What Linux would have raised.
};

/// A copy of the VGA text buffer.
class TextScreen {
public:
    static constexpr std::uint64_t address = 0xb8000;
    static constexpr std::size_t columns = 80;
    static constexpr std::size_t size = columns * 25 * 2;

    [[nodiscard]] static char to_ascii(unsigned char glyph);

    explicit TextScreen(std::span<const std::byte> memory);

    /// In a graphics mode the buffer is not mapped, and the kernel's text goes nowhere.
    [[nodiscard]] bool in_graphics_mode() const { return unmapped_; }

    [[nodiscard]] std::optional<std::size_t> row_of(std::string_view text) const;

    /// The kernel's report of a fault or panic, which is told from a program's text by its colour.
    [[nodiscard]] std::optional<Fault> fault() const;

    /// The instruction addresses in the kernel's fault reports.
    [[nodiscard]] std::vector<std::uint64_t> fault_addresses() const;

    /// The rows without trailing blanks, or the corner that the kernel's clock overwrites.
    [[nodiscard]] std::vector<std::string> rows_without_clock() const;

    /// The rows as ASCII lines, without blank ones at the end.
    [[nodiscard]] std::string text() const;

private:
    struct Row {
        std::string text;
        std::string red_text;
    };
    std::vector<Row> rows_;
    bool unmapped_;
};

} // namespace r2run::qemu
