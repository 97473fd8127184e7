#pragma once

#include <string_view>

/// The text screen. `stdout`, `stderr`, `std::cout` and `r2::print` all end here, in the order written.
namespace r2::console {

/// Writes UTF-8 text. It appears at the next newline, at `flush()` or at exit.
void write(std::string_view text) noexcept;

/// Writes `text` and a newline.
void write_line(std::string_view text = {}) noexcept;

/// Shows an unfinished line now.
void flush() noexcept;

/// Empties the screen and moves the cursor to its top left.
void clear() noexcept;

} // namespace r2::console
