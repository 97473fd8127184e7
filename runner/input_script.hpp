#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "posix.hpp"

namespace r2run {

/// A key going down or up, in scancode set 1.
struct KeyEvent {
    std::uint8_t code; ///< The make code; the break code has bit 7 set.
    bool extended;     ///< Sent after a 0xe0 prefix.
    bool pressed;
    bool operator==(const KeyEvent&) const = default;
};

/// One PS/2 mouse packet.
struct MouseEvent {
    int right;            ///< -255 to 255.
    int down;             ///< -255 to 255, as on the screen; the packet itself counts upwards.
    std::uint8_t buttons; ///< Those now held: bit 0 left, bit 1 right, bit 2 middle.
    bool operator==(const MouseEvent&) const = default;
};

/// Asks for a PNG of the screen as it is now.
struct ScreenshotEvent {
    std::filesystem::path file;
    bool operator==(const ScreenshotEvent&) const = default;
};

using InputEvent = std::variant<KeyEvent, MouseEvent, ScreenshotEvent>;

/// Plays an --input script. It reads no clock: the back end tells it the time and the program's output.
class InputScript {
public:
    /// A script that does nothing.
    InputScript() = default;

    /// Throws std::runtime_error naming the faulty line.
    [[nodiscard]] static InputScript parse(std::string_view text);
    [[nodiscard]] static InputScript load(const std::filesystem::path& path);

    /// Console output, which `expect` lines wait for.
    void observe(std::string_view output);

    /// The next event, if it is due. The script starts with the first call.
    [[nodiscard]] std::optional<InputEvent> next(Clock::time_point now);

    /// When to call next() again; the end of time if the script is over or waits for output.
    [[nodiscard]] Clock::time_point deadline() const;

    /// Whether every line has been played.
    [[nodiscard]] bool finished() const { return position_ == steps_.size(); }

    /// The first `expect` or `screenshot` line that has not been played. Keys that are left over are usual.
    [[nodiscard]] std::optional<std::string> missed_step() const;

    struct Expect {
        std::string text;
    };
    using Step = std::variant<InputEvent, std::chrono::milliseconds, Expect>;

private:
    bool consume_output(std::string_view text);

    std::vector<Step> steps_;
    std::size_t position_ = 0;
    std::size_t expectations_left_ = 0;
    Clock::time_point resume_at_;
    std::string unmatched_;
};

} // namespace r2run
