#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace r2run::sim {

/// The non-empty pieces between separators.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// The absolute path without `.`, `..` or spare slashes, which a relative one gets by joining `directory`.
[[nodiscard]] std::string normalise(std::string_view directory, std::string_view path);

} // namespace r2run::sim
