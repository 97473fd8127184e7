#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/devices/picture.hpp"

namespace r2run::sim {

/// The VGA text screen, and the kernel's way of writing to it.
class TextScreen {
public:
    static constexpr std::size_t columns = 80;
    static constexpr std::size_t rows = 25;

    struct Cell {
        std::uint8_t glyph = ' ';
        std::uint8_t colours = 0x0f; ///< Background in the high half.
    };

    explicit TextScreen(bool interprets_escapes) : interprets_escapes_(interprets_escapes) {}

    void print(std::string_view text);
    void clear();

    /// The card's memory, which a text boot also reports as its framebuffer.
    [[nodiscard]] std::span<std::byte> memory() { return std::as_writable_bytes(std::span(cells_)); }
    [[nodiscard]] Cell cell(std::size_t column, std::size_t row) const {
        return cells_.at((row * columns) + column);
    }

    [[nodiscard]] Picture picture() const;

private:
    void put(char character);
    void new_line();
    void continue_escape(std::string& sequence, char character);
    void select_colour(int code);

    bool interprets_escapes_;
    std::array<Cell, columns * rows> cells_{};
    std::size_t column_ = 0;
    std::size_t row_ = 0;
    Cell blank_;
    bool bright_ = false;
    std::optional<std::string> escape_; ///< What has followed an ESC so far.
};

} // namespace r2run::sim
