#include <algorithm>
#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include "raw_calls.hpp"

using namespace sim_test;
using Names = std::vector<std::string>;

namespace {

Word write(const std::string& path, char fill) {
    std::array<char, 512> sector{};
    sector.fill(fill);
    return call(number::write_file, path.c_str(), sector.data());
}

/// The file's first byte, or 0 if it cannot be read.
char first_byte(const char* path) {
    std::array<char, 1024> buffer{};
    call(number::read_file, path, buffer.data());
    return buffer[0];
}

Names list(const char* path = "") {
    std::array<abi::VfsDirEntry, 64> entries{};
    const Word count = call(number::list_dir, path, entries.data());
    Names names;
    for (const auto& entry : std::span(entries).first(count == all_ones ? 0 : count)) {
        names.emplace_back(entry.name_view());
    }
    return names;
}

/// Makes a new directory the working one, so that cases do not see each other's files.
void enter(const std::string& name) {
    REQUIRE(call(number::mkdir, "/mnt/fat", name.c_str()) == ok);
    REQUIRE(call(number::chdir, ("/mnt/fat/" + name).c_str()) == ok);
}

} // namespace

TEST_CASE("mounts depend on the level") {
    std::array<abi::MountInfo, 8> mounts{};
    Names paths;
    const auto listed = abi::list_mounts(mounts).value();
    for (const auto& mount : listed) {
        paths.emplace_back(mount.path_view());
    }
    const Names common{"/", "/mnt/fat", "/mnt/iso"};
    CHECK(paths == by_level(common, common, Names{"/", "/mnt/fat", "/mnt/iso", "/mnt/tmp"}));
    CHECK(write("/mnt/iso/A.TXT", 'a') == invalid_input);
    CHECK(call(number::chdir, "/MNT/FAT") == by_level(not_found, ok, ok));
    if (abi::level() == 3) {
        CHECK(list("/") == Names{"mnt"});
        CHECK(list("/mnt") == Names{"fat", "iso", "tmp"});
        CHECK(call(number::chdir, "/") == ok);
        CHECK(write("BARE.TXT", 'a') == not_found);
    }
}

TEST_CASE("names are cut to 8.3 and ignore case") {
    enter("names");
    CHECK(write("averylongname.text", 'a') == ok);
    CHECK(write("two.dots.c", 'b') == ok);
    CHECK(list() == Names{".", "..", "AVERYLON.TEX", "TWO.DOT"});
    CHECK(first_byte("AveryLonely.tex") == 'a');
}

TEST_CASE("deleting goes by the base name on level 1") {
    enter("delete");
    write("A.ELF", 'e');
    write("A.TXT", 't');
    CHECK(call(number::delete_file, "A.BIN", 0) == not_found);
    CHECK(call(number::delete_file, "A.TXT", 0) == ok);
    CHECK(list().back() == by_level("A.TXT", "A.ELF", "A.ELF"));

    call(number::mkdir, "", "SUB");
    CHECK(call(number::delete_dir, "SUB", 1) == by_level(invalid_input, ok, ok));
    call(number::mkdir, "", "OTHER");
    CHECK(call(number::delete_file, "OTHER", 0) == by_level(ok, not_found, not_found));
}

TEST_CASE("renaming is exact only on level 3") {
    enter("rename");
    write("A.ELF", 'e');
    write("A.TXT", 't');
    CHECK(call(number::rename, "A.TXT", "B.TXT") == ok);
    CHECK(first_byte("B.TXT") == by_level('e', 'e', 't'));

    write("C.TXT", 'c');
    CHECK(call(number::rename, "C.TXT", "B.TXT") == by_level(ok, ok, invalid_input));
    CHECK(std::ranges::count(list(), "B.TXT") == by_level(2, 2, 1));
    CHECK(call(number::rename, "NONE", "D") == not_found);
}

