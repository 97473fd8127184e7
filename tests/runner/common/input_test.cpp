#include <catch2/catch.hpp>

#include "input_script.hpp"
#include "options.hpp"

using namespace r2run;
using namespace std::chrono_literals;
using Catch::Contains;

namespace {

constexpr Clock::time_point start{1s};

Options parse(const std::vector<std::string>& words) {
    return parse_options(words);
}

std::vector<InputEvent> events_of(std::string_view text) {
    InputScript script = InputScript::parse(text);
    std::vector<InputEvent> events;
    for (auto now = start; !script.finished(); now += 1s) {
        if (auto event = script.next(now)) {
            events.push_back(*event);
        }
    }
    return events;
}

/// The bytes that a keyboard would send.
std::vector<int> scancodes_of(std::string_view text) {
    std::vector<int> codes;
    for (const InputEvent& event : events_of(text)) {
        const auto& key = std::get<KeyEvent>(event);
        if (key.extended) {
            codes.push_back(0xe0);
        }
        codes.push_back(key.pressed ? key.code : key.code + 0x80);
    }
    return codes;
}

} // namespace

TEST_CASE("options end at the program, and the rest are its arguments") {
    const Options options = parse({"--abi=1", "--timeout", "0.5", "dir/long name.elf", "--abi", "x"});
    CHECK(options.abi == 1);
    CHECK(options.timeout == 500ms);
    CHECK(options.command_line == "long_nam --abi x");
}

TEST_CASE("network options may come in any order") {
    const auto network =
        parse({"--net-loss", "5%", "--forward", "udp:53:54", "--net", "user", "--net-delay=2.5", "a.elf"})
            .network.value_or(net::Settings());
    CHECK(network.impairment.loss == 0.05);
    CHECK(network.impairment.delay == 2500us);
    REQUIRE(network.forwards.size() == 1);
    CHECK(network.forwards[0].udp);
    CHECK(network.forwards[0].host_port == 53);
    CHECK(network.forwards[0].guest_port == 54);
}

TEST_CASE("a command line is refused exactly where the kernel would cut it") {
    CHECK_NOTHROW(parse({"a.elf", "1", "2", "3", "4", "5", "6", "7"}));
    CHECK_THROWS_WITH(parse({"a.elf", "1", "2", "3", "4", "5", "6", "7", "8"}), Contains("at most 7"));
    CHECK(parse({"a.elf", std::string(126, 'x')}).command_line.size() == 128);
    CHECK_THROWS_WITH(parse({"a.elf", std::string(127, 'x')}), Contains("128 bytes"));
    for (const char* argument : {"", "two words", "x\nrm A.TXT"}) {
        CHECK_THROWS_WITH(parse({"a.elf", argument}), Contains("no quoting"));
    }
}

TEST_CASE("an option that would have no effect is refused") {
    CHECK_THROWS_WITH(parse({"--kernel", "k.iso", "--trace", "a.elf"}), Contains("only in the simulator"));
    CHECK_THROWS_WITH(parse({"--window", "a.elf"}), Contains("needs --kernel"));
    CHECK_THROWS_WITH(parse({"--net-loss", "1", "a.elf"}), Contains("needs --net"));
    CHECK_THROWS_WITH(parse({"--net", "tap:t", "--forward", "1:2", "a.elf"}), Contains("needs --net user"));
}

TEST_CASE("a bad option is named") {
    CHECK_THROWS_WITH(parse({"--abi", "4", "a.elf"}), "--abi: '4' is not a number from 1 to 3");
    CHECK_THROWS_WITH(parse({"--timeout", "nan", "a.elf"}), Contains("--timeout: 'nan'"));
    CHECK_THROWS_WITH(parse({"--net", "user", "--forward", "80", "a.elf"}), Contains("two ports"));
    CHECK_THROWS_WITH(parse({"--floppy", "/dev/null", "a.elf"}), Contains("not a folder"));
    CHECK_THROWS_WITH(parse({"--solo", "--colour", "a.elf"}), Contains("unknown option '--colour'"));
    CHECK_THROWS_WITH(parse({"--s", "a.elf"}), Contains("unknown option '--s'"));
    CHECK_THROWS_WITH(parse({"--abi"}), "--abi needs a value");
    CHECK_THROWS_WITH(parse({}), Contains("no program"));
}

TEST_CASE("a script types in scancode set 1") {
    CHECK(scancodes_of("line aZ") == std::vector{0x1e, 0x9e, 0x2a, 0x2c, 0xac, 0xaa, 0x1c, 0x9c});
    CHECK(scancodes_of("type \" \"") == std::vector{0x39, 0xb9});
    CHECK(scancodes_of("key Ctrl+C") == std::vector{0x1d, 0x2e, 0xae, 0x9d});
    CHECK(scancodes_of("down up\nup up") == std::vector{0xe0, 0x48, 0xe0, 0xc8});
}

TEST_CASE("mouse packets carry the buttons that are held") {
    const std::vector<InputEvent> expected{
        MouseEvent{.right = 0, .down = 0, .buttons = 2}, MouseEvent{.right = -200, .down = 7, .buttons = 2},
        MouseEvent{.right = 0, .down = 0, .buttons = 3}, MouseEvent{.right = 0, .down = 0, .buttons = 2}};
    CHECK(events_of("press right\nmouse -200 7\nclick left") == expected);
}

TEST_CASE("a script means the same however it was saved") {
    const auto clean = events_of("type hi\nkey enter\n");
    for (const char* text : {"type hi\r\nkey enter\r\n", "\xef\xbb\xbftype hi\nkey enter",
                             "type hi\rkey enter\r", "# note\n\n  TYPE\thi  \nKey  Enter\t\n\n"}) {
        CHECK(events_of(text) == clean);
    }
}

TEST_CASE("a faulty script names its line") {
    CHECK_THROWS_WITH(InputScript::parse("wait 1\n\njump"), "line 3: unknown command 'jump'");
    CHECK_THROWS_WITH(InputScript::parse("key ctrl+hyper"), "line 1: there is no key 'hyper'");
    CHECK_THROWS_WITH(InputScript::parse("mouse 256 0"), Contains("from -255 to 255"));
    CHECK_THROWS_WITH(InputScript::parse("mouse 5"), Contains("needs a value"));
    CHECK_THROWS_WITH(InputScript::parse("type \xc3\xa9"), Contains("cannot type"));
    CHECK_THROWS_WITH(InputScript::parse(std::string_view("w\0a\0", 4)), "not UTF-8 text");
}

TEST_CASE("a script waits for time and for output") {
    InputScript script = InputScript::parse("wait 50\nexpect ready\ndown a\nexpect ready\nup a");
    CHECK_FALSE(script.next(start));
    CHECK(script.deadline() == Clock::time_point::max());
    script.observe("not yet, rea");
    CHECK_FALSE(script.next(start + 60ms));
    script.observe("dy");
    CHECK(script.deadline() == start + 50ms);
    CHECK(script.next(start + 60ms));
    CHECK_FALSE(script.next(start + 1s)); // The first "ready" is used up.
    script.observe("ready");
    CHECK(script.next(start + 1s));
    CHECK(script.finished());
}
