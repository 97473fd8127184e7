#include "sim/fs/path.hpp"

#include <filesystem>
#include <ranges>

namespace r2run::sim {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (const auto piece : std::views::split(text, separator)) {
        if (!piece.empty()) {
            pieces.emplace_back(piece.begin(), piece.end());
        }
    }
    return pieces;
}

std::string normalise(std::string_view directory, std::string_view path) {
    std::string normal = (std::filesystem::path(directory) / path).lexically_normal();
    while (normal.size() > 1 && normal.ends_with('/')) {
        normal.pop_back();
    }
    return normal;
}

} // namespace r2run::sim
