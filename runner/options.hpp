#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "net/settings.hpp"

namespace r2run {

/// r2run's own exit codes. They follow timeout(1) and the shell; any other code is the program's.
namespace exit_code {
inline constexpr int timed_out = 124;
inline constexpr int refused = 125;
inline constexpr int signal_base = 128; ///< Plus the signal that stopped r2run, or that a crash stands for.
} // namespace exit_code

/// What the command line asks for. An option that the chosen back end cannot honour never gets this far.
struct Options {
    bool help = false;
    bool version = false;
    std::optional<std::filesystem::path> save_floppy; ///< Write this image instead of running.

    std::filesystem::path program;
    std::string name;         ///< argv[0]: the file's stem, cut to the eight characters that r2 allows.
    std::string command_line; ///< The name and the arguments, joined by spaces; known to reach r2 whole.

    int abi = 3;           ///< 1, 2 or 3.
    bool graphics = false; ///< Boot with a linear framebuffer instead of the text screen.
    bool solo = false;     ///< End the kernel's clock and shell tasks first.

    // Existing host folders.
    std::optional<std::filesystem::path> floppy;
    std::optional<std::filesystem::path> cd;
    std::optional<std::filesystem::path> archive;
    std::optional<std::filesystem::path> ramdisk;

    std::optional<std::filesystem::path> input;
    /// Gets the last graphics frame if the program has left a graphics mode, else the final screen.
    std::optional<std::filesystem::path> screenshot;
    std::optional<std::chrono::milliseconds> timeout;

    std::optional<net::Settings> network;
    std::optional<std::string> serial; ///< For net::open_serial.
    std::uint64_t seed = 1;

    bool gdb = false;

    // The simulator only.
    bool trace = false;
    std::vector<std::string> injections; ///< As typed: CALL=ERROR[@N].

    // The real kernel only.
    std::optional<std::filesystem::path> kernel;
    std::uint16_t gdb_port = 1234;
    std::optional<std::string> cpu; ///< A QEMU CPU model.
    bool window = false;

    /// Whether the program's standard input is r2run's own. Otherwise it is the keyboard.
    [[nodiscard]] bool passes_input_on() const { return !input && !window && !gdb; }
};

/// Parses the words after r2run's own name. Throws std::runtime_error with a message for the user.
[[nodiscard]] Options parse_options(std::span<const std::string> words);

/// The text of --help.
[[nodiscard]] std::string usage();

} // namespace r2run
