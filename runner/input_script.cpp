#include "input_script.hpp"

#include <array>
#include <ranges>

#include "keyboard.hpp"
#include "text.hpp"

namespace r2run {
namespace {

constexpr std::size_t max_script_size = std::size_t{1} << 20U;
constexpr int max_wait_ms = 3'600'000;
constexpr int max_movement = 255;

/// Events come no faster than a PS/2 line carries them.
constexpr std::chrono::milliseconds event_interval{2};

/// Turns lines into steps.
class Parser {
public:
    void parse_line(std::string_view line) {
        if (line.empty() || line.starts_with('#')) {
            return;
        }
        const std::string_view word = take_until(line, " \t");
        const std::string command = upper_case(word);
        const std::string_view rest = trimmed(line);
        if (command == "LINE") {
            type(std::string(unquoted(rest)) + '\n');
        } else if (command == "TYPE") {
            type(required(unquoted(rest)));
        } else if (command == "KEY") {
            strike(chord(required(rest)));
        } else if (command == "DOWN" || command == "UP") {
            add_key(keyboard::key_named(required(rest)), command == "DOWN");
        } else if (command == "MOUSE") {
            move_mouse(required(rest));
        } else if (command == "PRESS" || command == "RELEASE") {
            set_button(required(rest), command == "PRESS");
        } else if (command == "CLICK") {
            set_button(required(rest), true);
            set_button(rest, false);
        } else if (command == "WAIT") {
            steps_.emplace_back(std::chrono::milliseconds(parse_number(required(rest), 0, max_wait_ms)));
        } else if (command == "EXPECT") {
            steps_.emplace_back(InputScript::Expect{std::string(required(unquoted(rest)))});
        } else if (command == "SCREENSHOT") {
            steps_.emplace_back(ScreenshotEvent{required(unquoted(rest))});
        } else {
            refuse("unknown command '{}'", word);
        }
    }

    std::vector<InputScript::Step> take_steps() { return std::move(steps_); }

private:
    static std::string_view required(std::string_view value) {
        if (value.empty()) {
            refuse("the command needs a value");
        }
        return value;
    }

    /// Quotes protect blanks at either end.
    static std::string_view unquoted(std::string_view text) {
        const bool quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
        return quoted ? text.substr(1, text.size() - 2) : text;
    }

    static std::vector<KeyEvent> chord(std::string_view names) {
        if (names.ends_with('+')) {
            refuse("a key's name must follow the '+'");
        }
        std::vector<KeyEvent> keys;
        while (!names.empty()) {
            keys.push_back(keyboard::key_named(trimmed(take_until(names, "+"))));
        }
        return keys;
    }

    void add_key(KeyEvent key, bool pressed) {
        key.pressed = pressed;
        steps_.emplace_back(key);
    }

    void strike(const std::vector<KeyEvent>& keys) {
        for (const KeyEvent& key : keys) {
            add_key(key, true);
        }
        for (const KeyEvent& key : keys | std::views::reverse) {
            add_key(key, false);
        }
    }

    void type(std::string_view text) {
        for (const char character : text) {
            strike(keyboard::chord_for(character));
        }
    }

    void move_mouse(std::string_view distances) {
        const int right = parse_number(take_until(distances, " \t"), -max_movement, max_movement);
        const int down = parse_number(required(trimmed(distances)), -max_movement, max_movement);
        steps_.emplace_back(MouseEvent{.right = right, .down = down, .buttons = buttons_});
    }

    void set_button(std::string_view name, bool pressed) {
        constexpr auto names = std::to_array<std::string_view>({"LEFT", "RIGHT", "MIDDLE"});
        const auto* found = std::ranges::find(names, upper_case(name));
        if (found == names.end()) {
            refuse("the mouse has the buttons left, right and middle, not '{}'", name);
        }
        const unsigned bit = 1U << static_cast<unsigned>(found - names.begin());
        buttons_ = static_cast<std::uint8_t>(pressed ? buttons_ | bit : buttons_ & ~bit);
        steps_.emplace_back(MouseEvent{.right = 0, .down = 0, .buttons = buttons_});
    }

    std::vector<InputScript::Step> steps_;
    std::uint8_t buttons_ = 0;
};

} // namespace

InputScript InputScript::parse(std::string_view text) {
    if (constexpr std::string_view byte_order_mark = "\xef\xbb\xbf"; text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    if (text.contains('\0')) {
        refuse("not UTF-8 text");
    }
    const std::string_view line_end = text.contains('\n') ? "\n" : "\r";
    Parser parser;
    for (int number = 1; !text.empty(); ++number) {
        try {
            parser.parse_line(trimmed(take_until(text, line_end)));
        } catch (const std::runtime_error& error) {
            refuse("line {}: {}", number, error.what());
        }
    }
    InputScript script;
    script.steps_ = parser.take_steps();
    script.expectations_left_ = static_cast<std::size_t>(std::ranges::count_if(
        script.steps_, [](const Step& s) { return std::holds_alternative<Expect>(s); }));
    return script;
}

InputScript InputScript::load(const std::filesystem::path& path) {
    const Bytes text = read_file(path, max_script_size);
    try {
        return parse(as_text(text));
    } catch (const std::runtime_error& error) {
        refuse("{}: {}", path.native(), error.what());
    }
}

void InputScript::observe(std::string_view output) {
    if (expectations_left_ != 0) {
        unmatched_ += output;
    }
}

std::optional<InputEvent> InputScript::next(Clock::time_point now) {
    for (; !finished() && now >= resume_at_; ++position_) {
        const Step& step = steps_[position_];
        if (const auto* event = std::get_if<InputEvent>(&step)) {
            ++position_;
            resume_at_ = now + event_interval;
            return *event;
        }
        if (const auto* pause = std::get_if<std::chrono::milliseconds>(&step)) {
            resume_at_ = now + *pause;
        } else if (!consume_output(std::get<Expect>(step).text)) {
            break;
        }
    }
    return std::nullopt;
}

bool InputScript::consume_output(std::string_view text) {
    const std::size_t found = unmatched_.find(text);
    if (found == std::string::npos) {
        // Only the tail can still become part of a match.
        unmatched_.erase(0, unmatched_.size() - std::min(unmatched_.size(), text.size()));
        return false;
    }
    unmatched_.erase(0, found + text.size());
    --expectations_left_;
    return true;
}

std::optional<std::string> InputScript::missed_step() const {
    std::size_t matched = 0;
    for (const Step& step : std::span(steps_).subspan(position_)) {
        if (const auto* expect = std::get_if<Expect>(&step)) { // The program's last words may have met it.
            matched = unmatched_.find(expect->text, matched);
            if (matched == std::string::npos) {
                return "expect " + expect->text;
            }
            matched += expect->text.size();
        } else if (const auto* screenshot = std::get_if<ScreenshotEvent>(std::get_if<InputEvent>(&step))) {
            return "screenshot " + screenshot->file.string();
        }
    }
    return std::nullopt;
}

Clock::time_point InputScript::deadline() const {
    if (finished()) {
        return Clock::time_point::max();
    }
    const auto* expect = std::get_if<Expect>(&steps_[position_]);
    return expect != nullptr && !unmatched_.contains(expect->text) ? Clock::time_point::max() : resume_at_;
}

} // namespace r2run
