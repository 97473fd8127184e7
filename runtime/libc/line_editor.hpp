#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace r2::libc {

/// Gathers typed characters into a line, as a terminal does, and hands the line out in pieces.
class LineEditor {
public:
    /// Whether `take` has a line or the end of input to give.
    [[nodiscard]] bool is_ready() const noexcept { return ready_; }

    /// Takes one character while not `is_ready`, and gives what to echo.
    std::string_view type(char character) noexcept {
        constexpr char control_d = 4;
        if (character == control_d) {
            ready_ = true;
            return {};
        }
        if (character == '\b') {
            const bool erases = size_ != 0;
            size_ -= erases ? 1 : 0;
            return erases ? "\b \b" : "";
        }
        ready_ = character == '\n';
        const bool is_text = character == '\t' || (character >= ' ' && character <= '~');
        if (!ready_ && (!is_text || size_ + 1 == line_.size())) {
            return {};
        }
        line_[size_++] = character;
        // One cell for each character keeps erasing simple.
        return character == '\t' ? " " : std::string_view(&line_[size_ - 1], 1);
    }

    /// Gives the count copied. 0 is the end of input: Ctrl+D on an empty line.
    std::size_t take(std::span<char> buffer) noexcept {
        const std::size_t count = std::min(buffer.size(), size_ - taken_);
        std::copy_n(line_.data() + taken_, count, buffer.data());
        taken_ += count;
        if (taken_ == size_) {
            size_ = 0;
            taken_ = 0;
            ready_ = false;
        }
        return count;
    }

private:
    std::array<char, 4096> line_{};
    std::size_t size_ = 0;
    std::size_t taken_ = 0;
    bool ready_ = false;
};

} // namespace r2::libc
