// The parts of the runtime that only turn text into text.

#include <random>
#include <string>

#include <catch2/catch.hpp>

#include <r2/fs.hpp>
#include <r2/options.hpp>

#include "core/screen_text.hpp"
#include "libc/line_editor.hpp"

using namespace std::string_literals;
using namespace std::string_view_literals;
using r2::detail::ScreenText;
using Words = std::vector<std::string>;

namespace {

std::string translate(ScreenText& screen, std::string_view text, bool keep_escapes = false) {
    std::vector<char> out(ScreenText::room_for(text.size()));
    return {out.data(), screen.translate(text, out.data(), keep_escapes)};
}

std::string on_screen(std::string_view text, bool keep_escapes = false) {
    ScreenText screen;
    return translate(screen, text, keep_escapes);
}

std::string type(r2::libc::LineEditor& editor, std::string_view keys) {
    std::string echo;
    for (const char key : keys) {
        echo += editor.type(key);
    }
    return echo;
}

std::string take(r2::libc::LineEditor& editor, std::size_t most) {
    std::string line(most, '\0');
    line.resize(editor.take(line));
    return line;
}

} // namespace

TEST_CASE("the screen shows what a terminal would") {
    CHECK(on_screen("a\0b"sv) == "ab");
    CHECK(on_screen("a\tb\n\tc") == "a       b\n        c");
    CHECK(on_screen("12345678\t!") == "12345678        !");
    CHECK(on_screen("dos\r\nline\r\n") == "dos\nline\n");
    CHECK(on_screen("10%\r20%") == "10%\b\b\b20%");
    CHECK(on_screen("\b\rx\b\b") == "x\b");
    CHECK(on_screen(std::string(82, '-') + "\rx") == std::string(82, '-') + "\b\bx");
}

TEST_CASE("UTF-8 becomes code page 437, one cell a character") {
    CHECK(on_screen("Çé░╬ß°\u00a0") == "\x80\x82\xb0\xce\xe1\xf8\xff");
    CHECK(on_screen("‘a’ – “b”") == "'a' - \"b\"");
    CHECK(on_screen("日本😀!") == "\xfe\xfe\xfe!");
    CHECK(on_screen("é\t|") == "\x82       |");
    CHECK(on_screen("\xc3x\x80\xff\n") == "\xfex\xfe\xfe\n");
}

TEST_CASE("escape sequences take no cell, and only level 3 gets them") {
    CHECK(on_screen("\x1b[1;31mred\x1b[0m\t.") == "red     .");
    CHECK(on_screen("\x1b[31mr\t.", true) == "\x1b[31mr       .");
    CHECK(on_screen("\x1b[3\nnext") == "\nnext");
}

TEST_CASE("any bytes, cut anywhere, give the same screen within the stated room") {
    std::mt19937 random(1);
    constexpr auto alphabet = "\t\t\t\r\n\b\0x\x1b[m\xc3\xa9\xe2\x96\x91\xf0"sv;
    for (int round = 0; round < 300; ++round) {
        std::string text(random() % 200, ' ');
        for (char& each : text) {
            each = alphabet[random() % (round % 2 == 0 ? 4 : alphabet.size())];
        }
        ScreenText screen;
        std::string in_pieces;
        for (const char& each : text) {
            in_pieces += translate(screen, {&each, 1}, true);
        }
        REQUIRE(in_pieces == on_screen(text, true));
        REQUIRE_FALSE(in_pieces.contains('\0'));
    }
}

TEST_CASE("a typed line is echoed, can be corrected, and is handed out in pieces") {
    r2::libc::LineEditor editor;
    CHECK(type(editor, "\bcax\b\x1bt\0"sv) == "cax\b \bt");
    CHECK_FALSE(editor.is_ready());
    CHECK(type(editor, "\n") == "\n");
    CHECK(take(editor, 3) == "cat");
    CHECK(editor.is_ready());
    CHECK(take(editor, 3) == "\n");
    CHECK_FALSE(editor.is_ready());

    type(editor, "\x04");
    CHECK(editor.is_ready());
    CHECK(take(editor, 3).empty());
}

TEST_CASE("keys past the longest line are not echoed, and Enter still works") {
    r2::libc::LineEditor editor;
    CHECK(type(editor, std::string(5000, 'x') + "\n") == std::string(4095, 'x') + "\n");
    CHECK(take(editor, 5000).size() == 4096);
}

TEST_CASE("an options file means the same however it was saved") {
    const std::string text = GENERATE(
        "name = a b\nverbose\n"s, "name=a b\nverbose"s, "name\u00a0=\u00a0a b\u00a0\nverbose"s,
        "name = a b\r\nverbose\r\n"s, "name = a b\rverbose\r"s, "\xef\xbb\xbfname = a b\nverbose\n"s,
        "\n  name\t=\ta b  \n\n\n verbose \t\n"s, "# note\n; note\nname = a b # note\nverbose # x = y\n"s,
        "--name=\"a b\"\n--verbose\n"s, "name = 'a b' # note\nverbose\n"s, "name = a b\nverbose\n\x1a"s,
        "name = a b\nverbose\n\0\0\0"s);
    CHECK(r2::parse_options(text).value() == Words{"--name=a b", "--verbose"});
}

TEST_CASE("a value is taken as it stands") {
    CHECK(r2::parse_options("url = http://h/?a=b#top").value() == Words{"--url=http://h/?a=b#top"});
    CHECK(r2::parse_options("colour = #ff8000 # orange").value() == Words{"--colour=#ff8000"});
    CHECK(r2::parse_options("pad = \" x # y \"").value() == Words{"--pad= x # y "});
    CHECK(r2::parse_options("none =\nalso = # nothing").value() == Words{"--none=", "--also="});
    CHECK(r2::parse_options("").value().empty());
}

TEST_CASE("a faulty options file is refused with its line") {
    CHECK(r2::parse_options("a = 1\r\n\r\nport: 80").error() == "line 3: expected key = value: port: 80");
    CHECK(r2::parse_options("= 1").error() == "line 1: expected key = value: = 1");
    CHECK(r2::parse_options("a = \"x").error() == "line 1: the quote is not closed: a = \"x");
    CHECK(r2::parse_options("a = 'x' y").error() == "line 1: text follows the closing quote: a = 'x' y");
    CHECK_THAT(r2::parse_options("\xff\xfex\0=\0y\0"sv).error(), Catch::Contains("UTF-16"));
}

TEST_CASE("errors have messages, and equal the nearest standard condition") {
    const r2::Result<int> converted = r2::abi::Result<int>(std::unexpected(r2::abi::Error::file_not_found));
    CHECK(converted.error() == r2::abi::Error::file_not_found);
    CHECK(converted.error() == std::errc::no_such_file_or_directory);
    CHECK(converted.error().message() == "No such file, directory or process.");
    CHECK(std::error_code(r2::abi::Error{0x77}).message() == "The kernel gave an unknown error.");
    CHECK(std::error_code(r2::fs::Error::name_too_long) == std::errc::filename_too_long);
    CHECK(std::error_code(r2::fs::Error::name_too_long) != r2::abi::Error::no_framebuffer);
}