TEST_CASE("subdirectories in a path work from level 2") {
    enter("paths");
    REQUIRE(call(number::mkdir, "", "SUB") == ok);
    CHECK(write("SUB/X.TXT", 'x') == ok);
    CHECK(list().back() == by_level("SUB/X.TXT", "SUB", "SUB"));
    CHECK(first_byte("/mnt/fat/PATHS/SUB/X.TXT") == by_level('\0', 'x', 'x'));
    CHECK(write("NONE/X.TXT", 'x') == by_level(ok, not_found, not_found));
    CHECK(call(number::delete_dir, "SUB", 1) == by_level(invalid_input, not_found, not_found));

    if (abi::level() >= 2) {
        CHECK(write("SUB/", 'x') == invalid_input);
    }

    write("FILE", 'f');
    CHECK(call(number::chdir, "FILE") == invalid_input);
    CHECK(call(number::mkdir, "FILE", "X") == invalid_input);
    CHECK(call(number::chdir, "SUB") == ok);
    CHECK(abi::sysinfo_read()->system_path_view() ==
          by_level("SUB", "SUB", "/mnt/fat/paths/SUB") + std::string());
    CHECK(call(number::chdir, "..") == by_level(not_found, not_found, ok));
}

TEST_CASE("a directory takes more than sixteen entries only on level 3") {
    enter("full");
    for (int i = 0; i < 16; ++i) {
        CHECK(write("F" + std::to_string(i), 'f') == ok);
    }
    CHECK(list().size() == by_level<std::size_t>(16, 16, 18));
    CHECK(first_byte("F15") == by_level('\0', '\0', 'f'));
}

TEST_CASE("a directory can be listed by its cluster") {
    enter("cluster");
    write("A.B", 'a');
    std::array<abi::FatEntry, 32> entries{};
    entries.back().name[0] = '#';
    const std::uint32_t cluster = abi::sysinfo_read()->system_path_cluster;
    REQUIRE(call(number::list_dir_cluster, cluster, entries.data()) == ok);
    CHECK(entries[0].start_cluster == cluster);
    CHECK(entries[1].name_view() == "..");
    CHECK(entries[2].ext_view() == "B");
    CHECK(entries[2].file_size == 512);
    CHECK(entries.back().name[0] == '\0');
}

TEST_CASE("MIDI files are checked") {
    enter("midi");
    const std::array<std::uint8_t, 512> song{'M', 'T', 'h', 'd', 0,   0, 0, 6, 0, 0, 0,    1,  0x40,
                                             0,   'M', 'T', 'r', 'k', 0, 0, 0, 4, 0, 0x90, 60, 100};
    call(number::write_file, "SONG.MID", song.data());
    write("NOISE.MID", 'n');
    CHECK(call(number::play_midi, 1, "SONG.MID") == ok);
    CHECK(call(number::play_midi, 1, "NOISE.MID") ==
          by_level(filesystem_error, invalid_input, invalid_input));
    CHECK(call(number::play_midi, 1, "NONE.MID") == not_found);
}

TEST_CASE("ranged writes extend, fill gaps, and stop when the floppy is full") {
    if (abi::level() == 1) {
        return;
    }
    enter("ranges");
    CHECK(abi::write_file_at("A", bytes_of("hello"), 3) == 5);
    CHECK(abi::write_file_at("A", bytes_of("J"), 3) == 1);
    std::array<char, 1024> buffer{};
    buffer.fill('#');
    CHECK(abi::read_file_at("A", std::as_writable_bytes(std::span(buffer)), 1)->size() == 7);
    CHECK(std::string(buffer.data(), 8) == std::string("\0\0Jello#", 8));
    CHECK(abi::read_file_at("A", std::as_writable_bytes(std::span(buffer)), all_ones)->empty());

    CHECK(abi::write_file_at("EMPTY", bytes_of(""), 0) == 0);
    CHECK(list().back() == by_level("", "A", "EMPTY"));

    buffer.fill('#');
    call(number::read_file, "A", buffer.data());
    CHECK(std::ranges::count(buffer, '#') == by_level(0, 512, 1016));

    CHECK(abi::write_file_at("A", bytes_of("x"), all_ones) == 0);
    const auto everything = std::span(reinterpret_cast<const std::byte*>(0xc00000), 2 << 20);
    const std::size_t room = abi::write_file_at("BIG", everything, 0).value();
    CHECK(room % 512 == 0);
    CHECK((room > 1'400'000 && room < 2847 * 512));
    CHECK(abi::write_file_at("A", everything, 0) == 512);
    CHECK(abi::delete_file("BIG"));
    if (abi::level() == 3) {
        CHECK(abi::fs_stat("A")->free_bytes == room);
        CHECK(abi::write_file_at("/mnt/tmp/BIG", everything, 0) == everything.size());
    }
}
