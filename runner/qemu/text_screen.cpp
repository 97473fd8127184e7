#include "qemu/text_screen.hpp"

#include <array>
#include <csignal>
#include <cstdlib>

#include "text.hpp"

namespace r2run::qemu {
namespace {

constexpr std::byte red_on_black{0x0c};

struct FaultText {
    std::string_view on_screen;
    std::string_view description;
    int signal;
};

constexpr auto fault_texts = std::to_array<FaultText>({
    {"KERNEL PANIC", "the kernel panicked", SIGABRT},
    {"EXCEPTION: INVALID OPCODE", "crashed: invalid opcode", SIGILL},
    {"EXCEPTION: GENERAL PROTECTION", "crashed: general protection fault", SIGSEGV},
    {"EXCEPTION: DOUBLE FAULT", "crashed: double fault", SIGSEGV},
    {"EXCEPTION: PAGE FAULT", "crashed: page fault", SIGSEGV},
});

} // namespace

char TextScreen::to_ascii(unsigned char glyph) {
    const char stand_in = glyph == 0 ? ' ' : '?';
    return std::isprint(glyph) != 0 ? static_cast<char>(glyph) : stand_in;
}

TextScreen::TextScreen(std::span<const std::byte> memory)
    : unmapped_(std::ranges::all_of(memory, [](std::byte cell) { return cell == std::byte{0xff}; })) {
    for (std::size_t cell = 0; cell < memory.size() / 2; ++cell) {
        if (cell % columns == 0) {
            rows_.emplace_back();
        }
        const char character = to_ascii(std::to_integer<unsigned char>(memory[2 * cell]));
        rows_.back().text += character;
        rows_.back().red_text += memory[(2 * cell) + 1] == red_on_black ? character : ' ';
    }
}

std::optional<std::size_t> TextScreen::row_of(std::string_view text) const {
    const auto found = std::ranges::find_if(rows_, [&](const Row& row) { return row.text.contains(text); });
    return found != rows_.end() ? std::optional<std::size_t>(found - rows_.begin()) : std::nullopt;
}

std::optional<Fault> TextScreen::fault() const {
    // A report starts wherever the cursor was, so it may run over the end of a row.
    std::string red_text;
    for (const Row& row : rows_) {
        red_text += row.red_text;
    }
    for (const FaultText& kind : fault_texts) {
        if (red_text.contains(kind.on_screen)) {
            return Fault{.description = std::string(kind.description), .signal = kind.signal};
        }
    }
    return std::nullopt;
}

std::vector<std::uint64_t> TextScreen::fault_addresses() const {
    constexpr std::string_view label = "RIP: ";
    std::vector<std::uint64_t> addresses;
    for (const Row& row : rows_) {
        if (const std::size_t found = row.text.find(label); found != std::string::npos) {
            addresses.push_back(std::strtoull(row.text.substr(found + label.size()).c_str(), nullptr, 16));
        }
    }
    return addresses;
}

std::vector<std::string> TextScreen::rows_without_clock() const {
    constexpr std::size_t clock_width = 8;
    std::vector<std::string> rows;
    for (const Row& row : unmapped_ ? std::span<const Row>() : rows_) {
        const std::string text = row.text.substr(0, rows.empty() ? columns - clock_width : columns);
        rows.push_back(text.substr(0, text.find_last_not_of(' ') + 1));
    }
    return rows;
}

std::string TextScreen::text() const {
    std::string lines;
    for (const Row& row : rows_) {
        lines += row.text.substr(0, row.text.find_last_not_of(' ') + 1) + '\n';
    }
    return lines.substr(0, lines.find_last_not_of('\n') + 1);
}

} // namespace r2run::qemu
