#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/screen_text.hpp"
#include "qemu/text_screen.hpp"

namespace r2run::qemu {

/// Finds text that reached the screen but not r2run's output: from a bare print call, or from another
/// program.
class StrayText {
public:
    /// Takes the screen as the program finds it.
    explicit StrayText(const TextScreen& at_start) : first_rows_(at_start.rows_without_clock()) {}

    /// Takes what the program has reported.
    void observe(std::string_view output);

    /// The rows that neither explains, each after a newline.
    [[nodiscard]] std::string on(const TextScreen& screen) const;

private:
    std::vector<std::string> first_rows_;
    r2::detail::ScreenText translator_;
    std::string recent_; ///< The end of the output, as it looks on the screen.
};

} // namespace r2run::qemu
