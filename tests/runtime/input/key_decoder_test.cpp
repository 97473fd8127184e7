#include <r2/input/keys.hpp>

#include <catch2/catch.hpp>

#include <random>
#include <string>
#include <vector>

using r2::input::Key;
using r2::input::KeyDecoder;
using r2::input::KeyEvent;

namespace {

std::vector<KeyEvent> decode(const std::vector<std::uint8_t>& scancodes) {
    KeyDecoder decoder;
    std::vector<KeyEvent> events;
    for (const std::uint8_t scancode : scancodes) {
        if (const auto event = decoder.feed(scancode)) {
            events.push_back(*event);
        }
    }
    return events;
}

std::string typed(const std::vector<std::uint8_t>& scancodes) {
    std::string text;
    for (const KeyEvent& event : decode(scancodes)) {
        text.append(event.character == 0 ? 0 : 1, event.character);
    }
    return text;
}

/// The modifier goes down, then each key of the main block.
std::string main_block(std::uint8_t modifier) {
    std::vector<std::uint8_t> scancodes{modifier};
    for (const auto& [first, last] : {std::pair(0x02, 0x0d), {0x10, 0x1b}, {0x1e, 0x29}, {0x2b, 0x35}}) {
        for (int scancode = first; scancode <= last; ++scancode) {
            scancodes.push_back(static_cast<std::uint8_t>(scancode));
        }
    }
    return typed(scancodes);
}

} // namespace

TEST_CASE("the main block types a US layout") {
    CHECK(main_block(0x3b) == R"(1234567890-=qwertyuiop[]asdfghjkl;'`\zxcvbnm,./)");
    CHECK(main_block(0x2a) == R"(!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"~|ZXCVBNM<>?)");
    CHECK(main_block(0x3a) == R"(1234567890-=QWERTYUIOP[]ASDFGHJKL;'`\ZXCVBNM,./)");
    CHECK(main_block(0x38).empty());
    CHECK(typed({0x01, 0x0e, 0x0f, 0x1c, 0x39}) == "\033\b\t\n ");
}

TEST_CASE("a key goes down, repeats and comes up") {
    const auto events = decode({0x1e, 0x1e, 0x9e});
    CHECK(events == std::vector<KeyEvent>{{Key::a, true, false, 'a', {}},
                                          {Key::a, true, true, 'a', {}},
                                          {Key::a, false, false, 0, {}}});
}

TEST_CASE("modifiers combine") {
    CHECK(typed({0x2a, 0x36, 0xaa, 0x1e, 0xb6, 0x1e}) == "Aa");
    CHECK(typed({0x3a, 0x3a, 0xba, 0x1e, 0x2a, 0x1e, 0xaa, 0x3a, 0x1e}) == "Aaa");
    CHECK(typed({0xe0, 0x1d, 0x2e, 0x02, 0xe0, 0x9d, 0x2e}) == "\003c");
}

TEST_CASE("the keypad follows num lock, and differs from the extended keys") {
    CHECK(typed({0x47, 0x53, 0x37, 0xe0, 0x35, 0xe0, 0x1c, 0xe0, 0x47, 0x45, 0x47, 0x4e}) == "7.*/\n+");
    const auto [scancode, key] = GENERATE(table<std::uint8_t, Key>({
        {0x47, Key::home},
        {0x48, Key::up},
        {0x49, Key::page_up},
        {0x4b, Key::left},
        {0x4d, Key::right},
        {0x4f, Key::end},
        {0x50, Key::down},
        {0x51, Key::page_down},
        {0x52, Key::insert},
        {0x53, Key::del},
        {0x38, Key::right_alt},
        {0x5c, Key::right_meta},
        {0x5d, Key::menu},
    }));
    CHECK(decode({0xe0, scancode}).at(0).key == key);
}

TEST_CASE("the false keys inside Print Screen and Pause are dropped") {
    CHECK(decode({0xe0, 0x2a, 0xe0, 0x37, 0xe0, 0xb7, 0xe0, 0xaa}) ==
          std::vector<KeyEvent>{{Key::print_screen, true, false, 0, {}},
                                {Key::print_screen, false, false, 0, {}}});
    CHECK(decode({0xe1, 0x1d, 0x45, 0xe1, 0x9d, 0xc5}) ==
          std::vector<KeyEvent>{{Key::pause, true, false, 0, {}}, {Key::pause, false, false, 0, {}}});
}

TEST_CASE("stray releases and the controller's replies are no events") {
    CHECK(decode({0x9c, 0xfa, 0xfe, 0xff, 0x00}).empty());
}

TEST_CASE("on any bytes, events agree with is_down") {
    std::minstd_rand random(1);
    KeyDecoder decoder;
    int disagreements = 0;
    for (int step = 0; step < 20'000; ++step) {
        const auto event = decoder.feed(static_cast<std::uint8_t>(random() >> 8U));
        disagreements += event && decoder.is_down(event->key) != event->pressed ? 1 : 0;
    }
    CHECK(disagreements == 0);
}
