// What a kernel gets wrong when it is asked directly. Each tag runs alone, as in api_cases.cpp.

#include <algorithm>

#include "support.hpp"

TEST_CASE("a name that the kernel would cut or misread is refused", "[names]") {
    for (const char* name : {"LONGNAME2.TXT", "LONGNAME.TXT2", "LONGNAME2/LONGNAME.TXT"}) {
        CHECK(outcome(fs::read_text(name)) == fs::Error::name_too_long);
        CHECK(outcome(fs::write_file(name, sector('x'))) == fs::Error::name_too_long);
        CHECK(outcome(fs::remove(name)) == fs::Error::name_too_long);
        CHECK(outcome(fs::rename("A.ELF", name)) == fs::Error::name_too_long);
        CHECK(outcome(fs::create_directory(name)) == fs::Error::name_too_long);
        CHECK(fs::exists(name) == false);
    }
    using namespace std::string_view_literals;
    for (const auto name : {"A.B.C"sv, ".RC"sv, "A."sv, "A B"sv, "A*"sv, "A\\B"sv, "\xe5X"sv, "A.ELF\0x"sv}) {
        CHECK(outcome(fs::write_file(name, sector('x'))) == fs::Error::invalid_name);
    }
    CHECK(outcome(fs::status("/mnt/iso/" + std::string(55, 'x'))) == fs::Error::path_too_long);
}

TEST_CASE("deleting and renaming reach the named file, not one with the same base", "[names]") {
    CHECK(outcome(fs::remove("A.TXT")) == success);
    CHECK(outcome(fs::rename("SUB/B.TXT", "SUB/C.TXT")) == success);
}

TEST_CASE("renaming onto a file replaces it, and leaves no twin", "[names]") {
    CHECK(outcome(fs::rename("FROM.TXT", "from.txt")) == success);
    CHECK(outcome(fs::rename("FROM.TXT", "TO.TXT")) == success);
}

TEST_CASE("a directory is never overwritten, duplicated or deleted with its contents", "[names]") {
    CHECK(outcome(fs::write_file("SUB", sector('x'))) == std::errc::is_a_directory);
    CHECK(outcome(fs::rename("LONGNAME.TXT", "SUB")) == std::errc::is_a_directory);
    CHECK(outcome(fs::rename("SUB", "LONGNAME.TXT")) == std::errc::not_a_directory);
    CHECK(outcome(fs::rename("SUB", "SUB/IN")) == std::errc::cross_device_link);
    CHECK(outcome(fs::create_directory("SUB")) == std::errc::file_exists);
    CHECK(outcome(fs::create_directory("LONGNAME.TXT")) == std::errc::file_exists);
    CHECK(outcome(fs::remove("SUB")) == std::errc::directory_not_empty);

    CHECK(outcome(fs::create_directory("SUB/NEW.DIR")) == success);
    CHECK(outcome(fs::rename("SUB/NEW.DIR", "SUB/GONE")) == success);
    CHECK(outcome(fs::remove("SUB/GONE")) == success);
}

TEST_CASE("the working directory starts as the machine's, and then is the program's own", "[shared]") {
    const auto shown = [] { return std::string(r2::abi::sysinfo_read().value().system_path_view()); };
    const auto cluster = [] { return std::uint32_t{r2::abi::sysinfo_read().value().system_path_cluster}; };

    // Below level 3 this leaves a relative path on show, as the shell and other programs do.
    REQUIRE(r2::abi::chdir("/mnt/fat"));
    REQUIRE(r2::abi::chdir("ONE"));
    const std::uint32_t one = cluster();
    CHECK(fs::current_directory() == "/mnt/fat/ONE");
    CHECK(text_of("WHERE.TXT") == "one");

    CHECK(outcome(fs::change_directory("../TWO")) == success);
    CHECK(text_of("WHERE.TXT") == "two");
    CHECK(cluster() == one);

    REQUIRE(r2::abi::chdir("/mnt/fat"));
    REQUIRE(r2::abi::chdir("/"));
    CHECK(text_of("WHERE.TXT") == "two");
    CHECK(outcome(fs::rename("WHERE.TXT", "HERE.TXT")) == success);
    CHECK(shown() == "/");
    CHECK(cluster() == 0);

    CHECK(outcome(fs::change_directory("HERE.TXT")) == std::errc::not_a_directory);
    CHECK(outcome(fs::change_directory("/mnt/iso")) == success);
    CHECK(text_of("../fat/ONE/WHERE.TXT") == "one");
}

