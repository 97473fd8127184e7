#include "qemu/stray_text.hpp"

#include "text.hpp"

namespace r2run::qemu {

void StrayText::observe(std::string_view output) {
    std::string glyphs(r2::detail::ScreenText::room_for(output.size()), '\0');
    glyphs.resize(
        static_cast<std::size_t>(translator_.translate(output, glyphs.data(), false) - glyphs.data()));
    for (const char glyph : glyphs) {
        if (glyph != '\b') {
            recent_ += glyph == '\n' ? glyph : TextScreen::to_ascii(static_cast<unsigned char>(glyph));
        } else if (!recent_.empty()) {
            recent_.pop_back();
        }
    }
    recent_.erase(0, recent_.size() - std::min(recent_.size(), TextScreen::size));
}

std::string StrayText::on(const TextScreen& screen) const {
    std::string stray;
    for (const std::string& row : screen.rows_without_clock()) {
        // The program's text starts behind the shell's prompt.
        std::size_t known = 0;
        for (const std::string& first : first_rows_) {
            if (row.starts_with(first) || first.starts_with(row)) {
                known = std::max(known, std::min(first.size(), row.size()));
            }
        }
        if (const auto rest = trimmed(std::string_view(row).substr(known)); !recent_.contains(rest)) {
            stray += '\n';
            stray += known == 0 ? row : rest;
        }
    }
    return stray;
}

} // namespace r2run::qemu
