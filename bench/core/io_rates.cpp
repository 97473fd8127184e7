// Times the console, files and listings through each interface. The argument picks the group.

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <r2/abi.hpp>
#include <r2/fs.hpp>
#include <r2/panic.hpp>

#include "measure.hpp"

namespace {

namespace fs = r2::fs;

constexpr std::size_t megabyte = 1'000'000;
constexpr std::string_view line = "0123456789 abcdefghijklmnopqrstuvwxyz .\n";

void require(bool succeeded) {
    if (!succeeded) {
        r2::panic("a measured operation failed");
    }
}

// Runs `work` ten times at one size, and once at ten times that, so that both take about as long.
void scale(std::string_view name, std::size_t size, auto work) {
    const auto ten_small = [&] {
        for (int repeat = 0; repeat < 10; ++repeat) {
            work(size);
        }
    };
    const auto [small, large] = best_in_turns(15, ten_small, [&] { work(10 * size); });
    report(fmt::format("{} small", name), small, 10 * size);
    report(fmt::format("{} large", name), large, 10 * size);
}

void whole_file(int rounds) {
    constexpr const char* path = "/mnt/fat/1000000.TXT";
    std::vector<char> buffer(megabyte + r2::abi::sector_size);
    const auto bytes = std::as_writable_bytes(std::span(buffer));
    const auto raw = [&] {
        require(r2::abi::has_ranged_read() ? r2::abi::read_file_at(path, bytes, 0).has_value()
                                           : r2::abi::unsafe_read_file(path, bytes).has_value());
    };
    const auto stdio = [&] {
        std::FILE* file = std::fopen(path, "rb");
        require(std::fread(buffer.data(), 1, megabyte, file) == megabyte && std::fclose(file) == 0);
    };
    const auto stream = [&] { require(std::ifstream(path).read(buffer.data(), megabyte).good()); };

    const auto best = best_in_turns(rounds, raw, stdio, stream);
    report("raw", best[0], megabyte);
    report("fread", best[1], megabyte);
    report("ifstream", best[2], megabyte);
}

void console() {
    const auto lines = [](std::string_view name, auto print) {
        scale(name, 10, [&](std::size_t count) {
            for (std::size_t index = 0; index < count; ++index) {
                print();
            }
        });
    };
    const std::string_view text = line.substr(0, line.size() - 1);
    lines("abi::print", [&] { require(r2::abi::print(line).has_value()); });
    lines("console::write", [&] { r2::console::write(line); });
    lines("r2::println", [&] { r2::println("{}", text); });
    lines("printf", [&] { std::printf("%.*s\n", static_cast<int>(text.size()), text.data()); });
    lines("std::cout", [&] { std::cout << text << '\n'; });
    lines("std::cerr", [&] { std::cerr << text << '\n'; });
}

void small_reads() {
    const auto path = [](std::size_t size) { return std::to_string(size) + ".TXT"; };
    scale("fgetc", megabyte / 10, [&](std::size_t size) {
        std::FILE* file = std::fopen(path(size).c_str(), "r");
        while (std::fgetc(file) != EOF) {
            --size;
        }
        require(size == 0 && std::fclose(file) == 0);
    });
    scale("std::getline", megabyte / 10, [&](std::size_t size) {
        std::ifstream file(path(size));
        for (std::string text; std::getline(file, text);) {
            size -= text.size() + 1;
        }
        require(size == 0);
    });
    scale("File::read of 16 bytes", megabyte / 10, [&](std::size_t size) {
        auto file = fs::File::open(path(size)).value();
        for (std::array<std::byte, 16> piece{}; size != 0; size -= piece.size()) {
            require(file.read_exact(piece).has_value());
        }
    });
}

void writes() {
    constexpr const char* path = "/mnt/tmp/OUT.TXT";
    const auto each_line = [](std::size_t size, auto write) {
        for (std::size_t done = 0; done < size; done += line.size()) {
            require(write());
        }
    };
    scale("fputs", megabyte / 10, [&](std::size_t size) {
        std::FILE* file = std::fopen(path, "w");
        each_line(size, [&] { return std::fputs(line.data(), file) >= 0; });
        require(std::fclose(file) == 0);
    });
    scale("std::ofstream", megabyte / 10, [&](std::size_t size) {
        std::ofstream file(path);
        each_line(size, [&] { return (file << line).good(); });
    });
    scale("Replacement::write", megabyte / 10, [&](std::size_t size) {
        auto file = fs::Replacement::begin(path).value();
        each_line(size, [&] { return file.write(line).has_value(); });
        require(file.commit().has_value());
    });
    scale("File::write", megabyte / 100, [&](std::size_t size) {
        auto file = fs::File::open(path, fs::mode::overwrite).value();
        each_line(size, [&] { return file.write(line).has_value(); });
    });
    const std::string whole(megabyte, 'x');
    scale("write_file", megabyte / 10, [&](std::size_t size) {
        require(fs::write_file(path, std::string_view(whole).substr(0, size)).has_value());
    });
}

void listings() {
    scale("fs::list", 6,
          [](std::size_t count) { require(fs::list(std::to_string(count)).value().size() == count); });
    scale("directory_iterator", 6, [](std::size_t count) {
        const std::filesystem::directory_iterator entries(std::to_string(count));
        require(std::distance(begin(entries), end(entries)) == static_cast<long>(count));
    });
}

} // namespace

int main(int /*argc*/, char** argv) {
    const std::string_view group = argv[1];
    if (group == "whole") {
        whole_file(r2::abi::level() == 1 ? 3 : 300);
    } else {
        console();
        small_reads();
        writes();
        listings();
    }
}
