#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

/// r2run's standard streams, as the program's.
namespace r2run {

/// Opens /dev/null in place of any that is closed, whose number would otherwise go to a disk image.
void reserve_standard_streams();

/// Writes to standard output or error. A reader that has gone, as `head` does, stops the run as SIGPIPE;
/// one that has stalled cannot hold up a run that was asked to stop.
void write_stream(int fd, std::string_view text);

/// Takes what standard input has now. Gives 0 at its end, and nothing if it would have to wait.
[[nodiscard]] std::optional<std::size_t> read_standard_input(std::span<std::byte> buffer);

} // namespace r2run
