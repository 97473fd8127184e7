// The standard interfaces to files. Each tag runs alone, as in api_cases.cpp.

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "support.hpp"

namespace stdfs = std::filesystem;

TEST_CASE("stdio reads, seeks and reports the end", "[read]") {
    const std::string whole = pattern(70'000);
    std::FILE* file = std::fopen("s70000.bin", "rb");
    REQUIRE(file != nullptr);
    std::string text(80'000, '\0');
    CHECK(std::fread(text.data(), 1, 40'000, file) == 40'000);
    CHECK(std::ftell(file) == 40'000);
    CHECK(std::ungetc(std::fgetc(file), file) == 40'000 % 251);
    CHECK(std::fread(&text[40'000], 1, 40'000, file) == 30'000);
    CHECK(std::feof(file) != 0);
    CHECK((text.substr(0, 70'000) == whole));
    CHECK(std::fseek(file, -3, SEEK_END) == 0);
    CHECK(std::fgetc(file) == 69'997 % 251);
    CHECK(std::fseek(file, -1, SEEK_SET) == -1);
    CHECK(std::fclose(file) == 0);

    CHECK((std::fopen("NONE.TXT", "r") == nullptr && errno == ENOENT));
    CHECK((std::fopen("TOOLONGNAME.TXT", "w") == nullptr && errno == ENAMETOOLONG));
    CHECK((std::fopen("S5.BIN", "wx") == nullptr && errno == EEXIST));
    CHECK((std::fopen("/mnt/iso/A.TXT", "w") == nullptr && errno == EROFS));
    CHECK((unlink("SUB") == -1 && errno == EISDIR));
}

TEST_CASE("streams and std::filesystem read the disks", "[read]") {
    std::string word;
    CHECK((std::ifstream("sub/deep/note.txt") >> word && word == "deep"));
    CHECK(std::ifstream("S513.BIN", std::ios::ate).tellg() == 513);

    CHECK(stdfs::current_path() == "/mnt/fat");
    CHECK(stdfs::file_size("S513.BIN") == 513);
    CHECK(stdfs::is_directory("/mnt"));
    CHECK_FALSE(stdfs::exists("settings.json"));
    CHECK(stdfs::equivalent("s5.bin", "/mnt/fat/SUB/../S5.BIN"));
    CHECK_FALSE(stdfs::equivalent("S5.BIN", "S0.BIN"));
    CHECK(stdfs::canonical("SUB/DEEP/..") == "/mnt/fat/SUB");
    CHECK_THROWS_AS(stdfs::permissions("S5.BIN", stdfs::perms::owner_read), stdfs::filesystem_error);

    std::set<std::string> found;
    for (const auto& entry : stdfs::recursive_directory_iterator("SUB")) {
        found.insert(entry.path());
    }
    CHECK(found == std::set<std::string>{"SUB/DEEP", "SUB/DEEP/NOTE.TXT"});
}

TEST_CASE("a path that ends in a slash never reaches a file", "[read]") {
    CHECK((std::fopen("S5.BIN/", "r") == nullptr && errno == ENOTDIR));
    CHECK((std::fopen("NEW/", "w") == nullptr && errno == EISDIR));
    CHECK((std::remove("S5.BIN/.") == -1 && errno == ENOTDIR));
    CHECK(std::rename("S512.BIN", "NEW/") == -1);
    CHECK(outcome(fs::copy_file("S512.BIN", "NEW/")) == std::errc::is_a_directory);
    CHECK(outcome(fs::write_file("NEW/", sector('n'))) == std::errc::is_a_directory);
    CHECK_FALSE(stdfs::exists("S5.BIN/"));
    CHECK(stdfs::is_directory("SUB/"));
}

TEST_CASE("update modes read and write where they do on Linux", "[ranged]") {
    std::ofstream("BOTH.TXT") << "one\ntwo\n";
    std::FILE* file = std::fopen("BOTH.TXT", "r+");
    REQUIRE(file != nullptr);
    char* line = nullptr;
    std::size_t capacity = 0;
    CHECK(getline(&line, &capacity, file) == 4);
    std::free(line);
    CHECK(std::fputs("TWO", file) >= 0);
    CHECK(std::fclose(file) == 0);

    std::string word;
    std::fstream both("BOTH.TXT", std::ios::in | std::ios::app);
    CHECK((both >> word && word == "one"));
    both << "three";
    both.close();
    CHECK(text_of("BOTH.TXT") == "one\nTWO\nthree");
    CHECK(stdfs::remove("BOTH.TXT"));
}

TEST_CASE("the number of open files is limited, with an error", "[ranged]") {
    REQUIRE(outcome(fs::write_file("ONE.TXT", "1")) == success);
    std::vector<int> numbers;
    while (numbers.emplace_back(open("ONE.TXT", O_RDONLY)) >= 0) {
    }
    CHECK(errno == EMFILE);
    CHECK(numbers.size() == 254);
    for (const int number : numbers) {
        close(number);
    }
}

TEST_CASE("the standard interfaces store 512 bytes on every level", "[sector]") {
    std::FILE* file = std::fopen("STDIO.BIN", "w+b");
    REQUIRE(file != nullptr);
    CHECK(std::fprintf(file, "%512s", "right") == 512);
    CHECK(std::fseek(file, 0, SEEK_SET) == 0);
    CHECK(std::fputs("left", file) >= 0);
    CHECK(std::fclose(file) == 0);

    CHECK(stdfs::create_directories("MADE/HERE"));
    CHECK(stdfs::copy_file("STDIO.BIN", "MADE/HERE/COPY.BIN"));
    CHECK(text_of("MADE/HERE/COPY.BIN") == text_of("STDIO.BIN"));
    CHECK(stdfs::remove_all("MADE") == 3);
}

TEST_CASE("level 1 tells stdio and streams that other lengths fail", "[level1]") {
    std::FILE* file = std::fopen("KEEP.TXT", "w");
    REQUIRE(file != nullptr);
    CHECK(std::fputs("short", file) >= 0);
    CHECK((std::fclose(file) == EOF && errno == ENOTSUP));

    std::ofstream stream("KEEP.TXT");
    stream << std::string(20'000, 'x');
    stream.close();
    CHECK(stream.fail());
    CHECK_THROWS_AS(stdfs::resize_file("KEEP.TXT", 2), stdfs::filesystem_error);
}

TEST_CASE("streams write, append, update and truncate to exact lengths", "[ranged]") {
    std::ofstream("TEXT.TXT") << pattern(100'000);
    CHECK((text_of("TEXT.TXT") == pattern(100'000)));
    std::ofstream("TEXT.TXT") << "one " << 2;
    std::ofstream("TEXT.TXT", std::ios::app) << " three";
    std::fstream("TEXT.TXT").seekp(4) << "two";
    CHECK(text_of("TEXT.TXT") == "one twohree");
    stdfs::resize_file("TEXT.TXT", 3);
    stdfs::resize_file("TEXT.TXT", 5);
    CHECK(text_of("TEXT.TXT") == std::string("one\0\0", 5));

    std::FILE* file = std::fopen("TEXT.TXT", "a+");
    REQUIRE(file != nullptr);
    CHECK(std::fwrite(pattern(70'000).data(), 1000, 70, file) == 70);
    CHECK(std::fwrite("x", 0, 1, file) == 0);
    CHECK(std::fclose(file) == 0);
    CHECK((text_of("TEXT.TXT").substr(5) == pattern(70'000)));
    stdfs::resize_file("TEXT.TXT", 3);
}

// The simulator gives the two levels the two readings of a write of no bytes.
TEST_CASE("an empty file is created or refused, and a refusal leaves the old file", "[ranged]") {
    const bool can = r2::abi::level() == 3;
    std::ofstream fresh("EMPTY.TXT");
    CHECK(names_in(".").contains("EMPTY.TXT") == can);
    fresh.close();
    CHECK(fresh.good() == can);
    CHECK(stdfs::remove("EMPTY.TXT") == can);

    std::ofstream("OLD.TXT") << "old";
    std::ofstream("OLD.TXT").close();
    CHECK(text_of("OLD.TXT") == (can ? "" : "old"));
    std::ofstream("OLD.TXT") << "old";
    std::error_code error;
    stdfs::resize_file("OLD.TXT", 0, error);
    CHECK(!error == can);
    CHECK(text_of("OLD.TXT") == (can ? "" : "old"));
    CHECK(stdfs::remove("OLD.TXT"));
}

TEST_CASE("tmpfile holds any length on every level", "[read]") {
    std::FILE* file = std::tmpfile();
    REQUIRE(file != nullptr);
    CHECK(std::fwrite(pattern(20'000).data(), 1, 20'000, file) == 20'000);
    CHECK(std::fseek(file, 2, SEEK_END) == 0);
    CHECK(std::fputc('!', file) == '!');
    std::rewind(file);
    std::string text(30'000, '#');
    text.resize(std::fread(text.data(), 1, text.size(), file));
    CHECK((text == pattern(20'000) + std::string("\0\0!", 3)));
    CHECK(std::fclose(file) == 0);
}

TEST_CASE("a directory iterator fails where the kernel's listing stops", "[crowded]") {
    std::error_code error;
    int count = 0;
    for (stdfs::directory_iterator each(".", error); !error && each != end(each); each.increment(error)) {
        ++count;
    }
    CHECK(count == 64);
    CHECK(error == std::errc::value_too_large);
}