TEST_CASE("a listing that the kernel cut is never passed off as whole", "[crowded]") {
    CHECK(outcome(fs::list(".")) == fs::Error::directory_too_large);
    CHECK(fs::list_partial(".").value().entries.size() == 64);
    CHECK_FALSE(fs::list_partial(".").value().is_complete);
    if (on_level_1()) {
        CHECK(outcome(fs::list("A")) == fs::Error::directory_too_large);
    } else {
        CHECK(fs::list("A").value().size() == 20);
    }
}

TEST_CASE("a file past the end of a listing is found, or said to be out of reach", "[crowded]") {
    CHECK(text_of("F10.TXT") == pattern(10));
    for (const auto& [name, size] : {std::pair{"F79.TXT", 79U}, std::pair{"A/F19.TXT", 19U}}) {
        if (on_level_1()) {
            CHECK(outcome(fs::exists(name)) == fs::Error::directory_too_large);
            CHECK(outcome(fs::write_file(name, sector('x'))) == fs::Error::directory_too_large);
        } else {
            CHECK(fs::status(name).value().size == size);
            CHECK(text_of(name) == pattern(size));
        }
    }
    if (!on_level_1()) {
        CHECK(fs::exists("F80.TXT") == false);
    }
}

TEST_CASE("with the first 16 slots taken, a write is stored or refused, and loses nothing", "[slots]") {
    const bool any_slot = r2::abi::level() == 3;
    CHECK(outcome(fs::write_file("NEW.TXT", sector('n'))) == (any_slot ? success : fs::Error::not_stored));

    auto file = fs::File::open("F19.TXT", fs::mode::overwrite).value();
    CHECK(file.write(sector('o')).has_value() == (any_slot || on_level_1()));
    CHECK(file.close().has_value() == any_slot);
    CHECK(text_of("F19.TXT") == (any_slot ? sector('o') : pattern(19)));

    // With an early slot free, level 1 would add a second F18.TXT.
    CHECK(outcome(fs::remove("F01.TXT")) == success);
    CHECK(outcome(fs::write_file("F18.TXT", sector('t'))) == success);
    CHECK(std::ranges::count(fs::list(".").value(), "F18.TXT", &fs::Entry::name) == 1);
}

TEST_CASE("a full disk is an error, but a record can still be rewritten on level 1", "[full]") {
    CHECK(outcome(fs::write_file("NEW.TXT", sector('n'))) == std::errc::no_space_on_device);
    CHECK(outcome(fs::create_directory("NEW")) == std::errc::no_space_on_device);
    const r2::Result<> rewritten = fs::write_file("RECORD.DAT", sector('n'));
    CHECK(rewritten.has_value() == on_level_1());
    CHECK(text_of("RECORD.DAT") == sector(rewritten ? 'n' : 'o'));
}

TEST_CASE("level 1 is not let near a cluster whose FAT entry it writes wrongly", "[cluster]") {
    // test_fs.py has filled the disk up to two clusters before one.
    CHECK(outcome(fs::write_file("ONE.DAT", sector('1'))) == success);
    CHECK(outcome(fs::write_file("TWO.DAT", sector('2'))) == success);
    CHECK(outcome(fs::write_file("THREE.DAT", sector('3'))) == fs::Error::unsafe_cluster);
    CHECK(outcome(fs::create_directory("THREE")) == fs::Error::unsafe_cluster);
    CHECK(outcome(fs::write_file("TWO.DAT", sector('x'))) == success);
}

TEST_CASE("prints the first cluster past every file, for test_fs.py", "[next_cluster]") {
    std::array<r2::abi::FatEntry, 32> buffer{};
    std::size_t next = 0;
    REQUIRE(r2::abi::chdir("/mnt/fat"));
    const auto entries = r2::abi::list_dir_cluster(0, buffer).value();
    for (const r2::abi::FatEntry& entry : entries) {
        next = std::max<std::size_t>(next, entry.start_cluster + (entry.file_size + 511) / 512);
    }
    CHECK(next > 2);
    std::printf("next cluster %zu\n", next);
}
